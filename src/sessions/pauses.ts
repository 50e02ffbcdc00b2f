import { join } from 'node:path';
import { BoardError } from '../common/errors.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../store/checkout.ts';
import { namesIn } from '../store/files/files.ts';
import { isNumber, isText, objectWith, optional, readState } from '../store/files/state-files.ts';
import type { FileChange } from '../store/writing/transaction.ts';

/* The clone remembers every pause, so that no import brings in a turn that was made during one. */

/** Times are in milliseconds. A pause that is in force has no `to`. */
export interface Pause {
  root: string;
  from: number;
  to?: number;
}

const PAUSES = 'pauses';
const PAUSE = objectWith({ root: isText, from: isNumber, to: optional(isNumber) });

function readPauseFiles(checkout: Checkout): { path: string; pause?: Pause }[] {
  const folder = statePath(checkout, PAUSES);
  return namesIn(folder)
    .filter((name) => /^\w+-\d+\.json$/.test(name))
    .map((name) => ({ path: join(folder, name), pause: readState<Pause>(join(folder, name), PAUSE) }));
}

export function readPauses(checkout: Checkout): Pause[] {
  return readPauseFiles(checkout).map(({ path, pause }) => {
    if (pause) return pause;
    throw new BoardError(`${path} recorded a pause, and cannot be read. Delete it to import that pause's turns too.`);
  });
}

/** The file changes that record this checkout's pause, which began at `from`, and its end if it has one. */
export function planPauseRecord(checkout: Checkout, from: number | undefined, to?: number): FileChange[] {
  const { root } = checkout;
  const open = readPauseFiles(checkout).filter(({ pause }) => pause?.root === root && !pause.to);
  // A worktree that was removed while paused leaves its record open, for the next one at that path to close.
  if (open.length === 0 && from === undefined) return [];
  const name = `${checkoutKey(checkout)}-${Date.now()}.json`;
  const files = open.length > 0 ? open : [{ path: writableStatePath(checkout, PAUSES, name), pause: { root, from } }];
  return files.map(({ path, pause }) => ({ path, text: JSON.stringify({ ...pause, to }) }));
}
