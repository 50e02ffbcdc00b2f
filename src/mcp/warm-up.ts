import { loadHistory } from '../history/history.ts';
import { incidentSources } from '../recall/incidents/sources.ts';
import { type BoardRef, listBoards } from '../store/boards.ts';
import { openCheckout } from '../store/checkout.ts';
import { loadBoard } from '../store/scan.ts';

const FOLLOW_EVERY_MS = 5000;

/**
 * Loads the boards and history while the user is still typing, so that the first prompt finds them ready.
 * A hook that is a process of its own ends before it could index a commit, so `isFollowing` goes on doing that for it.
 */
export async function keepWarm(findFolder: () => Promise<string>, isFollowing = false): Promise<void> {
  const forEachBoard = async (load: (ref: BoardRef) => Promise<unknown>): Promise<void> => {
    try {
      for (const ref of listBoards(openCheckout(await findFolder())).boards) await load(ref);
    } catch {
      // The first real call will meet the error again, and report it.
    }
  };
  await forEachBoard(async (ref) => incidentSources([await loadBoard(ref)], { wait: false }));
  const follow = () => forEachBoard(({ checkout }) => loadHistory(checkout, { wait: false }));
  if (isFollowing) setInterval(follow, FOLLOW_EVERY_MS).unref();
}
