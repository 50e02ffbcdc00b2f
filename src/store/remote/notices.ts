import { randomUUID } from 'node:crypto';
import type { BoardRef } from '../boards.ts';
import { checkoutKey } from '../checkout.ts';
import { deleteFile, namesIn, readTrimmed, replaceFile, unlessUnreadable } from '../files/files.ts';
import { sharesClaims } from './settings.ts';
import { sharingPath } from './slots.ts';

/* What a clone learns from the remote may concern another worktree, or come when no call is running. */

/** Keeps a warning for the next call in the worktree at `root`. */
export function leaveNotice(ref: BoardRef, root: string, text: string): void {
  replaceFile(sharingPath(ref, 'notices', `${checkoutKey({ ...ref.checkout, root })}-${randomUUID()}`), text);
}

/** This worktree's notices. Each is given once. */
export function takeNotices(ref: BoardRef): string[] {
  if (!sharesClaims(ref)) return [];
  const own = namesIn(sharingPath(ref, 'notices')).filter((name) => name.startsWith(checkoutKey(ref.checkout)));
  return own.flatMap((name) => {
    const path = sharingPath(ref, 'notices', name);
    const text = readTrimmed(path);
    unlessUnreadable(() => deleteFile(path));
    return text || [];
  });
}
