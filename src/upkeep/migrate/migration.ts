import { BoardError } from '../../common/errors.ts';
import { joinSome } from '../../common/text.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../../store/checkout.ts';
import { readInside, resolveInside, tryStat } from '../../store/files/files.ts';
import { arrayOf, isText, objectWith, optional, readState } from '../../store/files/state-files.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { transact } from '../../store/writing/transaction.ts';
import { type IndexEntry, indexEntries, putInIndex, restoreFromIndex, track, untrack } from './git-index.ts';
import { afterMoves, finishMoves, type Move, transactWithMoves } from './move-folders.ts';

/** Null stands for no file. */
export interface Edit {
  path: string;
  before: string | null;
  after: string | null;
}

/** One migration. Paths are relative to the root, and are those that files have after the moves. */
export interface Migration {
  moves: Move[];
  edits: Edit[];
  /** Staged along with `untrack`, so that no commit can drop a file without taking its replacement. */
  track: string[];
  untrack: string[];
  /** Files that git never had, whose text the edits keep. Undoing those is safe only while these exist. */
  copied: string[];
}

interface AppliedMigration extends Migration {
  indexBefore: IndexEntry[];
}

/** It is saved in the same commit as the files. What git and the folders still need is `unfinished`. */
interface MigrationLog {
  taken: AppliedMigration[];
  /** The key `step` is that of format 1. */
  unfinished?: { step: AppliedMigration; isUndone: boolean };
}

const PATHS = arrayOf(isText);
const APPLIED_MIGRATION = objectWith({
  moves: arrayOf(objectWith({ from: isText, to: isText })),
  edits: arrayOf(objectWith({ path: isText, before: optional(isText), after: optional(isText) })),
  track: PATHS,
  untrack: PATHS,
  copied: PATHS,
  indexBefore: arrayOf(objectWith({ state: isText, path: isText })),
});
const MIGRATION_LOG = objectWith({
  taken: arrayOf(APPLIED_MIGRATION),
  unfinished: optional(objectWith({ step: APPLIED_MIGRATION })),
});

const MOST_NAMED = 10;

const nameLog = (checkout: Checkout): string => `migration-${checkoutKey(checkout)}.json`;
const reversed = (moves: readonly Move[]): Move[] => moves.map(({ from, to }) => ({ from: to, to: from }));

/** The files that a migration changes or stages, where they were before it. */
function touchedBy(migration: Migration): string[] {
  const paths = [...migration.edits.map(({ path }) => path), ...migration.track, ...migration.untrack];
  return paths.map((path) => afterMoves(reversed(migration.moves), path));
}

export function joinMigrations(migrations: readonly Partial<Migration>[]): Migration {
  return {
    moves: migrations.flatMap((migration) => migration.moves ?? []),
    edits: migrations.flatMap((migration) => migration.edits ?? []),
    track: migrations.flatMap((migration) => migration.track ?? []),
    untrack: migrations.flatMap((migration) => migration.untrack ?? []),
    copied: migrations.flatMap((migration) => migration.copied ?? []),
  };
}

export function isEmpty(migration: Migration): boolean {
  return migration.moves.length + migration.edits.length + migration.untrack.length === 0;
}

/** The edit that `change` makes to a file, if it makes one. */
export function planEdit(checkout: Checkout, path: string, change: (text?: string) => string | undefined): Edit[] {
  const before = readInside(checkout.root, path);
  const after = change(before);
  return after === before ? [] : [{ path, before: before ?? null, after: after ?? null }];
}

function readMigrationLog(checkout: Checkout): MigrationLog {
  return readState<MigrationLog>(statePath(checkout, nameLog(checkout)), MIGRATION_LOG) ?? { taken: [] };
}

export function isUnfinished(checkout: Checkout): boolean {
  return readMigrationLog(checkout).unfinished !== undefined;
}

/** Completes the latest migration or rollback, also that of a process that was killed. */
export async function finishMigration(lock: WriteLock): Promise<MigrationLog['unfinished']> {
  const { checkout } = lock;
  const { taken, unfinished } = readMigrationLog(checkout);
  if (!unfinished) return undefined;
  const { step: migration, isUndone } = unfinished;
  await finishMoves(checkout, isUndone ? reversed(migration.moves) : migration.moves);
  if (isUndone) {
    await untrack(checkout, touchedBy(migration));
    await putInIndex(checkout, migration.indexBefore);
    // Git deletes a file that is no longer tracked on the way through another branch.
    const gone = migration.untrack.filter((path) => !tryStat(resolveInside(checkout.root, path)));
    await restoreFromIndex(checkout, gone);
  } else {
    await track(checkout, migration.track);
    await untrack(checkout, migration.untrack);
  }
  transact(lock, [{ path: writableStatePath(checkout, nameLog(checkout)), text: JSON.stringify({ taken }) }]);
  return unfinished;
}

async function save(
  lock: WriteLock,
  taken: AppliedMigration[],
  migration: AppliedMigration,
  isUndone: boolean,
): Promise<void> {
  const { checkout } = lock;
  const moves = isUndone ? reversed(migration.moves) : migration.moves;
  const texts = new Map(
    migration.edits.map(({ path, before, after }) => [
      resolveInside(checkout.root, afterMoves(moves, path)),
      isUndone ? before : after,
    ]),
  );
  const log: MigrationLog = { taken, unfinished: { step: migration, isUndone } };
  texts.set(writableStatePath(checkout, nameLog(checkout)), JSON.stringify(log));
  transactWithMoves(lock, moves, texts);
  await finishMigration(lock);
}

export async function applyMigration(lock: WriteLock, migration: Migration): Promise<void> {
  const { checkout } = lock;
  if (isEmpty(migration)) return;
  const touched = new Set(touchedBy(migration));
  const taken = { ...migration, indexBefore: await indexEntries(checkout, (path) => touched.has(path)) };
  await save(lock, [...readMigrationLog(checkout).taken, taken], taken, false);
}

/** Undoes the latest migration. */
export async function rollBack(lock: WriteLock): Promise<Migration> {
  const { checkout } = lock;
  const { taken } = readMigrationLog(checkout);
  const migration = taken.pop();
  if (!migration) {
    throw new BoardError('This checkout has no migration to roll back. For one made elsewhere, use git revert.');
  }
  const edited = migration.edits.flatMap(({ path, after }) =>
    (readInside(checkout.root, path) ?? null) === after ? [] : path,
  );
  if (edited.length > 0) {
    throw new BoardError(
      `Nothing was changed: a rollback would discard later edits to ${joinSome(edited, MOST_NAMED)}.`,
    );
  }
  const gone = migration.copied.find((path) => !tryStat(resolveInside(checkout.root, path)));
  if (gone) throw new BoardError(`Nothing was changed: ${gone} is gone, and a rollback would discard the only copy.`);
  await save(lock, taken, migration, true);
  return migration;
}
