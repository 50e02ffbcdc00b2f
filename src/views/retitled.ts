import type { BoardRecord } from '../records/record.ts';
import { titleOf } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { readBoardFile } from '../store/boards.ts';
import { commit } from '../store/commit.ts';
import { deleteFile, statOf } from '../store/files.ts';
import { retitleArchiveRow } from './archive.ts';
import { viewPath, writeView } from './write-views.ts';

/** Takes the old titles out of the views that an ordinary write leaves alone. The caller holds the lock. */
export function forgetOldTitles(board: Board, retitled: readonly BoardRecord[]): void {
  const archive = readBoardFile(board.ref, 'ARCHIVE.md');
  const text =
    archive && retitled.reduce((rows, record) => retitleArchiveRow(rows, record.id, titleOf(record)), archive);
  if (text && text !== archive) commit(board.ref.checkout, [{ path: viewPath(board, 'ARCHIVE.md'), text }]);
  if (statOf(viewPath(board, 'GRAPH.yml'))) writeView(board, 'GRAPH.yml');
  // Only the `view` command can write the page.
  deleteFile(viewPath(board, 'board.html'));
}
