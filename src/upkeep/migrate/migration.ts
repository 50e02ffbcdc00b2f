import { BoardError } from '../../common/errors.ts';
import { joinSome } from '../../common/text.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../../store/checkout.ts';
import { readInside, resolveInside, tryStat } from '../../store/files/files.ts';
import { arrayOf, isText, objectWith, optional, readState } from '../../store/files/state-files.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { transact } from '../../store/writing/transaction.ts';
import { type IndexEntry, putInIndex, readIndexEntries, restoreFromIndex, track, untrack } from './git-index.ts';
import { afterMoves, finishMoves, type Move, transactWithMoves } from './move-folders.ts';

/** `before` or `after` is null when the file does not exist. */
export interface Edit {
  path: string;
  before: string | null;
  after: string | null;
}

/** One migration. Paths are relative to the root, and are those that files have after the moves. */
export interface Migration {
  moves: Move[];
  edits: Edit[];
  /** Staged together with `untrack`, so that a commit which removes a file also adds the file that replaces it. */
  track: string[];
  untrack: string[];
  /** Untracked files whose text the edits copy. A rollback deletes the copy, so it needs these to still exist. */
  copied: string[];
}

interface AppliedMigration extends Migration {
  indexBefore: IndexEntry[];
}

/** Saved in the same transaction as the edits, so that it is right after a crash. */
interface MigrationLog {
  taken: AppliedMigration[];
  /** Set until git's index and the folders are updated too. The key `step` is part of the stored format. */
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
const exists = (checkout: Checkout, path: string): boolean => Boolean(tryStat(resolveInside(checkout.root, path)));
const reversed = (moves: readonly Move[]): Move[] => moves.map(({ from, to }) => ({ from: to, to: from }));

/** The files that a migration edits, tracks or untracks, by their paths before the moves. */
function listTouchedPaths(migration: Migration): string[] {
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

/** Updates git's index and the folders for the latest migration or rollback, even if a killed process began it. */
export async function finishMigration(lock: WriteLock): Promise<MigrationLog['unfinished']> {
  const { checkout } = lock;
  const { taken, unfinished } = readMigrationLog(checkout);
  if (!unfinished) return undefined;
  const { step: migration, isUndone } = unfinished;
  await finishMoves(checkout, isUndone ? reversed(migration.moves) : migration.moves);
  if (isUndone) {
    await untrack(checkout, listTouchedPaths(migration));
    await putInIndex(checkout, migration.indexBefore);
    // Restore untracked files that are gone: git deletes them on a switch to a branch that tracks them, and back.
    const gone = migration.untrack.filter((path) => !exists(checkout, path));
    await restoreFromIndex(checkout, gone);
  } else {
    await track(checkout, migration.track);
    await untrack(checkout, migration.untrack);
  }
  transact(lock, [{ path: writableStatePath(checkout, nameLog(checkout)), text: JSON.stringify({ taken }) }]);
  return unfinished;
}

async function save(lock: WriteLock, log: Required<MigrationLog>): Promise<void> {
  const { checkout } = lock;
  const { step: migration, isUndone } = log.unfinished;
  const moves = isUndone ? reversed(migration.moves) : migration.moves;
  const texts = new Map(
    migration.edits.map(({ path, before, after }) => [
      resolveInside(checkout.root, afterMoves(moves, path)),
      isUndone ? before : after,
    ]),
  );
  texts.set(writableStatePath(checkout, nameLog(checkout)), JSON.stringify(log));
  transactWithMoves(lock, moves, texts);
  await finishMigration(lock);
}

export async function applyMigration(lock: WriteLock, migration: Migration): Promise<void> {
  const { checkout } = lock;
  if (isEmpty(migration)) return;
  const touched = new Set(listTouchedPaths(migration));
  const applied = { ...migration, indexBefore: await readIndexEntries(checkout, (path) => touched.has(path)) };
  const taken = [...readMigrationLog(checkout).taken, applied];
  await save(lock, { taken, unfinished: { step: applied, isUndone: false } });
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
  const gone = migration.copied.find((path) => !exists(checkout, path));
  if (gone) throw new BoardError(`Nothing was changed: ${gone} is gone, and a rollback would discard the only copy.`);
  await save(lock, { taken, unfinished: { step: migration, isUndone: true } });
  return migration;
}
