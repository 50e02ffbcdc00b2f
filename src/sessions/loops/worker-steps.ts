import { BoardError } from '../../common/errors.ts';
import { claimOn, setClaim } from '../../entries/claims.ts';
import { assessReadiness } from '../../entries/readiness.ts';
import { updateEntry } from '../../entries/update-entry.ts';
import { DISCIPLINES, type Discipline, isOneOf, isWork, type Needs } from '../../records/kinds.ts';
import { AN_ENTRY, type Entry, isResolved } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Step } from '../journal/events.ts';
import { NEXT_NEED, type StepResult } from './step-results.ts';
import { getNeed } from './work-queue.ts';

/** Marks an entry that the session has claimed as in progress. */
export function startStep(draft: Draft, entry: Entry, session: string, discipline: Discipline): Step {
  if (entry.status !== 'in_progress')
    updateEntry(draft, { entry_id: entry.id, session_id: session, status: 'in_progress' });
  return { project: draft.board.project, entry: entry.id, discipline };
}

/** The step that a run of this entry comes to next, or why it can go no further. */
export async function chooseRunStep(
  draft: Draft,
  entry: Entry,
  session: string,
): Promise<Discipline | { reason: string }> {
  const { id } = entry;
  const need = getNeed(entry);
  if (!isWork(entry.type)) return { reason: `${id} is of type ${entry.type}. Only bugs and features are run.` };
  const obstacle = (await assessReadiness(draft.board)).findObstacle(entry, session);
  if (obstacle) return { reason: obstacle };
  if (isOneOf(DISCIPLINES, need)) return need;
  if (need === 'resolved') return { reason: `${id} is validated. It stays open until the user closes it.` };
  return { reason: `${id} has an unknown "needs".` };
}

export function releaseOwn(draft: Draft, entry: string, session: string): void {
  if (claimOn(draft.board.ref, entry)?.session === session) setClaim(draft, entry, undefined);
}

/** Sets `needs` from the step's result, adds the notes as a comment, and returns the new `needs`. */
export function finishStep(
  draft: Draft,
  step: Step,
  session: string,
  report: { result: StepResult; notes: string },
): Needs {
  const { discipline } = step;
  const next = NEXT_NEED[discipline][report.result];
  if (!next)
    throw new BoardError(`A ${discipline} step ends as one of ${Object.keys(NEXT_NEED[discipline]).join(', ')}.`);
  const entry = draft.board.require(step.entry, AN_ENTRY);
  const holder = claimOn(draft.board.ref, entry.id)?.session;
  if (holder !== session || getNeed(entry) !== discipline || isResolved(entry)) {
    throw new BoardError(
      `${entry.id} has moved on without this session, so the report was not applied. Ask for the next step.`,
    );
  }
  const comment = { author: discipline, text: `${report.result.replace('_', ' ')}. ${report.notes}` };
  // If the step made no progress, reopen the entry so that a person will see it.
  updateEntry(draft, {
    entry_id: entry.id,
    session_id: session,
    needs: next,
    comment,
    ...(next === discipline && { status: 'open' }),
  });
  return next;
}
