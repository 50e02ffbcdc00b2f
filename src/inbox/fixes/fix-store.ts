import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { memoize } from '../../common/collections.ts';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { type FileChange, transact } from '../../store/writing/transaction.ts';
import type { Fix } from './fix.ts';
import { FIX_CACHES, FIX_FOLDER, nameFixFile, openFixFolder } from './fix-folder.ts';

const FORGOTTEN = 'forgotten';

/** By id, oldest first. */
export type Fixes = ReadonlyMap<string, Fix>;

export const toFixes = (fixes: readonly Fix[]): Fixes => new Map(fixes.map((fix) => [fix.id, fix]));

const getAll = memoize((_files: object): { fixes?: Fixes } => ({}));

/** The fixes of the whole clone. It is the same object for as long as no fix changes. */
export function readFixes(checkout: Checkout): Fixes {
  const folder = openFixFolder(checkout);
  const files = folder.listFiles();
  const all = getAll(files);
  all.fixes ??= toFixes(folder.read(files.values()));
  return all.fixes;
}

export function hasFixes(checkout: Checkout): boolean {
  return openFixFolder(checkout).listFiles().size > 0;
}

/** A few fixes, without the cost of reading all. */
export function readSomeFixes(checkout: Checkout, ids: readonly string[]): Fixes {
  const folder = openFixFolder(checkout);
  const files = ids.length > 0 ? folder.listFiles() : undefined;
  return toFixes(folder.read(ids.flatMap((id) => files?.get(id) ?? [])));
}

/** The file changes that save a fix, which was read under the same lock or is new. */
export function planFixSave(checkout: Checkout, fix: Fix): FileChange[] {
  const folder = statePath(checkout, FIX_FOLDER);
  const next = { ...fix, revision: fix.revision + 1 };
  return [
    { path: join(folder, nameFixFile(next)), text: JSON.stringify(next) },
    ...(fix.revision > 0 ? [{ path: join(folder, nameFixFile(fix)), text: null }] : []),
  ];
}

export function saveFixes(lock: WriteLock, fixes: readonly Fix[]): void {
  if (fixes.length === 0) return;
  // Fixes hold the user's words, so only the user can read them.
  mkdirSync(writableStatePath(lock.checkout, FIX_FOLDER), { recursive: true, mode: 0o700 });
  transact(
    lock,
    fixes.flatMap((fix) => planFixSave(lock.checkout, fix)),
  );
}

/** The file change that keeps a statement from ever being captured or imported again. */
export function planTombstone(checkout: Checkout, source: string): FileChange {
  return { path: statePath(checkout, FORGOTTEN, source), text: '' };
}

/** The file changes that remove a fix for good. */
export function planFixRemoval(checkout: Checkout, fix: Fix): FileChange[] {
  return [
    ...fix.sources.map((source) => planTombstone(checkout, source)),
    ...[nameFixFile(fix), ...FIX_CACHES].map((name) => ({ path: statePath(checkout, FIX_FOLDER, name), text: null })),
  ];
}

export function wasForgotten(checkout: Checkout, source: string): boolean {
  return existsSync(statePath(checkout, FORGOTTEN, source));
}
