import { memoize } from '../common/collections.ts';
import type { Board } from '../store/board.ts';
import type { BoardRef } from '../store/boards.ts';
import { loadBoard } from '../store/scan.ts';
import { settle } from '../store/writing/transaction.ts';
import { readLiveActivity } from './activity.ts';
import type { PageData } from './model.ts';
import { pageBoard } from './page-board.ts';

export async function settledBoard(ref: BoardRef): Promise<Board> {
  await settle(ref.checkout);
  return loadBoard(ref);
}

/** Gives a function that reads the page's data as it is now. `board` stays the same object until a record changes. */
export function followBoard(ref: BoardRef, linkPrefix: string | undefined): () => Promise<PageData> {
  const buildPage = memoize((board: Board) => pageBoard(board, linkPrefix));
  return async () => {
    const board = await settledBoard(ref);
    return { board: buildPage(board), activity: await readLiveActivity(board) };
  };
}
