import { assessReadiness } from '../../entries/readiness.ts';
import { type Discipline, isWork } from '../../records/kinds.ts';
import { byPriority, type Entry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { isSameEntry, type SessionState, stepKey } from '../journal/session-state.ts';

/** Two workers could otherwise pass one entry back and forth for ever. */
const MOST_ATTEMPTS = 3;

/** An entry without `needs` starts with a test. */
export function getNeed(entry: Entry): string {
  return entry.needs ?? 'tdd';
}

/** What a worker should take: its open step, else an entry that it holds already, else the most urgent. */
export async function nextEntry(board: Board, state: SessionState, discipline: Discipline): Promise<Entry | undefined> {
  const { claims, findObstacle } = await assessReadiness(board);
  const { project } = board;
  const workable = board.entries
    .filter((entry) => isWork(entry.type) && getNeed(entry) === discipline && !findObstacle(entry, state.session))
    .sort(byPriority);
  const begun = workable.find(({ id }) => isSameEntry({ project, entry: id }, state.step));
  const untried = workable.filter(
    ({ id }) => (state.attempts.get(stepKey({ project, entry: id, discipline })) ?? 0) < MOST_ATTEMPTS,
  );
  const held = untried.find(({ id }) => claims.get(id)?.session === state.session);
  return begun ?? held ?? untried[0];
}
