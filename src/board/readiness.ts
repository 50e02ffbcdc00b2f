import { memoize } from '../records/collections.ts';
import { priorityRank } from '../records/kinds.ts';
import { type Entry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { liveClaims } from './claims.ts';

/** A blocker that does not exist blocks nothing. */
export function openBlockers(board: Board, entry: Entry): string[] {
  return entry.blocked_by.filter((id) => board.all(id).some((blocker) => !isResolved(blocker)));
}

/** `blocked` with every blocker resolved counts as open: the blocker may have been resolved on another branch. */
export function isWaiting(board: Board, entry: Entry): boolean {
  const isFreed = entry.blocked_by.some((id) => board.find(id));
  return openBlockers(board, entry).length > 0 || (entry.status === 'blocked' && !isFreed);
}

export function byPriority(a: Entry, b: Entry): number {
  return priorityRank(a.priority) - priorityRank(b.priority);
}

const unblocked = memoize((board: Board): Entry[] =>
  board.entries
    .filter(({ status, type }) => status === 'open' || status === 'blocked' || (!status && type !== 'observation'))
    .filter((entry) => !isWaiting(board, entry))
    .sort(byPriority),
);

/** What can be started now, most urgent first. */
export function readyQueue(board: Board): Entry[] {
  const claimed = new Set(liveClaims(board.ref).map(({ entry }) => entry));
  return claimed.size > 0 ? unblocked(board).filter(({ id }) => !claimed.has(id)) : unblocked(board);
}

export const danglingBlockers = memoize((board: Board) =>
  board.entries
    .filter((entry) => entry.blocked_by.length > 0 && !isResolved(entry))
    .map((entry) => ({ entry: entry.id, missing: entry.blocked_by.filter((id) => !board.find(id)) }))
    .filter(({ missing }) => missing.length > 0),
);
