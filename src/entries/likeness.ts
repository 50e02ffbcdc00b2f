import { memoize } from '../common/collections.ts';
import { oneLine } from '../common/text.ts';
import type { Entry } from '../records/record.ts';
import type { Board } from '../store/board.ts';

export interface Report {
  type: string;
  title: string;
  affects?: string;
}

/** Two reports with the same key are duplicates. */
export function sameThingKey({ type, title, affects }: Report): string {
  return `${type}\0${oneLine(title).normalize('NFKC').toLowerCase()}\0${affects ?? ''}`;
}

const keyOfEntry = memoize((entry: Entry) => sameThingKey(entry));

/** The entries with the same type, title and main path. */
export function sameThings(board: Board, report: Report): Entry[] {
  const key = sameThingKey(report);
  return board.entries.filter((entry) => entry.affects === report.affects && keyOfEntry(entry) === key);
}
