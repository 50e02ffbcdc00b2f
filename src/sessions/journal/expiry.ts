import { sep } from 'node:path';
import { DAY_MS } from '../../common/dates.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { removeOlderThan, tryStat } from '../../store/files/files.ts';
import { PRESENCE } from '../../store/presence.ts';
import { JOURNALS, journalNames } from './journal.ts';
import { BATCHES, UNREAD } from './turns.ts';

const KEPT_MS = 30 * DAY_MS;

export interface JournalAge {
  name: string;
  ageMs: number;
}

/** Youngest first. */
export function journalAges(checkout: Checkout): JournalAge[] {
  const [folder, now] = [statePath(checkout, JOURNALS), Date.now()];
  return journalNames(checkout)
    .map((name) => ({ name, ageMs: now - (tryStat(folder + sep + name)?.mtimeMs ?? now) }))
    .sort((a, b) => a.ageMs - b.ageMs);
}

/** Deletes the journals and other session files that have not changed for 30 days. */
export function expireSessions(checkout: Checkout, journals: readonly JournalAge[]): void {
  if (!journals.some(({ ageMs }) => ageMs > KEPT_MS)) return;
  for (const folder of [JOURNALS, UNREAD, BATCHES, PRESENCE]) removeOlderThan(statePath(checkout, folder), KEPT_MS);
}
