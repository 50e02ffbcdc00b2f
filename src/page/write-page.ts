import type { Board } from '../store/board.ts';
import { replaceFile } from '../store/files/files.ts';
import { ensureIgnored } from '../views/ignore.ts';
import { viewPath } from '../views/write-views.ts';
import { pageBoard } from './board/page-board.ts';
import { emptyHistory } from './history/page-history.ts';
import type { OfflineData, PageHistory } from './model.ts';
import { type PageAssets, pageHtml } from './page-html.ts';

export interface OfflineOptions {
  history?: PageHistory;
  /** Without it, links are relative to the board's folder. */
  linkPrefix?: string;
}

/** A file gets passed around, so it is made from the records and git history alone. */
export function offlinePage(board: Board, assets: PageAssets, options: OfflineOptions = {}): string {
  const { history = emptyHistory(), linkPrefix = './' } = options;
  const data: OfflineData = { board: pageBoard(board, linkPrefix), history };
  return pageHtml(data, assets);
}

/** Gives the page's path. */
export function writePage(board: Board, assets: PageAssets, options?: OfflineOptions): string {
  const path = viewPath(board, 'board.html');
  ensureIgnored(board.ref);
  replaceFile(path, offlinePage(board, assets, options));
  return path;
}
