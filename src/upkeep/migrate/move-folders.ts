import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BoardError, orUnusable } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import type { Checkout } from '../../store/checkout.ts';
import {
  listTree,
  readText,
  removeIfEmpty,
  renameFile,
  resolveInside,
  unlessMissing,
  unlessUnreadable,
} from '../../store/files/files.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { transact } from '../../store/writing/transaction.ts';
import { putInIndex, readIndexEntries, untrack } from './git-index.ts';

/** Both are relative to the root. */
export interface Move {
  from: string;
  to: string;
}

/** Temporary files that a killed write leaves behind. */
const STAGED = /^\.staged-.*\.tmp$/;

/** Where a path is once the folders have moved. */
export function afterMoves(moves: readonly Move[], path: string): string {
  const move = moves.find(({ from }) => `${path}/`.startsWith(`${from}/`));
  return move ? move.to + path.slice(move.from.length) : path;
}

function listFilesUnder(root: string, folder: string): string[] {
  const files = listTree(join(root, folder)).filter(([, item]) => !item.isDirectory() && !STAGED.test(item.name));
  return files.map(([path]) => `${folder}/${path}`);
}

/**
 * Moves the folders' text files and writes `texts` (keyed by absolute path) in one transaction. A folder rename cannot
 * be part of a transaction, so a crash after one would leave the router pointing at nothing.
 */
export function transactWithMoves(lock: WriteLock, moves: readonly Move[], texts: Map<string, string | null>): void {
  const { checkout } = lock;
  const { root } = checkout;
  const taken = moves.find(({ to }) => listFilesUnder(root, to).length > 0);
  if (taken) throw new BoardError(`Nothing was changed: ${taken.to} already exists. Move it away first.`);
  const carried = moves
    .flatMap(({ from }) => listFilesUnder(root, from))
    .flatMap((file) => {
      const [source, target] = [join(root, file), resolveInside(root, afterMoves(moves, file))];
      const text = orUnusable(() => readText(source, LIMITS.inboxBytes));
      return text === undefined ? [] : { source, target, text, mode: lstatSync(source).mode };
    });
  const textByPath = new Map<string, string | null>([
    ...carried.map(({ target, text }) => [target, text] as const),
    ...texts,
    ...carried.map(({ source }) => [source, null] as const),
  ]);
  const changes = [...textByPath].map(([path, text]) => ({ path, text }));
  transact(lock, changes);
  for (const { target, mode } of carried) unlessUnreadable(() => chmodSync(target, mode));
}

/** Moves what a transaction cannot: binary files, links and empty folders. It never overwrites a file. */
function moveRemainder(from: string, to: string): void {
  const items = unlessMissing(() => readdirSync(from, { withFileTypes: true }));
  if (!items) return;
  mkdirSync(to, { recursive: true });
  for (const item of items) {
    const [source, target] = [join(from, item.name), join(to, item.name)];
    if (item.isDirectory()) moveRemainder(source, target);
    else if (STAGED.test(item.name)) rmSync(source);
    else if (!lstatSync(target, { throwIfNoEntry: false })) renameFile(source, target);
  }
  removeIfEmpty(from);
}

/** Call after `transactWithMoves`. Moves the rest and updates the index as `git mv` would. Safe to repeat. */
export async function finishMoves(checkout: Checkout, moves: readonly Move[]): Promise<void> {
  if (moves.length === 0) return;
  for (const { from, to } of moves) {
    const source = resolveInside(checkout.root, from);
    moveRemainder(source, resolveInside(checkout.root, to));
    removeIfEmpty(dirname(source));
  }
  const entries = await readIndexEntries(checkout, (path) => afterMoves(moves, path) !== path);
  const moved = entries.map(({ state, path }) => ({ state, path: afterMoves(moves, path) }));
  const oldPaths = entries.map(({ path }) => path);
  await putInIndex(checkout, moved);
  await untrack(checkout, oldPaths);
}
