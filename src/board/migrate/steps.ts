import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { BoardError } from '../../records/board-error.ts';
import { someOf } from '../../records/text.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../../store/checkout.ts';
import { commit, type FileChange } from '../../store/commit.ts';
import { readInside, readState, renameFile, resolveInside, statOf } from '../../store/files.ts';
import { git } from '../../store/git.ts';

/** One migration, with all that undoing it takes. Paths are relative to the root; files are edited after the moves. */
export interface Step {
  moves: { from: string; to: string }[];
  edits: { path: string; before: string | null; after: string | null }[];
  untrack: string[];
}

const journalName = (checkout: Checkout): string => `migration-${checkoutKey(checkout)}.json`;

export const isEmpty = ({ moves, edits, untrack }: Step): boolean => moves.length + edits.length + untrack.length === 0;

export function stepsTaken(checkout: Checkout): Step[] {
  return readState<Step[]>(statePath(checkout, journalName(checkout))) ?? [];
}

export async function trackedFiles(checkout: Checkout, paths: readonly string[]): Promise<string[]> {
  if (!checkout.git) return [];
  return (await git(checkout, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths])).split('\0').filter(Boolean);
}

function journal(checkout: Checkout, steps: readonly Step[]): FileChange {
  return { path: writableStatePath(checkout, journalName(checkout)), text: JSON.stringify(steps) };
}

function requireFree(checkout: Checkout, paths: readonly string[]): void {
  const taken = paths.find((path) => statOf(resolveInside(checkout.root, path)));
  if (taken) throw new BoardError(`Nothing was changed: ${taken} already exists. Move it away first.`);
}

async function move(checkout: Checkout, from: string, to: string): Promise<void> {
  const target = resolveInside(checkout.root, to);
  mkdirSync(dirname(target), { recursive: true });
  if ((await trackedFiles(checkout, [from])).length > 0) await git(checkout, ['mv', '--', from, to]);
  else renameFile(resolveInside(checkout.root, from), target);
}

/** Moves folders and then saves the changes, or puts the folders back. */
async function moveAndCommit(checkout: Checkout, moves: Step['moves'], changes: FileChange[]): Promise<void> {
  requireFree(
    checkout,
    moves.map(({ to }) => to),
  );
  const done: Step['moves'] = [];
  try {
    for (const one of moves) {
      await move(checkout, one.from, one.to);
      done.unshift(one);
    }
    commit(checkout, changes);
  } catch (error) {
    for (const { from, to } of done) await move(checkout, to, from);
    throw error;
  }
}

async function updateIndex(checkout: Checkout, flags: string[], paths: readonly string[]): Promise<void> {
  if (paths.length > 0)
    await git(checkout, ['update-index', ...flags, '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
}

/** The caller holds the lock. */
export async function takeStep(checkout: Checkout, step: Step): Promise<void> {
  if (isEmpty(step)) return;
  const changes = step.edits.map(({ path, after }) => ({ path: resolveInside(checkout.root, path), text: after }));
  await moveAndCommit(checkout, step.moves, [...changes, journal(checkout, [...stepsTaken(checkout), step])]);
  await updateIndex(checkout, ['--force-remove'], step.untrack);
}

/** Undoes the latest step. The caller holds the lock. */
export async function rollBack(checkout: Checkout): Promise<Step> {
  const steps = stepsTaken(checkout);
  const step = steps.pop();
  if (!step)
    throw new BoardError('This checkout has no migration to roll back. For one made elsewhere, use git revert.');
  const edited = step.edits.filter(({ path, after }) => (readInside(checkout.root, path) ?? null) !== after);
  if (edited.length > 0) {
    const files = someOf(
      edited.map(({ path }) => path),
      10,
    );
    throw new BoardError(`Nothing was changed: a rollback would discard later edits to ${files}.`);
  }
  const changes = step.edits.map(({ path, before }) => ({ path: resolveInside(checkout.root, path), text: before }));
  const moves = step.moves.map(({ from, to }) => ({ from: to, to: from }));
  await moveAndCommit(checkout, moves, [...changes, journal(checkout, steps)]);
  await updateIndex(checkout, ['--add', '--remove'], step.untrack);
  return step;
}
