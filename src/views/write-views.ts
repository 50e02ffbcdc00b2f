import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BoardError } from '../common/errors.ts';
import { type BoardRecord, getTitle } from '../records/record.ts';
import { maskSecrets } from '../records/secrets/mask.ts';
import type { Board } from '../store/board.ts';
import { boardFilePath, readBoardFile, repoPath } from '../store/boards.ts';
import { deleteFile, replaceFile, tryStat } from '../store/files/files.ts';
import type { WriteLock } from '../store/writing/lock.ts';
import { transact } from '../store/writing/transaction.ts';
import { archiveText, retitleArchiveRow } from './archive.ts';
import { writeBoardIndex } from './board-index.ts';
import { writeGraphText } from './graph-text.ts';
import { ensureIgnored } from './ignore.ts';

export type View = 'BOARD.md' | 'ARCHIVE.md' | 'GRAPH.yml';

/** Most edits change no row, and a read costs far less than a write. */
function replaceIfChanged(path: string, text: string): void {
  const bytes = Buffer.from(text);
  if (tryStat(path)?.size !== bytes.length || !bytes.equals(readFileSync(path))) replaceFile(path, [bytes]);
}

const WRITERS: Record<View, (board: Board, path: string, lock: WriteLock) => void> = {
  'BOARD.md': (board, path) => replaceIfChanged(path, writeBoardIndex(board)),
  'GRAPH.yml': (board, path) => replaceFile(path, writeGraphText(board)),
  // It may hold text that cannot be rebuilt, so it is written as durably as a record.
  'ARCHIVE.md': (board, path, lock) => {
    const existing = readBoardFile(board.ref, 'ARCHIVE.md');
    const text = archiveText(board, existing && maskSecrets(existing));
    if (text !== existing) transact(lock, [{ path, text }]);
  },
};

export function writeView(lock: WriteLock, board: Board, view: View): void {
  ensureIgnored(board.ref);
  WRITERS[view](board, viewPath(board, view), lock);
}

/** Throws for a symbolic link, since writing the view would overwrite the link's target. */
export function viewPath(board: Board, view: string): string {
  const path = boardFilePath(board.ref, view);
  if (path !== join(board.ref.dir, view)) throw new BoardError(`${repoPath(board.ref, view)} is a symbolic link.`);
  return path;
}

/** Takes the old titles out of the views that an ordinary write leaves alone. */
export function forgetOldTitles(lock: WriteLock, board: Board, retitled: readonly BoardRecord[]): void {
  const archive = readBoardFile(board.ref, 'ARCHIVE.md');
  const text =
    archive && retitled.reduce((rows, record) => retitleArchiveRow(rows, record.id, getTitle(record)), archive);
  if (text && text !== archive) transact(lock, [{ path: viewPath(board, 'ARCHIVE.md'), text }]);
  if (tryStat(viewPath(board, 'GRAPH.yml'))) writeView(lock, board, 'GRAPH.yml');
  // Delete the page, since only the `view` command can rebuild it.
  deleteFile(viewPath(board, 'board.html'));
}
