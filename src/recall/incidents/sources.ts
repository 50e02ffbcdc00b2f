import { memoize } from '../../common/collections.ts';
import { type Indexing, loadHistory } from '../../history/history.ts';
import { entriesListing, hypothesesCiting } from '../../history/listed-commits.ts';
import { linkFixCommitsIfAble } from '../../inbox/fixes/carrying-commits.ts';
import { indexFixes, listPromotedIds } from '../../inbox/unreviewed.ts';
import type { Searchable } from '../../search/record-index.ts';
import type { Board } from '../../store/board.ts';
import { commitSource } from './commits.ts';
import { findingSource, fixSource } from './inbox.ts';
import type { IncidentSource } from './incidents.ts';
import { recordSource } from './records.ts';
import { unmergedSource } from './unmerged.ts';

interface SourceOptions {
  /** Records that the caller already has, which are left out. */
  known?: readonly Searchable[];
  /** Whether to wait for the history index to be updated. Hooks do not. */
  wait: boolean;
  /** Commits that are newer than this are left out. */
  before?: number;
}

/** A source that knows which board each of its documents is shown for. */
export type BoardSource = IncidentSource & { findBoard: (key: string) => Board };

/** The board that a fix was promoted to, or else the first. */
export function findBoardOfFix(boards: readonly Board[], id: string): Board {
  return boards.find((board) => listPromotedIds(board).has(id)) ?? (boards[0] as Board);
}

function findBoardOfCommit(boards: readonly Board[], hash: string): Board {
  const names = (board: Board): boolean =>
    entriesListing(board)(hash).length + hypothesesCiting(board)(hash).length > 0;
  return boards.find(names) ?? (boards[0] as Board);
}

/** Fixes and commits belong to the clone, so they are ranked once, and described for the board that knows them. */
function share(first: Board, open: (board: Board) => IncidentSource, findBoard: BoardSource['findBoard']): BoardSource {
  const openOnce = memoize(open);
  return { ...openOnce(first), findBoard, describe: (key) => openOnce(findBoard(key)).describe(key) };
}

/** Every place that the incidents of one checkout's boards come from, and why any is absent. */
export async function incidentSources(
  boards: readonly Board[],
  options: SourceOptions,
): Promise<{ sources: BoardSource[]; warnings: string[]; indexing?: Indexing }> {
  const [first] = boards;
  if (!first) return { sources: [], warnings: [] };
  const { checkout } = first.ref;
  await linkFixCommitsIfAble(checkout);
  const waiting = new Map<Board, (IncidentSource | undefined)[]>();
  for (const board of boards) waiting.set(board, [await findingSource(board), await unmergedSource(board)]);
  // Last, because the index can change whenever this function waits.
  const { index, warnings, indexing } = await loadHistory(checkout, options);
  const own = [...waiting].flatMap(([board, others]) =>
    [recordSource(board, (record) => !options.known?.includes(record)), ...others].flatMap((source) =>
      source ? { ...source, findBoard: () => board } : [],
    ),
  );
  const { notes } = indexFixes(checkout);
  const fixes = share(
    first,
    (board) => fixSource(board, index),
    (key) => findBoardOfFix(boards, notes.get(key)?.id ?? ''),
  );
  const commits =
    index &&
    share(
      first,
      (board) => commitSource(board, index, options),
      (hash) => findBoardOfCommit(boards, hash),
    );
  return { sources: [...own, fixes, ...(commits ? [commits] : [])], warnings, indexing };
}
