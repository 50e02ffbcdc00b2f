import { fingerprint } from '../common/digest.ts';
import type { Finding } from '../records/finding.ts';
import { listIds } from '../records/ids.ts';
import { type Checkout, statePath, writableStatePath } from '../store/checkout.ts';
import { replaceFile, unlessUnreadable } from '../store/files/files.ts';
import { arrayOf, isText, readState } from '../store/files/state-files.ts';
import type { SessionRow } from './resuming/in-flight.ts';

/* What session start says to only one session of the clone, since every session would otherwise begin with it. */

const MOST_KEPT = 100;

/** The keys that `file` lacks, which it has from now on. */
function takeUntold(checkout: Checkout, file: string, keys: readonly string[]): string[] {
  if (keys.length === 0) return [];
  const told = readState<string[]>(statePath(checkout, file), arrayOf(isText)) ?? [];
  const untold = keys.filter((key) => !told.includes(key));
  if (untold.length > 0) {
    const kept = [...told, ...untold].slice(-MOST_KEPT);
    unlessUnreadable(() => replaceFile(writableStatePath(checkout, file), JSON.stringify(kept)));
  }
  return untold;
}

/** A session that goes on and is cut off again is a new interruption. */
const getKey = ({ session_id, last_activity }: SessionRow): string => `${session_id} ${last_activity}`;

/** The interruptions to point out now. One that holds no claim blocks nobody, so it is given only once. */
export function takeUntoldInterruptions(checkout: Checkout, rows: readonly SessionRow[]): SessionRow[] {
  const keys = rows.filter(({ claims }) => claims.length === 0).map(getKey);
  const untold = takeUntold(checkout, 'told-interruptions.json', keys);
  return rows.filter((row) => row.claims.length > 0 || untold.includes(getKey(row)));
}

/** Whether the waiting findings have changed since a session was told of them. */
export function takeNewsOfFindings(checkout: Checkout, waiting: readonly Finding[]): boolean {
  const keys = waiting.length > 0 ? [fingerprint(listIds(waiting), 12)] : [];
  return takeUntold(checkout, 'told-findings.json', keys).length > 0;
}
