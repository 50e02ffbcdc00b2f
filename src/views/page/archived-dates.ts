import { orUnusable } from '../../records/board-error.ts';
import { normalizeId } from '../../records/ids.ts';
import { isFixed } from '../../records/record.ts';
import { linesOf } from '../../records/text.ts';
import type { Board } from '../../store/board.ts';
import { readBoardFile } from '../../store/boards.ts';
import { ARCHIVE_ROW } from '../archive.ts';

/** When each entry was resolved, by id. An older board says so only in its archive. */
export function archivedDates(board: Board, notices: string[]): Map<string, string> {
  const dates = new Map<string, string>();
  if (!board.entries.some((entry) => isFixed(entry) && !entry.resolved)) return dates;
  const archive = orUnusable(
    () => readBoardFile(board.ref, 'ARCHIVE.md'),
    (cause) => notices.push(cause),
  );
  for (const line of linesOf(archive ?? '')) {
    const id = [...line.matchAll(ARCHIVE_ROW)][0]?.[1];
    const date = /\| resolved: (\d{4}-\d\d-\d\d)[^|]*$/.exec(line)?.[1];
    if (id && date) dates.set(normalizeId(id), date);
  }

  return dates;
}
