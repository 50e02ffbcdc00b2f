import { parseDate, timestamp } from '../../common/dates.ts';
import type { Task } from './task.ts';

/** Go programs write the year 1 for "never". */
const NEVER = /^0001-/;

/** Converts a year-first date or time to UTC. A time with no zone is taken as UTC, which is what Backlog.md writes. */
export function convertToUtc(value = ''): string | undefined {
  const day = parseDate(value);
  if (!day || NEVER.test(value)) return undefined;
  const [, hour, rest, zone] = /[T ]+(\d\d?)(:\d\d(?::\d\d)?)(?:\.\d+)? ?([+-]\d\d:?\d\d)?/.exec(value) ?? [];
  const time = Date.parse(`${day}T${hour?.padStart(2, '0')}${rest}${zone ?? 'Z'}`);
  return Number.isNaN(time) ? day : timestamp(time);
}

/**
 * `closed` lists candidates, best first. A date that cannot be read is kept as text, and the task is still imported.
 */
export function readDates(
  created: string | undefined,
  closed: readonly (string | undefined)[],
): Pick<Task, 'created' | 'closed' | 'unusableDates'> {
  return {
    created: convertToUtc(created),
    closed: closed.map(convertToUtc).find(Boolean),
    unusableDates: [created, ...closed].flatMap((value) =>
      value && !NEVER.test(value) && !parseDate(value) ? value : [],
    ),
  };
}
