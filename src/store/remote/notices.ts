import { fingerprint } from '../../common/digest.ts';
import type { BoardRef } from '../boards.ts';
import { checkoutKey } from '../checkout.ts';
import { deleteFile, namesIn, readTrimmed, replaceFile, unlessUnreadable } from '../files/files.ts';
import { sharesClaims } from './settings.ts';
import { sharingPath } from './slots.ts';

/* What a clone learns from the remote may concern another worktree, or come when no call is running. */

function noticePath(ref: BoardRef, root: string, subject: unknown): string {
  return sharingPath(ref, 'notices', `${checkoutKey({ ...ref.checkout, root })}-${fingerprint(subject)}`);
}

/** Keeps a warning for the next call in the worktree at `root`, in place of any on the same subject. */
export function leaveNotice(ref: BoardRef, root: string, subject: unknown, text: string): void {
  replaceFile(noticePath(ref, root, subject), text);
}

export function withdrawNotice(ref: BoardRef, subject: unknown): void {
  deleteFile(noticePath(ref, ref.checkout.root, subject));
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
