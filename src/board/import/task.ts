import * as z from 'zod';
import { BoardError, messageOf } from '../../records/board-error.ts';
import { parseDate } from '../../records/dates.ts';

export interface Link {
  field: 'parent' | 'blocked_by' | 'related';
  key: string;
}

/** One row of any tracker, in our terms. */
export interface Task {
  /** Becomes `imported_from`. Compared without case. */
  key: string;
  /** The key of the same task in another tracker. */
  alias?: string;
  title: string;
  kind?: string;
  status: string;
  closeReason?: string;
  priority?: string;
  created?: string;
  closed?: string;
  labels: string[];
  paths: string[];
  links: Link[];
  facts: Record<string, string | undefined>;
  sections: [title: string, text: string | undefined][];
}

export interface Source {
  tasks: Task[];
  skipped: { row: string; reason: string }[];
}

export const text = z
  .union([z.string(), z.number().transform(String)])
  .nullish()
  .transform((value) => value?.trim() || undefined);
export const required = text.pipe(z.string('is missing'));
export const date = text.refine((value) => !value || parseDate(value), 'must be a date that starts YYYY-MM-DD');
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (value ? [value].flat() : []), z.array(item));

/** A bad row costs that row only. */
export function readRows<Row>(rows: Iterable<[string, Row]>, read: (row: Row) => Task): Source {
  const source: Source = { tasks: [], skipped: [] };
  for (const [row, content] of rows) {
    try {
      source.tasks.push(read(content));
    } catch (error) {
      const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
      source.skipped.push({
        row,
        reason: issue ? `${issue.path.join('.') || 'row'}: ${issue.message}` : messageOf(error),
      });
    }
  }
  return source;
}

export function skip(reason: string): never {
  throw new BoardError(reason);
}

export function commentText(author: string | undefined, time: string | undefined, body: string | undefined): string {
  return `${[author ?? 'Unknown author', time].filter(Boolean).join(', ')}:\n\n${body ?? ''}`;
}
