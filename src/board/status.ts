import { aftermathOf, historyOf } from '../memory/history/history.ts';
import { reviewReason } from '../memory/history/review.ts';
import { ifAny, memoize, tally } from '../records/collections.ts';
import { idsOf } from '../records/ids.ts';
import { ENTRY_TYPES } from '../records/kinds.ts';
import { DEFAULT_PAGE } from '../records/limits.ts';
import { isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { type Holder, holderOf, liveClaims } from './claims.ts';
import { waitingFindings } from './inbox.ts';
import type { Progress } from './progress-elsewhere.ts';
import { assessReadiness, danglingBlockers, isWaiting, readyQueue } from './readiness.ts';

export interface BoardStatus {
  project: string;
  open_counts: Record<string, number>;
  in_progress: string[];
  blocked: string[];
  ready: string[];
  /** The lengths of those three lists before they were cut. */
  totals: Record<'in_progress' | 'blocked' | 'ready', number>;
  dangling_blockers: { entry: string; missing: string[] }[];
  unpromoted_scratch: number;
  needs_review?: { id: string; reason: string }[];
  /** Entries that were resolved, or taken a step further, on a branch or in a worktree that is not merged. */
  unmerged_work?: (Progress & { entry: string })[];
  claims?: (Holder & { entry: string })[];
}

const MOST_READY = 20;

const workOf = memoize((board: Board) => {
  const open = board.entries.filter((entry) => !isResolved(entry));
  const learnings = board.learnings.filter((learning) => !isResolved(learning));
  return {
    counts: tally(
      [...open, ...learnings].map(({ type }) => type),
      [...ENTRY_TYPES, 'learning'],
    ),
    inProgress: idsOf(open.filter(({ status }) => status === 'in_progress')),
    blocked: idsOf(open.filter((entry) => entry.status !== 'in_progress' && isWaiting(board, entry))),
  };
});

/** The hypotheses whose fix was reverted or whose bug is back, as far as history is indexed. */
export function hypothesesToReview(board: Board): { id: string; reason: string }[] {
  if (board.hypotheses.length === 0) return [];
  const aftermath = aftermathOf(board.ref.checkout);
  return board.hypotheses.flatMap((hypothesis) => {
    const reason = reviewReason(board, hypothesis, aftermath);
    return reason ? [{ id: hypothesis.id, reason }] : [];
  });
}

export async function statusOf(board: Board): Promise<BoardStatus> {
  // Only a hypothesis can be called into question by a revert.
  if (board.hypotheses.length > 0) await historyOf(board.ref.checkout, { wait: true });
  const { counts, inProgress, blocked } = workOf(board);
  const readiness = await assessReadiness(board);
  const ready = readyQueue(board, readiness);
  const unmerged = [...readiness.elsewhere].map(([entry, progress]) => ({ entry, ...progress }));
  const claims = liveClaims(board.ref).map((claim) => ({ entry: claim.entry, ...holderOf(claim) }));
  return {
    project: board.project,
    open_counts: counts,
    in_progress: inProgress.slice(0, DEFAULT_PAGE),
    blocked: blocked.slice(0, DEFAULT_PAGE),
    ready: idsOf(ready.slice(0, MOST_READY)),
    totals: { in_progress: inProgress.length, blocked: blocked.length, ready: ready.length },
    dangling_blockers: danglingBlockers(board).slice(0, DEFAULT_PAGE),
    unpromoted_scratch: (await waitingFindings(board)).length,
    needs_review: ifAny(hypothesesToReview(board).slice(0, DEFAULT_PAGE)),
    unmerged_work: ifAny(unmerged.slice(0, DEFAULT_PAGE)),
    claims: ifAny(claims.slice(0, DEFAULT_PAGE)),
  };
}
