import { typeOfId } from '../../records/ids.ts';
import type { Incident } from './incidents.ts';

/* Apart from the search, so that a hook that ranks nothing does not load the ranker. */

export const SAME_CAUSE_QUESTION =
  'Before you fix anything, say whether this has the same cause as the earlier incidents named here, and why.';

/** A close match to an earlier bug or its fix. A commit that may have brought the bug in is no recurrence. */
export function isRecurrence({ id, kind, status, strength }: Incident): boolean {
  if (strength !== 'strong') return false;
  return kind === 'commit' ? status === 'fix' || status === 'reverted' : kind === 'fix' || typeOfId(id) === 'bug';
}
