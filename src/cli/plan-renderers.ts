import type { Result } from '../store/plans.ts';
import { table } from './terminal.ts';

/* Readable forms of what the tools that preview and apply give back. Undefined leaves a result to the outline. */

type Row = Record<string, string | undefined>;
type LearningOffer = Row & { operation?: { record: { body: string } }; new?: Row };

const NOTHING_TO_DO: Record<string, string> = {
  already_applied: 'That is done already.',
  already_up_to_date: 'No learning needs to be created or updated.',
};

function renderOffer({ learning_id, operation, new: next, plan_token, detail }: LearningOffer): string {
  if (!plan_token) return detail ?? `${learning_id} is up to date.`;
  const keep = `To keep it: engineering-board outcomes --apply ${plan_token}`;
  return `A learning is offered (${next?.outcome_status}, ${next?.confidence} confidence):\n  ${operation?.record.body}\n${keep}`;
}

export function renderPlanResult(result: Result): string | undefined {
  if (result.disposition) return NOTHING_TO_DO[String(result.disposition)] ?? (result.message as string | undefined);
  if (!result.applied || !result.changed) return undefined;
  const offers = (result.learning_feedback ?? []) as LearningOffer[];
  return [`Saved ${[result.changed].flat().join(', ')}`, ...offers.map(renderOffer)].join('\n\n');
}

export function renderHypotheses(hypotheses: Row[]): string {
  const rows = hypotheses.flatMap(
    ({ id = '', status, confidence = '', title = '', stale_because, rejected_because }) => [
      [id, status ?? '', confidence, title],
      ...(rejected_because ? [['', '', '', `Ruled out because: ${rejected_because}`]] : []),
      ...(stale_because ? [['', '', '', `Stale: ${stale_because}`]] : []),
    ],
  );
  return (
    table(rows) || 'There are no hypotheses yet. "engineering-board insights" shows the clusters that could use one.'
  );
}
