import * as z from 'zod';
import { BoardError, getMessage } from '../../common/errors.ts';

export const LINK_KINDS = ['parent', 'blocked_by', 'related'] as const;

export interface Link {
  field: (typeof LINK_KINDS)[number];
  key: string;
  /** The tracker's own word, where it says more than the field. */
  relation?: string;
}

export interface TaskState {
  status: 'open' | 'in_progress' | 'blocked' | 'resolved';
  /** Set when a task was closed without a known fix. */
  resolution?: 'duplicate' | 'not_planned' | 'unknown';
}

/** One row of any tracker, in our terms. */
export interface Task {
  /** Becomes `imported_from`. */
  key: string;
  /** How a commit subject names it. */
  citedAs?: string;
  /** The same task in another tracker. */
  externalRef?: string;
  title: string;
  kind?: string;
  standing: TaskState;
  priority?: string;
  /** In UTC: a date, or a timestamp. */
  created?: string;
  closed?: string;
  /** As the tracker wrote them. */
  unusableDates: string[];
  labels: string[];
  paths: string[];
  links: Link[];
  /** Details that have no entry field, by label. They are listed under "In the tracker". */
  facts: Record<string, string | undefined>;
  sections: [title: string, text: string | undefined][];
}

export interface Skipped {
  row: string;
  reason: string;
}

interface Rows<Read> {
  tasks: Read[];
  skipped: Skipped[];
}

export interface TrackerExport extends Rows<Task> {
  /** Backlog.md drafts and archived tasks. They are not imported now, but an earlier import may have added them. */
  setAside?: Task[];
  /** The absolute folder of the tracker's own files, when it has one. */
  folder?: string;
}

export const looseText = z
  .union([z.string(), z.number().transform(String)], 'must be text')
  .nullish()
  // The first line's indent is kept: it may make a block of code.
  .transform((value) => (value?.trim() ? value.trimEnd() : undefined));
export const word = looseText.transform((value) => value?.trim());
export const required = word.pipe(z.string('is missing'));
/** Accepts any value, so that a bad date does not reject its row. `readDates` keeps it as text. */
export const looseDate = word.catch(({ value }) => JSON.stringify(value));

export function looseList<Item extends z.ZodType>(item: Item) {
  return z.preprocess((value) => (value ? [value].flat().filter(Boolean) : []), z.array(item));
}

/** Reads each row. One that throws is listed as skipped, and the others are still read. */
export function readRows<Row, Read = Task>(
  rows: Iterable<readonly [string, Row]>,
  read: (row: Row) => Read,
): Rows<Read> {
  const source: Rows<Read> = { tasks: [], skipped: [] };
  for (const [row, content] of rows) {
    try {
      source.tasks.push(read(content));
    } catch (error) {
      source.skipped.push({ row, reason: explainBadRow(error) });
    }
  }
  return source;
}

function explainBadRow(error: unknown): string {
  if (error instanceof SyntaxError) return 'it is not a whole JSON object';
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  if (!issue) return getMessage(error);
  return issue.path.length > 0 ? `"${issue.path.join('.')}" ${issue.message}` : 'it is not an object';
}

export function skip(reason: string): never {
  throw new BoardError(reason);
}

export function formatComments(comments: readonly { author?: string; time?: string; body?: string }[]): string {
  return comments
    .map(
      ({ author, time, body }) => `Comment${author ? ` by ${author}` : ''}${time ? `, ${time}` : ''}:\n\n${body ?? ''}`,
    )
    .join('\n\n');
}
