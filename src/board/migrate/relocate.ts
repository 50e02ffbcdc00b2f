import { BoardError } from '../../records/board-error.ts';
import { addRouterRow, EMPTY_ROUTER, parseRouter } from '../../records/router.ts';
import { listBoards } from '../../store/boards.ts';
import { BOARDS_FOLDER, type Checkout, ROUTERS } from '../../store/checkout.ts';
import { readInside } from '../../store/files.ts';
import type { Step } from './steps.ts';

/** Moves the boards under `docs/boards` and `docs/board`, and joins the two routers into one. */
export function planRelocation(checkout: Checkout): Step {
  const { boards, problems } = listBoards(checkout);
  const moves = boards
    .filter(({ path }) => /^docs\/(?:board$|boards\/)/.test(path))
    .map(({ path, project }) => ({ from: path, to: `${BOARDS_FOLDER}/${project}` }));
  if (moves.length === 0) return { moves, edits: [], untrack: [] };
  if (problems.length > 0) throw new BoardError(`Mend the router first. ${problems.join(' ')}`);
  const [current = null, old = null] = ROUTERS.map((path) => readInside(checkout.root, path));
  const moved = (path: string): string => moves.find(({ from }) => from === path)?.to ?? path;
  let router = ([current, old].filter(Boolean).join('\n') || EMPTY_ROUTER).replace(/^[ \t]*\|.*$/gm, (line) => {
    const [row] = parseRouter(line);
    if (!row || moved(row.path) === row.path) return line;
    return line
      .split('|')
      .map((cell, column) => (column === 2 ? ` ${moved(row.path)} ` : cell))
      .join('|');
  });
  for (const board of boards) {
    const path = moved(board.path);
    if (!parseRouter(router).some((row) => row.path === path)) router = addRouterRow(router, { ...board, path });
  }
  const edits: Step['edits'] = [{ path: ROUTERS[0], before: current, after: router }];
  if (old !== null) edits.push({ path: ROUTERS[1], before: old, after: null });
  return { moves, edits, untrack: [] };
}
