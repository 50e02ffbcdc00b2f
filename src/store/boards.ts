import { isAbsolute, join, sep } from 'node:path';
import { BoardError, orUnusable } from '../common/errors.ts';
import { isProjectName, parseRouter, type RouterRow } from '../records/router.ts';
import { BOARDS_FOLDER, type Checkout, hasSharedBoard, listSiblings, ROUTERS, SINGLE_BOARD } from './checkout.ts';
import { readInside, realPath, resolveInside, tryStat, unlessUnreadable } from './files/files.ts';
import { isPrivate, privateFolder, ROUTER_FILE, readDeparture } from './private-place.ts';

/**
 * Where one project's board is. `path` is relative to the checkout's root. For a board that is not among the checkout's
 * files it is absolute, so that it can be opened from any worktree.
 */
export interface BoardRef extends RouterRow {
  checkout: Checkout;
  /** The real, absolute folder. */
  dir: string;
}

interface BoardList {
  router?: string;
  boards: BoardRef[];
  /** Router rows that cannot be used, each with its cause. */
  problems: string[];
}

/** Whether git can track the board here. If not, it has no history, and every branch sees the same records. */
export const isInWorkTree = (ref: BoardRef): boolean => !isAbsolute(ref.path);

/** The row's path is relative to `base`, which is given for a board that is not in the work tree. */
export function boardRef(checkout: Checkout, row: RouterRow, base?: string): BoardRef {
  if (!isProjectName(row.project)) {
    throw new BoardError(
      `${JSON.stringify(row.project)} is not a project name: use letters, digits, ".", "_" and "-", starting with a letter or digit.`,
    );
  }
  const dir = resolveInside(base ? realPath(base) : checkout.root, row.path);
  return { ...row, path: base ? dir.replaceAll(sep, '/') : row.path, checkout, dir };
}

/** The boards of these routers, and the single board that needs none. The first to use a name keeps it. */
function readRouters(checkout: Checkout, routers: readonly string[], base?: string): BoardList {
  const folder = base ? realPath(base) : checkout.root;
  const list: BoardList = { boards: [], problems: [] };
  const attempt = (where: string, read: () => void): void =>
    orUnusable(read, (cause) => list.problems.push(`${where}: ${cause}`));
  const add = (row: RouterRow): void => {
    const ref = boardRef(checkout, row, base);
    if (!list.boards.some((other) => other.project === ref.project || other.dir === ref.dir)) list.boards.push(ref);
  };
  for (const router of routers) {
    if (!tryStat(join(folder, router))) continue;
    const shown = base ? join(folder, router) : router;
    list.router ??= shown;
    attempt(shown, () => {
      for (const row of parseRouter(readInside(folder, router) ?? '')) attempt(shown, () => add(row));
    });
  }
  if (['bugs', 'BOARD.md'].some((name) => tryStat(join(folder, SINGLE_BOARD, name)))) {
    attempt(SINGLE_BOARD, () => add({ project: 'project', path: SINGLE_BOARD, affectsPrefix: '' }));
  }
  return list;
}

/** The boards among the checkout's own files, even while private ones are used instead. */
export const listSharedBoards = (checkout: Checkout): BoardList => readRouters(checkout, ROUTERS);

/** The worktree that the private boards were moved to. It lends them to each worktree that lacks their commit. */
export function findLender(checkout: Checkout): Checkout | undefined {
  const departure = hasSharedBoard(checkout.root) || isPrivate(checkout) ? undefined : readDeparture(checkout);
  return departure && listSiblings(checkout).find(({ root }) => root === departure.root && hasSharedBoard(root));
}

/** The boards that the checkout uses: the clone's private ones, else its own, else those that it borrows. */
export function listBoards(checkout: Checkout): BoardList {
  if (isPrivate(checkout)) return readRouters(checkout, [ROUTER_FILE], privateFolder(checkout));
  const own = listSharedBoards(checkout);
  const lender = own.router || own.boards.length > 0 ? undefined : findLender(checkout);
  return (lender && unlessUnreadable(() => readRouters(checkout, ROUTERS, lender.root))) ?? own;
}

/** A board in its usual folder that no router lists. */
export function unlistedBoard(checkout: Checkout, project: string): BoardRef | undefined {
  const base = isPrivate(checkout) ? privateFolder(checkout) : undefined;
  const path = base ? project : `${BOARDS_FOLDER}/${project}`;
  const ref = boardRef(checkout, { project, path, affectsPrefix: '' }, base);
  return tryStat(ref.dir)?.isDirectory() ? ref : undefined;
}

/** Call it under the lock: a private board may have moved into the repository while the caller waited. */
export function hasMoved(ref: BoardRef): boolean {
  if (isInWorkTree(ref)) return false;
  const { boards } = listBoards(ref.checkout);
  return !boards.some(({ dir }) => dir === ref.dir) && unlistedBoard(ref.checkout, ref.project)?.dir !== ref.dir;
}

/** The other worktrees' copies of a board. */
export function listOtherCopies(ref: BoardRef): BoardRef[] {
  const siblings = isInWorkTree(ref) ? listSiblings(ref.checkout) : [];
  return siblings.map((checkout) => ({ ...ref, checkout, dir: join(checkout.root, ref.path) }));
}

/** A board-relative file as results show it. */
export function repoPath(ref: BoardRef, file: string): string {
  return `${ref.path}/${file}`;
}

/** A board's file, as a folder that it may not leave and a path from there. */
function confine(ref: BoardRef, file: string): [folder: string, path: string] {
  return isInWorkTree(ref) ? [ref.checkout.root, repoPath(ref, file)] : [ref.dir, file];
}

export function readBoardFile(ref: BoardRef, file: string, limit?: number): string | undefined {
  return readInside(...confine(ref, file), limit);
}

/** The real place of a board-relative file, checked to be inside the repository. */
export function boardFilePath(ref: BoardRef, file: string): string {
  return resolveInside(...confine(ref, file));
}
