import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { unlessUnreadable } from '../../store/files/files.ts';
import { TICK_MS } from '../../store/files/stamp.ts';
import { isServing } from '../../store/serving.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { type FileChange, transact } from '../../store/writing/transaction.ts';
import type { Fix } from './fix.ts';
import { FIX_FOLDER, type FixIndex, nameFixFile, oldestFirst, openFixFolder } from './fix-folder.ts';

const FORGOTTEN = 'forgotten';

/** By id, oldest first. */
export type Fixes = ReadonlyMap<string, Fix>;

const toFixes = (fixes: Iterable<Fix>): Fixes => new Map([...fixes].sort(oldestFirst).map((fix) => [fix.id, fix]));

class AllFixes implements FixIndex {
  readonly unsorted = new Set<Fix>();
  sorted: Fixes | undefined;

  add(fix: Fix): void {
    this.unsorted.add(fix);
    this.sorted = undefined;
  }

  remove(fix: Fix): void {
    this.unsorted.delete(fix);
    this.sorted = undefined;
  }
}

const createAllFixes = (): AllFixes => new AllFixes();

/** The fixes of the whole clone. Each change sorts them again, so a hook uses a lookup instead. */
export function readFixes(checkout: Checkout): Fixes {
  const all = openFixFolder(checkout).index(createAllFixes);
  all.sorted ??= toFixes(all.unsorted);
  return all.sorted;
}

export function hasFixes(checkout: Checkout): boolean {
  return openFixFolder(checkout).index(createAllFixes).unsorted.size > 0;
}

/** A few fixes, without the cost of reading all. */
export function readSomeFixes(checkout: Checkout, ids: readonly string[]): Fixes {
  return toFixes(openFixFolder(checkout).readSome(ids));
}

/** Gives a function that finds the fixes with any of some keys, without a pass over all. */
function createLookup(keysOf: (fix: Fix) => string[]): (checkout: Checkout, keys: Iterable<string>) => Fixes {
  const create = () => {
    const byKey = new Map<string, Set<Fix>>();
    const add = (fix: Fix): void => {
      for (const key of keysOf(fix)) byKey.set(key, (byKey.get(key) ?? new Set<Fix>()).add(fix));
    };
    const remove = (fix: Fix): void => {
      for (const key of keysOf(fix)) byKey.get(key)?.delete(fix);
    };
    return { byKey, add, remove };
  };
  return (checkout, keys) => {
    const { byKey } = openFixFolder(checkout).index(create);
    return toFixes([...keys].flatMap((key) => [...(byKey.get(key) ?? [])]));
  };
}

export const findFixesByError = createLookup(({ errorKey }) => (errorKey ? [errorKey] : []));
export const findFixesByCommit = createLookup(({ commits }) => commits);
export const findFixesByFinding = createLookup(({ findingId }) => (findingId ? [findingId] : []));
export const findFixesByEditedPath = createLookup(({ edits }) => edits.map(({ path }) => path));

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
  // A server lists the folder while the agent is busy, as soon as that listing can be trusted to last.
  const prepare = (): void => unlessUnreadable(() => openFixFolder(lock.checkout).prepare());
  if (isServing()) setTimeout(prepare, TICK_MS + 1).unref();
}

/** The file change that keeps a statement from ever being captured or imported again. */
export function planTombstone(checkout: Checkout, source: string): FileChange {
  return { path: statePath(checkout, FORGOTTEN, source), text: '' };
}

/** The file changes that remove a fix for good. */
export function planFixRemoval(checkout: Checkout, fix: Fix): FileChange[] {
  return [
    ...fix.sources.map((source) => planTombstone(checkout, source)),
    { path: statePath(checkout, FIX_FOLDER, nameFixFile(fix)), text: null },
  ];
}

export function wasForgotten(checkout: Checkout, source: string): boolean {
  return existsSync(statePath(checkout, FORGOTTEN, source));
}
