import { tally } from '../../common/collections.ts';
import { plural } from '../../common/text.ts';
import { type Confidence, isBreakage, type LearningOutcome } from '../../records/kinds.ts';
import { type Entry, type Hypothesis, isFixed, type Outcome } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { entriesByIdentity, type Identity, resolveIdentities } from '../patterns/identity.ts';

/** A pattern earns a learning without any outcome once this many of its incidents are fixed. */
export const CURATION_RECURRENCE = 3;

/** What the board's fixes and outcomes say about one pattern. */
export interface Standing {
  sources: Entry[];
  hypotheses: Hypothesis[];
  outcome_status: LearningOutcome;
  confidence: Confidence;
  rationale: string;
}

function statusAfter({ held, failed, partial }: Record<string, number>): LearningOutcome {
  if (partial || (held && failed)) return 'contested';
  if (held) return 'supported';
  return failed ? 'weakened' : 'untested';
}

function confidenceIn(status: LearningOutcome, recurs: boolean): Confidence {
  if (status === 'supported') return recurs ? 'high' : 'medium';
  return status === 'untested' && recurs ? 'medium' : 'low';
}

export const isFixedIncident = (entry: Entry): boolean => isBreakage(entry) && isFixed(entry);

export function assessPattern(board: Board, identity: Identity, unsaved: readonly Outcome[] = []): Standing {
  const sources = (entriesByIdentity(board).get(identity) ?? []).filter(isFixedIncident);
  const hypotheses = board.hypotheses.filter((hypothesis) => resolveIdentities(board, hypothesis).includes(identity));
  const outcomes = [...hypotheses.flatMap(({ content }) => content.outcomes), ...unsaved];
  const results = tally(outcomes.map(({ fix_result }) => fix_result));
  const outcome_status = statusAfter(results);
  const confidence = confidenceIn(outcome_status, sources.length >= CURATION_RECURRENCE);
  const counts = Object.entries(results).map(([result, count]) => `${count} ${result}`);
  const tested = counts.join(', ') || 'none';
  const rationale = `${plural(sources.length, 'resolved entry', 'resolved entries')}; fix outcomes: ${tested}.`;
  return { sources, hypotheses, outcome_status, confidence, rationale };
}
