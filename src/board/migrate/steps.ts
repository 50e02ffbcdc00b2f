import { BoardError } from '../../records/board-error.ts';
import { someOf } from '../../records/text.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../../store/checkout.ts';
import { commit } from '../../store/commit.ts';
import { readInside, resolveInside, statOf } from '../../store/files.ts';
import { arrayOf, isText, objectWith, optional, readState } from '../../store/state-files.ts';
import { type IndexEntry, indexEntries, putInIndex, restoreFromIndex, track, untrack } from './git-index.ts';
import { afterMoves, commitWithMoves, finishMoves, type Move } from './move-folders.ts';

/** Null stands for no file. */
export interface Edit {
  path: string;
  before: string | null;
  after: string | null;
}

/** One migration. Paths are relative to the root, and are those that files have after the moves. */
export interface Step {
  moves: Move[];
  edits: Edit[];
  /** Staged along with `untrack`, so that no commit can drop a file without taking its replacement. */
  track: string[];
  untrack: string[];
  /** Files that git never had, whose text the edits keep. Undoing those is safe only while these exist. */
  copied: string[];
}

interface TakenStep extends Step {
  indexBefore: IndexEntry[];
}

/** It is saved in the same commit as the files. What git and the folders still need is `unfinished`. */
interface Journal {
  taken: TakenStep[];
  unfinished?: { step: TakenStep; isUndone: boolean };
}

const PATHS = arrayOf(isText);
const TAKEN_STEP = objectWith({
  moves: arrayOf(objectWith({ from: isText, to: isText })),
  edits: arrayOf(objectWith({ path: isText, before: optional(isText), after: optional(isText) })),
  track: PATHS,
  untrack: PATHS,
  copied: PATHS,
  indexBefore: arrayOf(objectWith({ state: isText, path: isText })),
});
const JOURNAL = objectWith({ taken: arrayOf(TAKEN_STEP), unfinished: optional(objectWith({ step: TAKEN_STEP })) });

const MOST_NAMED = 10;

const journalName = (checkout: Checkout): string => `migration-${checkoutKey(checkout)}.json`;
const reversed = (moves: readonly Move[]): Move[] => moves.map(({ from, to }) => ({ from: to, to: from }));

/** The files that a step changes or stages, where they were before it. */
function touchedBy(step: Step): string[] {
  const paths = [...step.edits.map(({ path }) => path), ...step.track, ...step.untrack];
  return paths.map((path) => afterMoves(reversed(step.moves), path));
}

export function joinSteps(steps: readonly Partial<Step>[]): Step {
  return {
    moves: steps.flatMap((step) => step.moves ?? []),
    edits: steps.flatMap((step) => step.edits ?? []),
    track: steps.flatMap((step) => step.track ?? []),
    untrack: steps.flatMap((step) => step.untrack ?? []),
    copied: steps.flatMap((step) => step.copied ?? []),
  };
}

export function isEmpty(step: Step): boolean {
  return step.moves.length + step.edits.length + step.untrack.length === 0;
}

/** The edit that `change` makes to a file, if it makes one. */
export function editOf(checkout: Checkout, path: string, change: (text?: string) => string | undefined): Edit[] {
  const before = readInside(checkout.root, path);
  const after = change(before);
  return after === before ? [] : [{ path, before: before ?? null, after: after ?? null }];
}

function readJournal(checkout: Checkout): Journal {
  return readState<Journal>(statePath(checkout, journalName(checkout)), JOURNAL) ?? { taken: [] };
}

export function isUnfinished(checkout: Checkout): boolean {
  return readJournal(checkout).unfinished !== undefined;
}

/** Completes the latest step or rollback, also that of a process that was killed. The caller holds the lock. */
export async function finishStep(checkout: Checkout): Promise<Journal['unfinished']> {
  const { taken, unfinished } = readJournal(checkout);
  if (!unfinished) return undefined;
  const { step, isUndone } = unfinished;
  await finishMoves(checkout, isUndone ? reversed(step.moves) : step.moves);
  if (isUndone) {
    await untrack(checkout, touchedBy(step));
    await putInIndex(checkout, step.indexBefore);
    // Git deletes a file that is no longer tracked on the way through another branch.
    const gone = step.untrack.filter((path) => !statOf(resolveInside(checkout.root, path)));
    await restoreFromIndex(checkout, gone);
  } else {
    await track(checkout, step.track);
    await untrack(checkout, step.untrack);
  }
  commit(checkout, [{ path: writableStatePath(checkout, journalName(checkout)), text: JSON.stringify({ taken }) }]);
  return unfinished;
}

async function save(checkout: Checkout, taken: TakenStep[], step: TakenStep, isUndone: boolean): Promise<void> {
  const moves = isUndone ? reversed(step.moves) : step.moves;
  const texts = new Map(
    step.edits.map(({ path, before, after }) => [
      resolveInside(checkout.root, afterMoves(moves, path)),
      isUndone ? before : after,
    ]),
  );
  const journal: Journal = { taken, unfinished: { step, isUndone } };
  texts.set(writableStatePath(checkout, journalName(checkout)), JSON.stringify(journal));
  commitWithMoves(checkout, moves, texts);
  await finishStep(checkout);
}

/** The caller holds the lock. */
export async function takeStep(checkout: Checkout, step: Step): Promise<void> {
  if (isEmpty(step)) return;
  const touched = new Set(touchedBy(step));
  const taken = { ...step, indexBefore: await indexEntries(checkout, (path) => touched.has(path)) };
  await save(checkout, [...readJournal(checkout).taken, taken], taken, false);
}

/** Undoes the latest step. The caller holds the lock. */
export async function rollBack(checkout: Checkout): Promise<Step> {
  const { taken } = readJournal(checkout);
  const step = taken.pop();
  if (!step) {
    throw new BoardError('This checkout has no migration to roll back. For one made elsewhere, use git revert.');
  }
  const edited = step.edits.flatMap(({ path, after }) =>
    (readInside(checkout.root, path) ?? null) === after ? [] : path,
  );
  if (edited.length > 0) {
    throw new BoardError(`Nothing was changed: a rollback would discard later edits to ${someOf(edited, MOST_NAMED)}.`);
  }
  const gone = step.copied.find((path) => !statOf(resolveInside(checkout.root, path)));
  if (gone) throw new BoardError(`Nothing was changed: ${gone} is gone, and a rollback would discard the only copy.`);
  await save(checkout, taken, step, true);
  return step;
}
