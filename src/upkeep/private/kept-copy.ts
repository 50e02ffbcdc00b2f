import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { timeForFileName } from '../../common/dates.ts';
import { type Checkout, hasSharedBoard, listSiblings, ROUTERS } from '../../store/checkout.ts';
import { readInside, realPath, renameFile } from '../../store/files/files.ts';
import { git } from '../../store/git/run.ts';
import {
  type Departure,
  departurePath,
  isPrivate,
  privateFolder,
  ROUTER_FILE,
  readDeparture,
} from '../../store/private-place.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import type { FileChange } from '../../store/writing/transaction.ts';

/*
 * Boards that have just been shared are untracked files, which `git clean` destroys. So the private folder is never
 * deleted: it is renamed, and comes back if no worktree and no commit has the boards.
 */

const RETIRED_ROUTER = `${ROUTER_FILE}.moved`;

/** The changes that end the private boards' use. They must be the last of the transaction that shares them. */
export function planDeparture(checkout: Checkout, folder: string): { copy: string; changes: FileChange[] } {
  const stem = `${folder}-copy-${timeForFileName()}`;
  let copy = stem;
  for (let number = 2; existsSync(copy); number++) copy = `${stem}-${number}`;
  const departure: Departure = { root: checkout.root, copy: basename(copy) };
  const real = realPath(folder);
  const changes = [
    { path: departurePath(checkout), text: JSON.stringify(departure) },
    { path: join(real, RETIRED_ROUTER), text: readInside(real, ROUTER_FILE) ?? '' },
    { path: join(real, ROUTER_FILE), text: null },
  ];
  return { copy, changes };
}

function locate(checkout: Checkout): { folder: string; copy: string } | undefined {
  const [folder, departure] = [privateFolder(checkout), readDeparture(checkout)];
  if (!folder || !departure || isPrivate(checkout)) return undefined;
  return { folder, copy: join(dirname(folder), basename(departure.copy)) };
}

/** Renames the folder of boards that have left it, so that nobody edits them there. Safe to repeat. */
export function setAside({ checkout }: WriteLock): void {
  const places = locate(checkout);
  if (places && existsSync(places.folder) && !existsSync(places.copy)) renameFile(places.folder, places.copy);
}

/** Says whether it made the copy the private boards again. */
export async function restoreLostBoards({ checkout }: WriteLock): Promise<boolean> {
  const places = locate(checkout);
  if (!places || !existsSync(places.copy) || existsSync(places.folder)) return false;
  if ([checkout, ...listSiblings(checkout)].some(({ root }) => hasSharedBoard(root))) return false;
  if (await git(checkout, ['rev-list', '-1', '--exclude=refs/stash', '--all', '--', ...ROUTERS])) return false;
  const retired = join(places.copy, RETIRED_ROUTER);
  if (existsSync(retired)) renameFile(retired, join(places.copy, ROUTER_FILE));
  renameFile(places.copy, places.folder);
  return true;
}
