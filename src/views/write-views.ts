import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureIgnored } from '../board/ignore.ts';
import { BoardError } from '../records/board-error.ts';
import { maskSecrets } from '../records/secrets.ts';
import type { Board } from '../store/board.ts';
import { hideSecretNames } from '../store/board.ts';
import { boardFilePath, readBoardFile, repoPath } from '../store/boards.ts';
import { commit } from '../store/commit.ts';
import { replaceFile, statOf } from '../store/files.ts';
import { archiveText } from './archive.ts';
import { boardIndex } from './board-index.ts';
import { graphDocument } from './graph-document.ts';

export type View = 'BOARD.md' | 'ARCHIVE.md' | 'GRAPH.yml';

/** Most edits change no row, and a read costs far less than a write. */
function replaceIfChanged(path: string, text: string): void {
  const bytes = Buffer.from(text);
  if (statOf(path)?.size !== bytes.length || !bytes.equals(readFileSync(path))) replaceFile(path, bytes);
}

const WRITERS: Record<View, (board: Board, path: string) => void> = {
  'BOARD.md': (board, path) => replaceIfChanged(path, boardIndex(board)),
  // JSON is YAML too, and the graph's readers have always parsed it as JSON.
  'GRAPH.yml': (board, path) =>
    replaceIfChanged(path, `${JSON.stringify(hideSecretNames([board], graphDocument(board)), null, 2)}\n`),
  // It may hold text that cannot be rebuilt, so it is written as durably as a record.
  'ARCHIVE.md': (board, path) => {
    const existing = readBoardFile(board.ref, 'ARCHIVE.md');
    const text = archiveText(board, existing && maskSecrets(existing));
    if (text !== existing) commit(board.ref.checkout, [{ path, text }]);
  },
};

/** The caller holds the lock. */
export function writeView(board: Board, view: View): void {
  ensureIgnored(board.ref);
  WRITERS[view](board, viewPath(board, view));
}

/** A view that is a link would carry the write to whatever file it points at. */
export function viewPath(board: Board, view: string): string {
  const path = boardFilePath(board.ref, view);
  if (path !== join(board.ref.dir, view)) throw new BoardError(`${repoPath(board.ref, view)} is a symbolic link.`);
  return path;
}
