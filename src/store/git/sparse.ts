import { join, posix } from 'node:path';
import { BoardError } from '../../common/errors.ts';
import { type BoardRef, isInWorkTree } from '../boards.ts';
import type { Checkout } from '../checkout.ts';
import { tryStat } from '../files/files.ts';
import { gitIfAble } from './run.ts';

/** The first tracked file at or under these paths that a sparse checkout has left off the disk. */
export async function findLeftOut(checkout: Checkout, paths: readonly string[]): Promise<string | undefined> {
  if (!checkout.git || !tryStat(join(checkout.git.dir, 'info', 'sparse-checkout'))) return undefined;
  const listed = await gitIfAble(checkout, ['--literal-pathspecs', 'ls-files', '-z', '-t', '--', ...paths]);
  const skipped = (listed ?? '').split('\0').flatMap((row) => (row.startsWith('S ') ? row.slice(2) : []));
  return skipped.find((file) => !tryStat(join(checkout.root, file)));
}

/** Throws when a sparse checkout hides one of these files, because a new file there would overwrite it in git. */
export async function refuseIfLeftOut(checkout: Checkout, paths: readonly string[]): Promise<void> {
  const file = await findLeftOut(checkout, paths);
  if (!file) return;
  const folder = paths.find((path) => file.startsWith(`${path}/`)) ?? posix.dirname(file);
  throw new BoardError(
    `This repository has a board, but ${file} is outside this sparse checkout. Run "git sparse-checkout add ${checkout.git?.prefix}${folder}" first.`,
  );
}

/** Every board that was set up has an ignore file, so git is asked only when that is missing. */
export async function requireCheckedOut(ref: BoardRef): Promise<void> {
  if (isInWorkTree(ref) && !tryStat(join(ref.dir, '.gitignore'))) await refuseIfLeftOut(ref.checkout, [ref.path]);
}
