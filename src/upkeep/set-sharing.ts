import { BoardError } from '../common/errors.ts';
import { syncClaims } from '../entries/clones/share-claims.ts';
import { repoPath } from '../store/boards.ts';
import type { Checkout } from '../store/checkout.ts';
import { reserveIds } from '../store/remote/reserve-ids.ts';
import { SETTINGS_FILE, sharesClaims, sharingChange } from '../store/remote/settings.ts';
import { IdReservation } from '../store/writing/id-reservation.ts';
import { Workspace } from '../workspace/workspace.ts';

export interface Sharing {
  share_claims: boolean;
  /** The settings, if they changed and must be committed. */
  settings_file?: string;
  warnings: string[];
}

/** Call it before setup changes anything. */
export function requireShareable(checkout: Checkout, staysPrivate: boolean): void {
  if (!checkout.git) throw new BoardError(`Claims are shared through git, and ${checkout.root} is not a repository.`);
  if (staysPrivate) {
    throw new BoardError(
      'A private board cannot share claims, since no other clone has its entries. "setup --shared --share-claims" puts the board in the repository and shares them.',
    );
  }
}

/** Turns shared claims on or off. Turning them on pushes at once, so that a remote that refuses is found now. */
export async function setSharing(checkout: Checkout, project: string, isOn: boolean): Promise<Sharing> {
  const workspace = new Workspace(checkout);
  const board = await workspace.board({ project });
  const { ref } = board;
  const { path, text } = sharingChange(ref, isOn);
  const changes = sharesClaims(ref) !== isOn;
  if (changes) await workspace.write(ref, (draft) => draft.write(path, text));
  const errand = { checkout, warnings: new Set<string>() };
  if (isOn) {
    await reserveIds(errand, ref, (await IdReservation.open(board)).shortage);
    await syncClaims(errand, [ref]);
  }
  const settings_file = changes ? repoPath(ref, SETTINGS_FILE) : undefined;
  return { share_claims: isOn, settings_file, warnings: [...errand.warnings] };
}
