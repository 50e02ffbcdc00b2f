import { join } from 'node:path';
import { BoardError, orUnusable } from '../common/errors.ts';
import { isProjectName, parseRouter, type RouterRow } from '../records/router.ts';
import { BOARDS_FOLDER, type Checkout, ROUTERS, SINGLE_BOARD } from './checkout.ts';
import { readInside, resolveInside, tryStat } from './files/files.ts';

/** Where one project's board is. `path` is relative to the checkout's root. */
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

export function boardRef(checkout: Checkout, row: RouterRow): BoardRef {
  if (!isProjectName(row.project)) {
    throw new BoardError(
      `${JSON.stringify(row.project)} is not a project name: use letters, digits, ".", "_" and "-", starting with a letter or digit.`,
    );
  }
  return { ...row, checkout, dir: resolveInside(checkout.root, row.path) };
}

/** The boards of both routers, and the single board that needs none. The first to use a name keeps it. */
export function listBoards(checkout: Checkout): BoardList {
  const list: BoardList = { boards: [], problems: [] };
  const attempt = (where: string, read: () => void): void =>
    orUnusable(read, (cause) => list.problems.push(`${where}: ${cause}`));
  const add = (row: RouterRow): void => {
    const ref = boardRef(checkout, row);
    if (!list.boards.some((other) => other.project === ref.project || other.dir === ref.dir)) list.boards.push(ref);
  };
  for (const router of ROUTERS) {
    if (!tryStat(join(checkout.root, router))) continue;
    list.router ??= router;
    attempt(router, () => {
      for (const row of parseRouter(readInside(checkout.root, router) ?? '')) attempt(router, () => add(row));
    });
  }
  if (['bugs', 'BOARD.md'].some((name) => tryStat(join(checkout.root, SINGLE_BOARD, name)))) {
    attempt(SINGLE_BOARD, () => add({ project: 'project', path: SINGLE_BOARD, affectsPrefix: '' }));
  }
  return list;
}

/** A board in its usual folder that no router lists. */
export function unlistedBoard(checkout: Checkout, project: string): BoardRef | undefined {
  const ref = boardRef(checkout, { project, path: `${BOARDS_FOLDER}/${project}`, affectsPrefix: '' });
  return tryStat(ref.dir)?.isDirectory() ? ref : undefined;
}

/** A board-relative file as a repository path. */
export function repoPath(ref: BoardRef, file: string): string {
  return `${ref.path}/${file}`;
}

export function readBoardFile(ref: BoardRef, file: string, limit?: number): string | undefined {
  return readInside(ref.checkout.root, repoPath(ref, file), limit);
}

/** The real place of a board-relative file, checked to be inside the repository. */
export function boardFilePath(ref: BoardRef, file: string): string {
  return resolveInside(ref.checkout.root, repoPath(ref, file));
}
