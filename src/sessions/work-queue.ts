import { liveClaims } from '../board/claims.ts';
import { byPriority, isWaiting } from '../board/readiness.ts';
import { type Discipline, isWork } from '../records/kinds.ts';
import { type Entry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { type SessionState, stepKey } from './session-state.ts';

/** Two workers could otherwise pass one entry back and forth for ever. */
const MOST_ATTEMPTS = 3;

/** Work that names no next step starts with a test. */
export function needOf(entry: Entry): string {
  return entry.needs ?? 'tdd';
}

/** What a worker may take, best first: what it holds already, and then by priority. */
export function workQueue(board: Board, state: SessionState, discipline: Discipline): Entry[] {
  const holders = new Map(liveClaims(board.ref).map(({ entry, session }) => [entry, session]));
  const isOwn = ({ id }: Entry): boolean => holders.get(id) === state.session;
  const isFresh = ({ id }: Entry): boolean =>
    (state.attempts.get(stepKey({ project: board.project, entry: id, discipline })) ?? 0) < MOST_ATTEMPTS;
  return board.entries
    .filter((entry) => isWork(entry.type) && !isResolved(entry) && needOf(entry) === discipline)
    .filter((entry) => !board.duplicates.has(entry.id) && !isWaiting(board, entry))
    .filter((entry) => (isOwn(entry) || !holders.has(entry.id)) && (isFresh(entry) || state.step?.entry === entry.id))
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || byPriority(a, b));
}
