import { liveClaims } from '../board/claims.ts';
import { byPriority, isWaiting } from '../board/readiness.ts';
import { type Discipline, isWork } from '../records/kinds.ts';
import { type Entry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { isAheadElsewhere } from './entry-elsewhere.ts';
import { isSameEntry, type SessionState, stepKey } from './session-state.ts';

/** Two workers could otherwise pass one entry back and forth for ever. */
const MOST_ATTEMPTS = 3;

/** Work that names no next step starts with a test. */
export function needOf(entry: Entry): string {
  return entry.needs ?? 'tdd';
}

/** What a worker should take: its open step, then what it holds already, and then by priority. */
export function nextEntry(board: Board, state: SessionState, discipline: Discipline): Entry | undefined {
  const holders = new Map(liveClaims(board.ref).map(({ entry, session }) => [entry, session]));
  const isOwn = ({ id }: Entry): boolean => holders.get(id) === state.session;
  const isBegun = ({ id }: Entry): boolean => isSameEntry({ project: board.project, entry: id }, state.step);
  const rank = (entry: Entry): number => [isBegun(entry), isOwn(entry), true].indexOf(true);
  const isFresh = ({ id }: Entry): boolean =>
    (state.attempts.get(stepKey({ project: board.project, entry: id, discipline })) ?? 0) < MOST_ATTEMPTS;
  return board.entries
    .filter((entry) => isWork(entry.type) && !isResolved(entry) && needOf(entry) === discipline)
    .filter((entry) => !board.duplicates.has(entry.id) && !isWaiting(board, entry))
    .filter((entry) => (isOwn(entry) || !holders.has(entry.id)) && (isFresh(entry) || isBegun(entry)))
    .sort((a, b) => rank(a) - rank(b) || byPriority(a, b))
    .find((entry) => !isAheadElsewhere(board, entry));
}
