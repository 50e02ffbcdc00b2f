import { UsageError } from './errors.ts';
import { DEFAULT_PAGE } from './limits.ts';

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

export interface ResultPage<Row> {
  rows: Row[];
  total: number;
  /** Present when rows were left out. */
  next_cursor?: string;
}

/** Hosts cut a result at about 40,000 characters, so a page of default length stops short of that. */
export const PAGE_CHARACTERS = 30_000;

/** Only the items on the page are turned into rows. `share` is how much of the result's room the rows may take. */
export function paginate<Item, Row>(
  items: readonly Item[],
  request: PageRequest,
  toRow: (item: Item) => Row,
  share = 1,
): ResultPage<Row> {
  const { limit, cursor = '0' } = request;
  if (!/^\d+$/.test(cursor)) throw new UsageError('cursor must be the next_cursor of an earlier result.');
  const start = Number(cursor);
  const rows: Row[] = [];
  let characters = 0;
  for (const item of items.slice(start, start + (limit ?? DEFAULT_PAGE))) {
    const row = toRow(item);
    if (limit === undefined) characters += JSON.stringify(row).length;
    if (characters > PAGE_CHARACTERS * share && rows.length > 0) break;
    rows.push(row);
  }
  const end = start + rows.length;
  return { rows, total: items.length, next_cursor: end < items.length ? String(end) : undefined };
}
