import { tally } from '../../common/collections.ts';
import { LEARNING_OUTCOMES } from '../../records/kinds.ts';
import { type Hypothesis, isResolved } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';

type ValueReport = {
  project: string;
  hypotheses_with_structured_outcomes: number;
  learning_outcomes: Record<string, number>;
  confirmed_systemic_fixes: number;
  useful_resurfacing_events: number;
  source: string;
};

/** Counts how often the board's memory helped, from recorded outcomes only. A retired learning no longer counts. */
export function valueReport(board: Board): ValueReport {
  const tested = board.hypotheses.filter(({ content }) => content.outcomes.length > 0);
  const isSystemic = ({ status, affected_domains, content }: Hypothesis): boolean =>
    status === 'confirmed' &&
    affected_domains.length > 1 &&
    content.outcomes.some((outcome) => outcome.fix_result === 'held' && outcome.hypothesis_disposition === 'confirmed');
  return {
    project: board.project,
    hypotheses_with_structured_outcomes: tested.length,
    learning_outcomes: tally(
      board.learnings
        .filter((learning) => !isResolved(learning))
        .map(({ outcome_status }) => outcome_status ?? 'untested'),
      LEARNING_OUTCOMES,
    ),
    confirmed_systemic_fixes: tested.filter(isSystemic).length,
    useful_resurfacing_events: tested
      .flatMap(({ content }) => content.outcomes)
      .filter((outcome) => outcome.context_used && outcome.context_reference?.verified).length,
    source: 'outcomes recorded in hypotheses and learnings',
  };
}
