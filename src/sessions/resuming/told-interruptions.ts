import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { replaceFile, unlessUnreadable } from '../../store/files/files.ts';
import { arrayOf, isText, readState } from '../../store/files/state-files.ts';
import type { SessionRow } from './in-flight.ts';

const TOLD = 'told-interruptions.json';
const MOST_KEPT = 100;

/** A session that goes on and is cut off again is a new interruption. */
const getKey = ({ session_id, last_activity }: SessionRow): string => `${session_id} ${last_activity}`;

/** The interruptions to point out now. One that holds no claim blocks nobody, so it is given only once. */
export function takeUntoldInterruptions(checkout: Checkout, rows: readonly SessionRow[]): SessionRow[] {
  if (rows.length === 0) return [];
  const told = readState<string[]>(statePath(checkout, TOLD), arrayOf(isText)) ?? [];
  const untold = rows.filter((row) => row.claims.length === 0 && !told.includes(getKey(row)));
  if (untold.length > 0) {
    const keys = [...told, ...untold.map(getKey)].slice(-MOST_KEPT);
    unlessUnreadable(() => replaceFile(writableStatePath(checkout, TOLD), JSON.stringify(keys)));
  }
  return rows.filter((row) => row.claims.length > 0 || untold.includes(row));
}
