import { quoted } from '../common/text.ts';
import { isFixId } from '../inbox/fixes/fix.ts';
import type { Setback } from './setbacks.ts';

const TITLE_LENGTH = 140;

/** What the change does, as the rest of a sentence whose subject is the change. */
export function describeSetback({ kind, id, title, date, reverted_by }: Setback): string {
  const earlier = `${id} (${date}) ${quoted(title, TITLE_LENGTH)}`;
  if (kind === 'undoes_fix') return `takes back ${isFixId(id) ? '' : 'the fix '}${earlier}`;
  if (kind === 'undoes_commit') return `takes back the commit ${earlier}`;
  if (kind === 'repeats_failed_fix') return `repeats a failed attempt of ${earlier}`;
  return reverted_by === id
    ? `brings back what was reverted in ${earlier}`
    : `repeats ${earlier}, which ${reverted_by} reverted`;
}

export function describeReason({ kind, reason }: Setback, length: number): string | undefined {
  const label = kind.startsWith('undoes') ? 'Why it was made' : 'Why it did not hold';
  return reason && `${label}: ${quoted(reason, length)}`;
}
