import { parseDate, timestamp } from '../../common/dates.ts';
import type { Task } from './task.ts';

/** Go programs write the year 1 for "never". */
const NEVER = /^0001-/;

/** A year-first date or time, in UTC. A time with no zone is in UTC already, as Backlog.md writes it. */
export function convertToUtc(value = ''): string | undefined {
  const day = parseDate(value);
  if (!day || NEVER.test(value)) return undefined;
  const [, hour, rest, zone] = /[T ]+(\d\d?)(:\d\d(?::\d\d)?)(?:\.\d+)? ?([+-]\d\d:?\d\d)?/.exec(value) ?? [];
  const time = Date.parse(`${day}T${hour?.padStart(2, '0')}${rest}${zone ?? 'Z'}`);
  return Number.isNaN(time) ? day : timestamp(time);
}

/** The first usable date of `closed` counts. An unusable date is kept as text, and does not cost the task. */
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
