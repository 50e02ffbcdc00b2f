import { existsSync } from 'node:fs';
import { memoize } from '../../common/collections.ts';
import type { Board } from '../../store/board.ts';
import { type BoardRef, listBoards } from '../../store/boards.ts';
import { readBranch } from '../../store/checkout.ts';
import { pageBoard, settledBoard } from '../board/page-board.ts';
import type { PageData } from '../model.ts';
import { readLiveActivity } from './activity.ts';
import { followHistory } from './follow-history.ts';
import { followPrivateNotes } from './private-notes.ts';

/** Reads the page's data as it is now. A large part stays the same object until it changes. */
export type ReadPage = (reader: { isOwner: boolean }) => Promise<PageData>;

const findListed = ({ checkout, project }: BoardRef): BoardRef | undefined =>
  listBoards(checkout).boards.find((listed) => listed.project === project);

function explainAbsence({ checkout, project }: BoardRef): string {
  const branch = readBranch(checkout);
  return `${checkout.root} has no board named ${project} now${branch ? `, with ${branch} checked out` : ''}.`;
}

export function followBoard(first: BoardRef, build: string, linkPrefix: string | undefined): ReadPage {
  const buildPage = memoize((board: Board) => pageBoard(board, linkPrefix));
  const [readHistory, readNotes] = [followHistory(first.checkout), followPrivateNotes()];
  const wasListed = findListed(first) !== undefined;
  return async ({ isOwner }) => {
    // A switch of branch leaves the folder behind when it holds ignored files, so the router decides.
    const ref = findListed(first) ?? (!wasListed && existsSync(first.dir) ? first : undefined);
    const board = await settledBoard(ref ?? first);
    const { history, reading } = await readHistory();
    return {
      board: buildPage(board),
      history,
      server: { build, reading, gone: ref ? undefined : explainAbsence(first) },
      activity: await readLiveActivity(board),
      notes: isOwner ? await readNotes(board) : undefined,
    };
  };
}
