import { ifAny, memoize, tally } from '../common/collections.ts';
import { DEFAULT_PAGE } from '../common/limits.ts';
import { describeHolder, type Holder, liveClaims } from '../entries/claims.ts';
import type { Progress } from '../entries/progress-elsewhere.ts';
import { assessReadiness, danglingBlockers, isWaiting, readyQueue } from '../entries/readiness.ts';
import { loadHistory } from '../history/history.ts';
import { readFixes } from '../inbox/fixes/fix-store.ts';
import { waitingFindings } from '../inbox/inbox.ts';
import { hypothesesToReview } from '../knowledge/hypotheses/needs-review.ts';
import { listIds, shortHash } from '../records/ids.ts';
import { ENTRY_TYPES } from '../records/kinds.ts';
import { isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';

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
  /** Open entries that are not ready, because a commit on this branch says that it fixes them. */
  fixed_by_commits?: { entry: string; commit: string }[];
  claims?: (Holder & { entry: string })[];
}

const MOST_READY = 20;

const countWork = memoize((board: Board) => {
  const open = board.entries.filter((entry) => !isResolved(entry));
  const learnings = board.learnings.filter((learning) => !isResolved(learning));
  return {
    counts: tally(
      [...open, ...learnings].map(({ type }) => type),
      [...ENTRY_TYPES, 'learning'],
    ),
    inProgress: listIds(open.filter(({ status }) => status === 'in_progress')),
    blocked: listIds(open.filter((entry) => entry.status !== 'in_progress' && isWaiting(board, entry))),
  };
});

/** Fixes belong to the clone, and to no one board. */
export function countUnpromotedFixes(checkout: Checkout): number {
  return [...readFixes(checkout).values()].filter(({ promoted }) => !promoted).length;
}

export async function readStatus(board: Board): Promise<BoardStatus> {
  // Git history is needed only to find reverts that put a hypothesis in doubt.
  if (board.hypotheses.length > 0) await loadHistory(board.ref.checkout, { wait: true, messagesOnly: true });
  const { counts, inProgress, blocked } = countWork(board);
  const readiness = await assessReadiness(board);
  const ready = readyQueue(board, readiness);
  const unmerged = [...readiness.elsewhere].map(([entry, progress]) => ({ entry, ...progress }));
  const fixed = [...readiness.fixed.values()].map(({ entry, commit }) => ({
    entry: entry.id,
    commit: shortHash(commit),
  }));
  const claims = liveClaims(board.ref).map((claim) => ({ entry: claim.entry, ...describeHolder(claim) }));
  return {
    project: board.project,
    open_counts: counts,
    in_progress: inProgress.slice(0, DEFAULT_PAGE),
    blocked: blocked.slice(0, DEFAULT_PAGE),
    ready: listIds(ready.slice(0, MOST_READY)),
    totals: { in_progress: inProgress.length, blocked: blocked.length, ready: ready.length },
    dangling_blockers: danglingBlockers(board).slice(0, DEFAULT_PAGE),
    unpromoted_scratch: (await waitingFindings(board)).length,
    needs_review: ifAny(hypothesesToReview(board).slice(0, DEFAULT_PAGE)),
    unmerged_work: ifAny(unmerged.slice(0, DEFAULT_PAGE)),
    fixed_by_commits: ifAny(fixed.slice(0, DEFAULT_PAGE)),
    claims: ifAny(claims.slice(0, DEFAULT_PAGE)),
  };
}
