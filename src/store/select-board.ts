import { unique } from '../common/collections.ts';
import { BoardError, UsageError } from '../common/errors.ts';
import { isUnder, splitPath } from '../common/paths.ts';
import { normalizeId } from '../records/ids.ts';
import { listPrefixes } from '../records/router.ts';
import { type BoardRef, listBoards, unlistedBoard } from './boards.ts';
import { type Checkout, hasSharedBoard } from './checkout.ts';
import { isPrivate } from './private-place.ts';
import { loadBoard } from './scan.ts';

/** What a call gives that can tell which board it means. */
export interface BoardHint {
  project?: string;
  paths?: readonly string[];
  id?: string;
}

/** The named board, or all of them. */
export function boardsFor(checkout: Checkout, project: string | undefined): { boards: BoardRef[]; problems: string[] } {
  const { boards, problems } = listBoards(checkout);
  if (project === undefined) return { boards, problems };
  const named =
    boards.find((board) => board.project === project) ??
    (problems.length === 0 ? unlistedBoard(checkout, project) : undefined);
  if (named) return { boards: [named], problems };
  throw boards.length > 0
    ? new BoardError(
        `No project ${JSON.stringify(project)}. The projects are ${joinNames(boards)}. ${problems.join(' ')}`.trim(),
      )
    : noBoard(checkout, problems);
}

export function noBoard(checkout: Checkout, problems: readonly string[] = []): BoardError {
  const cause = problems.join(' ') || 'Create one with board_init, or run "engineering-board setup".';
  return new BoardError(`${checkout.root} has no board. ${cause}`);
}

/** For a clone with a private board whose repository has gained a shared one, as by a pull. */
export function warnOfUnusedBoard(checkout: Checkout): string[] {
  const warning =
    'The repository now has a shared board, which is not read while yours is private. "engineering-board setup --shared" adds your records to it.';
  return isPrivate(checkout) && hasSharedBoard(checkout.root) ? [warning] : [];
}

function joinNames(boards: readonly BoardRef[]): string {
  return boards.map(({ project }) => project).join(', ');
}

/** The board whose prefix matches the most of a path. Undefined when none does, or two tie. */
export function routePath(boards: readonly BoardRef[], path: string): BoardRef | undefined {
  const matchDepth = (board: BoardRef): number => {
    const matching = listPrefixes(board).filter((prefix) => isUnder(path, prefix));
    return Math.max(-1, ...matching.map((prefix) => splitPath(prefix).length));
  };
  const [best, next] = boards.map((board) => ({ board, depth: matchDepth(board) })).sort((a, b) => b.depth - a.depth);
  return best && best.depth > (next?.depth ?? -1) ? best.board : undefined;
}

export async function selectBoard(checkout: Checkout, { project, paths = [], id }: BoardHint): Promise<BoardRef> {
  const { boards, problems } = boardsFor(checkout, project);
  if (boards.length === 0) throw noBoard(checkout, problems);
  // Do not guess while a router row is broken: it may be the board that was meant.
  if (project === undefined && problems.length > 0) {
    throw new UsageError(`Pass project (${joinNames(boards)}), or mend the router. ${problems.join(' ')}`);
  }
  let candidates = boards;
  if (boards.length > 1 && id) {
    const loaded = await Promise.all(boards.map((ref) => loadBoard(ref)));
    candidates = boards.filter((_ref, index) => loaded[index]?.find(normalizeId(id)));
    if (candidates.length === 0)
      throw new BoardError(`No usable record ${JSON.stringify(id)} on the boards ${joinNames(boards)}.`);
  }
  if (candidates.length > 1) {
    const routed = unique(paths.flatMap((path) => routePath(boards, path) ?? []));
    candidates = candidates.filter((board) => routed.includes(board));
  }
  if (candidates[0] && candidates.length === 1) return candidates[0];
  throw new UsageError(`Pass project: this repository has the boards ${joinNames(boards)}.`);
}
