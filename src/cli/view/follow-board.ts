import { memoize } from '../../records/collections.ts';
import type { Board } from '../../store/board.ts';
import type { BoardRef } from '../../store/boards.ts';
import { settle } from '../../store/commit.ts';
import { loadBoard } from '../../store/scan.ts';
import { activityOf } from '../../views/page/activity.ts';
import type { PageData } from '../../views/page/model.ts';
import { pageBoard } from '../../views/page/page-board.ts';

export async function settledBoard(ref: BoardRef): Promise<Board> {
  await settle(ref.checkout);
  return loadBoard(ref);
}

/** Gives a function that reads the page's data as it is now. `board` stays the same object until a record changes. */
export function followBoard(ref: BoardRef, linkPrefix: string | undefined): () => Promise<PageData> {
  const pageOf = memoize((board: Board) => pageBoard(board, linkPrefix));
  return async () => {
    const board = await settledBoard(ref);
    return { board: pageOf(board), activity: await activityOf(board) };
  };
}
