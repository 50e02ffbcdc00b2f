import { isUnder } from '../common/paths.ts';
import { hideSecretNames } from '../store/board.ts';
import { listBoards } from '../store/boards.ts';
import { type Checkout, ROUTERS } from '../store/checkout.ts';
import { loadBoard } from '../store/scan.ts';
import { boardsFor, noBoard } from '../store/select-board.ts';
import { diagnose, toRouterProblems } from '../upkeep/doctor.ts';
import type { Problem } from '../workspace/problems.ts';
import { readChangeSince } from './change.ts';
import { createFootprint } from './footprint.ts';
import { type GuardReview, guardChange } from './guard-change.ts';
import { type Review, reviewChange } from './review.ts';
import { findTakenIds, type TakenId } from './taken-ids.ts';

export interface CheckReport extends Review, GuardReview {
  /** Whether the board is valid. Recalled causes and learnings never make it false. */
  ok: boolean;
  base: string;
  base_commit: string;
  projects: string[];
  /** The changed files, without the board's own. */
  files: string[];
  commits: number;
  problems: (Problem | TakenId)[];
  warnings: string[];
}

export async function checkChange(checkout: Checkout, base: string, project?: string): Promise<CheckReport> {
  const listed = boardsFor(checkout, project);
  const [change, boards] = await Promise.all([
    readChangeSince(checkout, base),
    Promise.all(listed.boards.map((ref) => loadBoard(ref))),
  ]);
  const own = [...ROUTERS, ...listBoards(checkout).boards.map(({ path }) => path)];
  const files = change.files.filter((file) => !own.some((path) => isUnder(file, path)));
  const footprint = createFootprint(files, change.allFiles);
  const reviews = boards.map((board) => reviewChange(board, footprint, change.commits));
  const { warnings, ...guarded } = await guardChange(checkout, change, files);
  const problems = [
    ...toRouterProblems(checkout, listed.problems),
    // The inbox is not in git, so it is no part of a change.
    ...boards.flatMap(diagnose).filter(({ kind }) => kind !== 'broken_inbox'),
    ...(await Promise.all(boards.map((board) => findTakenIds(board, change)))).flat(),
  ];
  return hideSecretNames(boards, {
    ok: problems.length === 0,
    base,
    base_commit: change.baseCommit,
    projects: boards.map((board) => board.project),
    files,
    commits: change.commits.length,
    problems,
    ...guarded,
    rejected: reviews.flatMap((review) => review.rejected),
    confirmed: reviews.flatMap((review) => review.confirmed),
    learnings: reviews.flatMap((review) => review.learnings),
    left_alone: reviews.flatMap((review) => review.left_alone),
    warnings: [
      ...change.warnings,
      ...warnings,
      ...(boards.length + problems.length === 0 ? [noBoard(checkout).message] : []),
    ],
  });
}
