import { incidentSources } from '../recall/context.ts';
import { listBoards } from '../store/boards.ts';
import { openCheckout } from '../store/checkout.ts';
import { loadBoard } from '../store/scan.ts';

/** Loads a folder's boards and history while the user is still typing, so that the first prompt finds them ready. */
export async function warmUp(folder: string): Promise<void> {
  for (const ref of listBoards(openCheckout(folder)).boards)
    await incidentSources(await loadBoard(ref), { wait: false });
}
