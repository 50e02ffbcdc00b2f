import { tally } from '../records/collections.ts';
import { type Confidence, LEARNING_OUTCOMES, type LearningOutcome } from '../records/kinds.ts';
import { type Entry, type Hypothesis, isFixed, type Outcome } from '../records/record.ts';
import { plural } from '../records/text.ts';
import type { Board } from '../store/board.ts';
import { entriesByIdentity, type Identity, identitiesOf } from './patterns.ts';

/** A pattern earns a learning without any outcome once this many of its entries are fixed. */
export const CURATION_RECURRENCE = 3;

/** What the board's fixes and outcomes say about one pattern. */
export interface Standing {
  sources: Entry[];
  hypotheses: Hypothesis[];
  outcome_status: LearningOutcome;
  confidence: Confidence;
  rationale: string;
}

export function standingOf(board: Board, identity: Identity, unsaved: readonly Outcome[] = []): Standing {
  const sources = (entriesByIdentity(board).get(identity) ?? []).filter(isFixed);
  const hypotheses = board.hypotheses.filter((hypothesis) => identitiesOf(board, hypothesis).includes(identity));
  const outcomes = [...hypotheses.flatMap(({ content }) => content.outcomes), ...unsaved];
  const results = tally(outcomes.map(({ fix_result }) => fix_result));
  const { held, failed, partial } = results;
  const outcome_status =
    partial || (held && failed) ? 'contested' : held ? 'supported' : failed ? 'weakened' : 'untested';
  const recurs = sources.length >= CURATION_RECURRENCE;
  const confidence =
    outcome_status === 'supported'
      ? recurs
        ? 'high'
        : 'medium'
      : outcome_status === 'untested' && recurs
        ? 'medium'
        : 'low';
  const tested =
    Object.entries(results)
      .map(([result, count]) => `${count} ${result}`)
      .join(', ') || 'none';
  const rationale = `${plural(sources.length, 'resolved entry', 'resolved entries')}; fix outcomes: ${tested}.`;
  return { sources, hypotheses, outcome_status, confidence, rationale };
}

/** What the memory has been shown to be worth. It counts recorded outcomes only. */
export function valueReport(board: Board) {
  const tested = board.hypotheses.filter(({ content }) => content.outcomes.length > 0);
  const isSystemic = ({ status, affected_domains, content }: Hypothesis): boolean =>
    status === 'confirmed' &&
    affected_domains.length > 1 &&
    content.outcomes.some((outcome) => outcome.fix_result === 'held' && outcome.hypothesis_disposition === 'confirmed');
  return {
    project: board.project,
    hypotheses_with_structured_outcomes: tested.length,
    learning_outcomes: tally(
      board.learnings.map(({ outcome_status }) => outcome_status ?? 'untested'),
      LEARNING_OUTCOMES,
    ),
    confirmed_systemic_fixes: tested.filter(isSystemic).length,
    useful_resurfacing_events: tested
      .flatMap(({ content }) => content.outcomes)
      .filter((outcome) => outcome.context_used && outcome.context_reference?.verified).length,
    source: 'outcomes recorded in hypotheses and learnings',
  };
}
