import type { Board } from '../store/board.ts';
import { replaceFile } from '../store/files/files.ts';
import { ensureIgnored } from '../views/ignore.ts';
import { viewPath } from '../views/write-views.ts';
import { pageBoard } from './page-board.ts';
import { type PageAssets, pageHtml } from './page-html.ts';

/** Without a prefix, links are relative to the board's folder. */
export function offlinePage(board: Board, assets: PageAssets, linkPrefix = './'): string {
  return pageHtml({ board: pageBoard(board, linkPrefix) }, assets);
}

/** Gives the page's path. */
export function writePage(board: Board, assets: PageAssets, linkPrefix?: string): string {
  const path = viewPath(board, 'board.html');
  ensureIgnored(board.ref);
  replaceFile(path, offlinePage(board, assets, linkPrefix));
  return path;
}
