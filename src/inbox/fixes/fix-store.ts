import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { recentlyUsed } from '../../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import { compareText } from '../../common/text.ts';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { namesIn, tryStat } from '../../store/files/files.ts';
import { isUnchanged, type Stamp, takeStamp, UNKNOWN_STAMP } from '../../store/files/stamp.ts';
import { readState } from '../../store/files/state-files.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { type FileChange, transact } from '../../store/writing/transaction.ts';
import { FIX, type Fix } from './fix.ts';

/* Each fix is one file in the clone's state folder. Its name holds its revision, so no file is ever read twice. */

const FIXES = 'fixes';
const FORGOTTEN = 'forgotten';
const FILE_NAME = /^(fix-[0-9a-f]{10})\.(\d+)\.json$/;

/** By id, oldest first. It is the same object for as long as no fix changes. */
export type Fixes = ReadonlyMap<string, Fix>;

interface Folder {
  stamp: Stamp;
  byName: Map<string, Fix | undefined>;
  fixes: Fixes;
}

const NO_FIXES: Fixes = new Map();
const getFolder = recentlyUsed<Folder>(MOST_BOARDS_IN_MEMORY);

const nameFile = ({ id, revision }: Fix): string => `${id}.${revision}.json`;

/** The fixes of the whole clone. */
export function readFixes(checkout: Checkout): Fixes {
  const path = statePath(checkout, FIXES);
  const stats = tryStat(path);
  if (!stats) return NO_FIXES;
  const folder = getFolder(path, () => ({ stamp: UNKNOWN_STAMP, byName: new Map(), fixes: NO_FIXES }));
  if (isUnchanged(folder.stamp, stats)) return folder.fixes;
  folder.stamp = takeStamp(stats);
  const names = namesIn(path).filter((name) => FILE_NAME.test(name));
  if (names.length === folder.byName.size && names.every((name) => folder.byName.has(name))) return folder.fixes;
  folder.byName = new Map(names.map((name) => [name, folder.byName.get(name) ?? readState(join(path, name), FIX)]));
  const fixes = [...folder.byName.values()]
    .filter((fix) => fix !== undefined)
    .sort((a, b) => compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id) || a.revision - b.revision);
  folder.fixes = new Map(fixes.map((fix) => [fix.id, fix]));
  return folder.fixes;
}

/** A few fixes, without the cost of reading all. */
export function readSomeFixes(checkout: Checkout, ids: readonly string[]): Fixes {
  const path = statePath(checkout, FIXES);
  const wanted = new Set(ids);
  const names = ids.length > 0 ? namesIn(path).filter((name) => wanted.has(FILE_NAME.exec(name)?.[1] ?? '')) : [];
  const fixes = names.flatMap((name) => readState<Fix>(join(path, name), FIX) ?? []);
  return new Map(fixes.sort((a, b) => a.revision - b.revision).map((fix) => [fix.id, fix]));
}

/** The file changes that save a fix, which was read under the same lock or is new. */
export function planFixSave(checkout: Checkout, fix: Fix): FileChange[] {
  const folder = statePath(checkout, FIXES);
  const next = { ...fix, revision: fix.revision + 1 };
  return [
    { path: join(folder, nameFile(next)), text: JSON.stringify(next) },
    ...(fix.revision > 0 ? [{ path: join(folder, nameFile(fix)), text: null }] : []),
  ];
}

export function saveFixes(lock: WriteLock, fixes: readonly Fix[]): void {
  if (fixes.length === 0) return;
  // Fixes hold the user's words, so only the user can read them.
  mkdirSync(writableStatePath(lock.checkout, FIXES), { recursive: true, mode: 0o700 });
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
    { path: statePath(checkout, FIXES, nameFile(fix)), text: null },
  ];
}

export function wasForgotten(checkout: Checkout, source: string): boolean {
  return existsSync(statePath(checkout, FORGOTTEN, source));
}
