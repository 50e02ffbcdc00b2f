import { cpSync, existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { BoardError } from '../../common/errors.ts';
import { splitLines } from '../../common/text.ts';
import { addRouterRow, EMPTY_ROUTER, listPrefixes } from '../../records/router.ts';
import { type BoardRef, boardRef, listBoards, listSharedBoards } from '../../store/boards.ts';
import { type Checkout, ROUTERS, SINGLE_BOARD } from '../../store/checkout.ts';
import { namesIn, readInside, realPath, resolveInside } from '../../store/files/files.ts';
import { refuseIfLeftOut } from '../../store/git/sparse.ts';
import { privateFolder, ROUTER_FILE } from '../../store/private-place.ts';
import { reloadBoard } from '../../store/scan.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { type FileChange, transact } from '../../store/writing/transaction.ts';
import { withLines } from '../migrate/runtime-files.ts';
import { carryOtherFiles, carryRecords } from './carry-files.ts';
import { carryState } from './carry-state.ts';
import { planDeparture, setAside } from './kept-copy.ts';

export interface MoveReport {
  records: number;
  renumbered: { project: string; from: string; to: string }[];
  /** What to commit. */
  paths: string[];
  /** The folder that keeps the private boards as they were. */
  copy: string;
}

/** Boards are named after their clone's folder, so one for the same source folders is the same project too. */
function findCounterpart(own: BoardRef, mine: readonly BoardRef[], shared: readonly BoardRef[]): BoardRef | undefined {
  const isNamedAs = (one: BoardRef) => (other: BoardRef) => one.project.toLowerCase() === other.project.toLowerCase();
  const getScope = (ref: BoardRef): string => listPrefixes(ref).sort().join();
  const hasItsScope = (other: BoardRef): boolean => getScope(other) === getScope(own);
  const unmatched = shared.filter((other) => !mine.some(isNamedAs(other)));
  return shared.find(isNamedAs(own)) ?? (mine.find(hasItsScope) === own ? unmatched.find(hasItsScope) : undefined);
}

/** The router with what people wrote around the private one's table. */
function withOwnProse(router: string, folder: string): string {
  const usual = splitLines(EMPTY_ROUTER);
  const lines = splitLines(readInside(folder, ROUTER_FILE) ?? '');
  return withLines(
    router,
    lines.filter((line) => !usual.includes(line) && !line.trim().startsWith('|')),
    2,
  );
}

/** Copies what lies in the private folder beside its listed boards, and gives the new paths. */
function copyStrays(checkout: Checkout, folder: string, target: string, warnings: Set<string>): string[] {
  const boards = listBoards(checkout).boards.map(({ dir }) => dir);
  const strays = namesIn(folder).filter(
    (name) => !name.startsWith(ROUTER_FILE) && !name.startsWith('.') && !boards.includes(join(folder, name)),
  );
  return strays.flatMap((name) => {
    const path = resolveInside(checkout.root, `${target}/${name}`);
    if (existsSync(path)) {
      warnings.add(`${target}/${name} exists, so the private one stays in the copy.`);
      return [];
    }
    cpSync(join(folder, name), path, { recursive: true, verbatimSymlinks: true });
    return `${target}/${name}`;
  });
}

/** Moves every private board into this worktree, in one transaction. One that the repository has too is added to that. */
export async function moveIntoRepository(lock: WriteLock, warnings: Set<string>): Promise<MoveReport> {
  const { checkout } = lock;
  const [mine, shared] = [listBoards(checkout), listSharedBoards(checkout)];
  const problems = [...mine.problems, ...shared.problems];
  if (problems.length > 0) throw new BoardError(`Mend the router first. ${problems.join(' ')}`);
  const { router = ROUTERS[0] } = shared;
  await refuseIfLeftOut(checkout, [...ROUTERS, SINGLE_BOARD, ...shared.boards.map(({ path }) => path)]);

  const folder = realPath(privateFolder(checkout) ?? '');
  const departure = planDeparture(checkout, privateFolder(checkout) ?? '');
  const report: MoveReport = { records: 0, renumbered: [], paths: [], copy: departure.copy };
  const [files, state]: [FileChange[], FileChange[]] = [[], []];
  const routerBefore = readInside(checkout.root, router);
  let routerText = routerBefore;
  for (const own of mine.boards) {
    const row = { ...own, path: `${posix.dirname(router)}/${own.project}` };
    const counterpart = findCounterpart(own, mine.boards, shared.boards);
    if (!counterpart) routerText = addRouterRow(routerText ?? EMPTY_ROUTER, row);
    const target = counterpart ?? boardRef(checkout, row);
    const [from, to] = [await reloadBoard(own), await reloadBoard(target)];
    const { changes, newIds, newFiles } = await carryRecords(lock, from, to, warnings);
    const others = carryOtherFiles(from, to, newIds);
    files.push(...changes, ...others.changes);
    state.push(...carryState({ from, to, newIds, newFiles: new Map([...newFiles, ...others.newFiles]) }, warnings));
    report.records += from.records.length;
    report.renumbered.push(...[...newIds].map(([old, id]) => ({ project: target.project, from: old, to: id })));
    report.paths.push(`${target.path}/`);
  }
  routerText &&= withOwnProse(routerText, folder);
  report.paths.push(...copyStrays(checkout, folder, posix.dirname(router), warnings));
  if (routerText !== undefined && routerText !== routerBefore) {
    files.push({ path: resolveInside(checkout.root, router), text: routerText });
    report.paths.unshift(router);
  }
  // In this order, a move that is stopped midway leaves the private boards whole and in use.
  transact(lock, [...files, ...state, ...departure.changes]);
  setAside(lock);
  return report;
}
