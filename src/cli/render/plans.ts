import type { HypothesisRow } from '../../knowledge/hypotheses/hypotheses.ts';
import type { LearningChange } from '../../knowledge/learnings/plans.ts';
import type { PlanResult } from '../../tools/operation.ts';
import type { ToolResult } from '../../tools/table.ts';
import { table } from '../terminal.ts';

const NOTHING_TO_DO = {
  already_applied: 'That is done already.',
  retired: 'Its learning was retired, and stays so.',
  already_up_to_date: 'No learning needs to be created or updated.',
};

function renderOffer(offer: PlanResult<LearningChange>): string {
  if ('detail' in offer) return offer.detail;
  if (!('operation' in offer)) return `${'learning_id' in offer ? offer.learning_id : offer.pattern_id} is up to date.`;
  const keep = `To keep it: engineering-board outcomes --apply ${offer.plan_token}`;
  return `A learning is offered (${offer.new.outcome_status}, ${offer.new.confidence} confidence):\n  ${offer.operation.record.body}\n${keep}`;
}

/** The text for a tool that previews and applies. Undefined means that the generic outline is shown instead. */
export function renderPlanResult(
  result: ToolResult<'board_patterns' | 'board_hypotheses' | 'board_outcomes'>,
): string | undefined {
  if ('message' in result) return result.message;
  if ('disposition' in result && result.disposition) return NOTHING_TO_DO[result.disposition];
  if (!('changed' in result) || !result.applied) return undefined;
  const offers = 'learning_feedback' in result ? (result.learning_feedback as PlanResult<LearningChange>[]) : [];
  return [`Saved ${[result.changed].flat().join(', ')}`, ...offers.map(renderOffer)].join('\n\n');
}

export function renderHypotheses(hypotheses: HypothesisRow[]): string {
  const rows = hypotheses.flatMap(({ id, status, confidence = '', title, stale_because, rejected_because }) => [
    [id, status, confidence, title],
    ...(rejected_because ? [['', '', '', `Ruled out because: ${rejected_because}`]] : []),
    ...(stale_because ? [['', '', '', `Stale: ${stale_because}`]] : []),
  ]);
  return (
    table(rows) || 'There are no hypotheses yet. "engineering-board insights" shows the clusters that could use one.'
  );
}
