import * as z from 'zod';
import { parseDate } from '../common/dates.ts';
import { LIMITS } from '../common/limits.ts';
import { oneLine } from '../common/text.ts';
import { isCommitHash, normalizeId } from '../records/ids.ts';

/** Text that may span lines. */
export const text = (most: number = LIMITS.text) => z.string().max(most).regex(/\S/, 'is blank');

/** Text that is kept on one line. */
export const line = (most: number = LIMITS.line) => z.string().max(most).overwrite(oneLine).min(1, 'is blank');

export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(LIMITS.list);

export const id = line(80).overwrite(normalizeId);
export const ids = listOf(id);
export const path = line(LIMITS.path);
export const paths = listOf(path);
export const labels = listOf(line(120));
export const commits = listOf(line(64).refine(isCommitHash, 'is not a commit hash'));
export const title = line(LIMITS.title);
export const actor = line(120);
export const sessionId = z.string().max(200).regex(/^\S+$/, 'must have no spaces');
export const causeKey = z
  .string()
  .max(80)
  .regex(/^[a-z0-9]+(?:-[a-z0-9]+)*$/, 'must be lower-case words joined by "-"');
export const date = z
  .string()
  .overwrite((typed) => parseDate(typed) ?? typed)
  .refine(parseDate, 'must be a date, as YYYY-MM-DD');

export const project = { project: line(100).optional() };
export const paging = {
  limit: z.int().min(1).max(LIMITS.page).optional(),
  cursor: z.coerce.string().optional().describe('next_cursor of the last page'),
};
