import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { BoardError, orUnusable } from '../common/errors.ts';
import { leavesRepository } from '../common/paths.ts';
import { RECORD_FOLDERS } from '../records/kinds.ts';
import { addRouterRow, EMPTY_ROUTER, listPrefixes, type RouterRow } from '../records/router.ts';
import { type BoardRef, boardFilePath, boardRef, findLender, listBoards, repoPath } from '../store/boards.ts';
import { type Checkout, ROUTERS, SINGLE_BOARD } from '../store/checkout.ts';
import { readInside, realPath, resolveInside } from '../store/files/files.ts';
import { findLeftOut, refuseIfLeftOut } from '../store/git/sparse.ts';
import { ROUTER_FILE } from '../store/private-place.ts';
import type { WriteLock } from '../store/writing/lock.ts';
import { type FileChange, transact } from '../store/writing/transaction.ts';
import { IGNORE_FILE, ignoreText, listSafeToIgnore } from '../views/ignore.ts';
import { withAgentsBlock } from './agents-note.ts';

export interface InitRequest {
  project?: string;
  affects_prefix?: string;
  agents_md?: boolean;
}

export interface Initialised {
  ref: BoardRef;
  created: string[];
  existed: string[];
  warnings: string[];
}

/** Folder names that a board cannot have: the router's file name, and names that Windows cannot check out. */
const UNUSABLE_FOLDER = /^(?:board-router\.md|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*\.)$/i;

/** Uses the main worktree's folder name, so that all worktrees infer the same one. */
function inferProjectName({ root, git }: Checkout): string {
  const top = git && !git.prefix && basename(git.common) === '.git' ? dirname(git.common) : root;
  const name = basename(top)
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .slice(0, 60)
    .replace(/^[-_]+|-+$/g, '');
  return name && !UNUSABLE_FOLDER.test(name) ? name : 'main';
}

function normalizePrefix(prefix: string): string {
  const prefixes = listPrefixes({ affectsPrefix: prefix });
  if (/[|`]/.test(prefix) || prefixes.some(leavesRepository)) {
    throw new BoardError('affects_prefix must be a comma list of folders inside the repository, such as "api/, web/".');
  }
  return prefixes.map((folder) => folder || './').join(', ');
}

interface ChosenBoard {
  ref: BoardRef;
  router: string;
  /** For a board that the router does not list yet. */
  row?: RouterRow;
  warnings: string[];
}

function chooseBoard(checkout: Checkout, request: InitRequest, base: string | undefined): ChosenBoard {
  const { router = ROUTERS[0], boards, problems } = listBoards(checkout);
  if (problems.length > 0) throw new BoardError(`Mend the router first. ${problems.join(' ')}`);
  const project = request.project ?? boards[0]?.project ?? inferProjectName(checkout);
  const listed = boards.find((board) => board.project.toLowerCase() === project.toLowerCase());
  if (!listed && UNUSABLE_FOLDER.test(project))
    throw new BoardError(`${JSON.stringify(project)} cannot be a board's folder on every system. Choose another name.`);
  const asked = request.affects_prefix && normalizePrefix(request.affects_prefix);
  if (listed) {
    const isKept = asked && asked !== normalizePrefix(listed.affectsPrefix);
    const warning = `${project} keeps its prefix "${listed.affectsPrefix}". Edit ${router} to change it.`;
    return { ref: listed, router, warnings: isKept ? [warning] : [] };
  }
  const isWholeRepository = boards.length === 0 && project.toLowerCase() === inferProjectName(checkout);
  const affectsPrefix = asked ?? (isWholeRepository ? './' : `${project}/`);
  const row = { project, path: `${base ? '.' : posix.dirname(router)}/${project}`, affectsPrefix };
  return { ref: boardRef(checkout, row, base), row, router, warnings: [] };
}

/** Makes what is missing of a board and overwrites nothing. `base` is the folder of private boards, for one of those. */
export async function initBoard(lock: WriteLock, request: InitRequest, base?: string): Promise<Initialised> {
  const { checkout } = lock;
  const lender = findLender(checkout);
  if (!base && !lender) await refuseIfLeftOut(checkout, [...ROUTERS, SINGLE_BOARD]);
  const { ref, row, router, warnings } = chooseBoard(checkout, request, base);
  const outcome: Initialised = { ref, created: [], existed: [], warnings };
  if (lender) {
    const borrowing = `This worktree uses the boards in ${lender.root} until it has their commit.`;
    if (row) throw new BoardError(`${borrowing} Add ${row.project} there.`);
    return { ...outcome, warnings: [...warnings, borrowing] };
  }

  if (!base) await refuseIfLeftOut(checkout, [ref.path]);
  const folder = base ? realPath(base) : checkout.root;
  const changes: FileChange[] = [];
  const ensure = (path: string, wanted: (text: string | undefined) => string): void => {
    const before = readInside(folder, path);
    const text = wanted(before);
    if (text !== before) changes.push({ path: resolveInside(folder, path), text });
    (text === before ? outcome.existed : outcome.created).push(base ? join(folder, path) : path);
  };
  if (row) ensure(base ? ROUTER_FILE : router, (text) => addRouterRow(text ?? EMPTY_ROUTER, row));
  if (base) {
    if (request.agents_md) warnings.push('AGENTS.md was left alone, since the board is private.');
  } else {
    ensure(repoPath(ref, IGNORE_FILE), (text) => ignoreText(text, row ? undefined : listSafeToIgnore(ref)));
    if (await findLeftOut(checkout, ['AGENTS.md'])) {
      warnings.push('AGENTS.md is outside this sparse checkout. It was left alone.');
    } else if (request.agents_md ?? true) {
      orUnusable(
        () => ensure('AGENTS.md', withAgentsBlock),
        (reason) => warnings.push(`${reason} It was left alone.`),
      );
    }
  }
  transact(lock, changes);
  for (const name of RECORD_FOLDERS) {
    const path = boardFilePath(ref, name);
    (existsSync(path) ? outcome.existed : outcome.created).push(repoPath(ref, `${name}/`));
    mkdirSync(path, { recursive: true });
  }
  return outcome;
}
