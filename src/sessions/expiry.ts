import { DAY_MS } from '../records/dates.ts';
import { type Checkout, statePath } from '../store/checkout.ts';
import { removeOlderThan } from '../store/plans.ts';
import { JOURNALS } from './journal.ts';
import { BATCHES, UNREAD } from './turns.ts';

const KEPT_MS = 30 * DAY_MS;

/** Deletes what is known of the sessions that have been silent for 30 days. */
export function expireSessions(checkout: Checkout): void {
  for (const folder of [JOURNALS, UNREAD, BATCHES, 'presence']) removeOlderThan(statePath(checkout, folder), KEPT_MS);
}
