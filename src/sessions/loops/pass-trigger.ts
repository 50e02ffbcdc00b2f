import { DAY_MS } from '../../common/dates.ts';
import type { Checkout } from '../../store/checkout.ts';
import { journalPath, readJournal } from '../journal/journal.ts';
import { countUnreadTurns, hasUnreadTurnBefore } from '../journal/turns.ts';

/** Journals expire after 30 days, and their turns must be read before that. */
const LONGEST_WAIT_MS = 14 * DAY_MS;

/**
 * Whether the turn that was just answered is worth a PM pass: it edited a file or had a failing command. Any other
 * turn stays unread, whatever it says, so the extractor reads it in the next pass.
 */
export function isTurnWorthAPass(checkout: Checkout, session: string): boolean {
  if (countUnreadTurns(checkout) === 0) return false;
  if (hasUnreadTurnBefore(checkout, Date.now() - LONGEST_WAIT_MS)) return true;
  const { events } = readJournal(journalPath(checkout, session));
  const [previous = -1] = events.flatMap(({ type }, at) => (type === 'answer' ? [at] : [])).slice(-2, -1);
  return events
    .slice(previous + 1)
    .some((event) => event.type === 'failure' || (event.type === 'file' && event.edited));
}
