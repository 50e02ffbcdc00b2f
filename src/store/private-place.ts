import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from './checkout.ts';
import { isText, objectWith, readState } from './files/state-files.ts';

export const ROUTER_FILE = 'BOARD-ROUTER.md';

/** It lies beside the state folder and not in it, since people delete that one to start afresh. */
const PRIVATE_FOLDER = 'engineering-board-private';

/** Where the clone's private boards are, or would be. A subfolder with a board of its own has no such place. */
export function privateFolder({ git }: Checkout): string | undefined {
  return git && !git.prefix ? join(git.common, PRIVATE_FOLDER) : undefined;
}

/** While a clone has private boards they are its only ones, so that no pull can make it write in a work tree. */
export function isPrivate(checkout: Checkout): boolean {
  const folder = privateFolder(checkout);
  return folder !== undefined && existsSync(join(folder, ROUTER_FILE));
}

/** What became of private boards that were moved into the repository. */
export interface Departure {
  /** The worktree that they went to. */
  root: string;
  /** The name of the folder, beside the private one, that keeps them as they were. */
  copy: string;
}

const DEPARTURE = objectWith({ root: isText, copy: isText });

export const departurePath = ({ stateDir }: Checkout): string => join(stateDir, 'shared.json');

export function readDeparture(checkout: Checkout): Departure | undefined {
  return privateFolder(checkout) ? readState<Departure>(departurePath(checkout), DEPARTURE) : undefined;
}
