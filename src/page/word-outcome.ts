import type { FixResult } from '../records/kinds.ts';
import type { Outcome } from '../records/record.ts';

const RESULTS: Record<FixResult, string> = {
  held: 'held',
  failed: 'failed',
  partial: 'helped in part',
  inconclusive: 'settled nothing',
};

export function wordOutcome(outcome: Outcome): string {
  const { entry_id, fix_result, observed_until, hypothesis_disposition: effect, fix_summary } = outcome;
  const consequence = effect === 'unchanged' ? '' : `, which ${effect} this hypothesis`;
  return `The fix of ${entry_id} ${RESULTS[fix_result]}, as watched until ${observed_until}${consequence}: ${fix_summary}`;
}
