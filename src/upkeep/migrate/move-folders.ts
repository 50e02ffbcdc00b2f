import { chmodSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BoardError, orUnusable } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import type { Checkout } from '../../store/checkout.ts';
import {
  namesIn,
  readText,
  renameFile,
  resolveInside,
  unlessMissing,
  unlessUnreadable,
} from '../../store/files/files.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { transact } from '../../store/writing/transaction.ts';
import { indexEntries, putInIndex, untrack } from './git-index.ts';

/** Both are relative to the root. */
export interface Move {
  from: string;
  to: string;
}

/** What a killed write leaves behind. */
const STAGED = /^\.staged-.*\.tmp$/;

/** Where a path is once the folders have moved. */
export function afterMoves(moves: readonly Move[], path: string): string {
  const move = moves.find(({ from }) => `${path}/`.startsWith(`${from}/`));
  return move ? move.to + path.slice(move.from.length) : path;
}

function filesUnder(root: string, folder: string): string[] {
  const items = unlessMissing(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
  return items.flatMap((item) => {
    if (item.isDirectory()) return filesUnder(root, `${folder}/${item.name}`);
    return STAGED.test(item.name) ? [] : `${folder}/${item.name}`;
  });
}

/**
 * Moves the text files of some folders, and writes `texts` by absolute path, in one commit. Renaming a folder could not
 * be part of that commit, and a kill would then leave the router pointing at nothing.
 */
export function transactWithMoves(lock: WriteLock, moves: readonly Move[], texts: Map<string, string | null>): void {
  const { checkout } = lock;
  const { root } = checkout;
  const taken = moves.find(({ to }) => filesUnder(root, to).length > 0);
  if (taken) throw new BoardError(`Nothing was changed: ${taken.to} already exists. Move it away first.`);
  const carried = moves
    .flatMap(({ from }) => filesUnder(root, from))
    .map((file) => ({ source: join(root, file), target: resolveInside(root, afterMoves(moves, file)) }))
    .map((file) => ({
      ...file,
      text: orUnusable(() => readText(file.source, LIMITS.inboxBytes)),
      mode: lstatSync(file.source).mode,
    }))
    .filter(({ text }) => text !== undefined);
  const changes = new Map<string, string | null>([
    ...carried.map(({ target, text }) => [target, text ?? null] as const),
    ...texts,
    ...carried.map(({ source }) => [source, null] as const),
  ]);
  transact(
    lock,
    [...changes].map(([path, text]) => ({ path, text })),
  );
  for (const { target, mode } of carried) unlessUnreadable(() => chmodSync(target, mode));
}

/** Brings over what a commit cannot: images, links and empty folders. A file whose place is taken stays. */
function sweep(from: string, to: string): void {
  const items = unlessMissing(() => readdirSync(from, { withFileTypes: true }));
  if (!items) return;
  mkdirSync(to, { recursive: true });
  for (const item of items) {
    const [source, target] = [join(from, item.name), join(to, item.name)];
    if (item.isDirectory()) sweep(source, target);
    else if (STAGED.test(item.name)) rmSync(source);
    else if (!lstatSync(target, { throwIfNoEntry: false })) renameFile(source, target);
  }
  removeIfEmpty(from);
}

function removeIfEmpty(folder: string): void {
  if (namesIn(folder).length === 0) unlessUnreadable(() => rmdirSync(folder));
}

/** What follows `transactWithMoves`. Git is told as `git mv` would tell it. It can be repeated after a kill. */
export async function finishMoves(checkout: Checkout, moves: readonly Move[]): Promise<void> {
  if (moves.length === 0) return;
  for (const { from, to } of moves) {
    const source = resolveInside(checkout.root, from);
    sweep(source, resolveInside(checkout.root, to));
    removeIfEmpty(dirname(source));
  }
  const entries = await indexEntries(checkout, (path) => afterMoves(moves, path) !== path);
  await putInIndex(
    checkout,
    entries.map(({ state, path }) => ({ state, path: afterMoves(moves, path) })),
  );
  await untrack(
    checkout,
    entries.map(({ path }) => path),
  );
}
