import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '../common/digest.ts';
import { BoardError, UsageError } from '../common/errors.ts';
import { namesIn, readTrimmed, realPath, relativeInside, tryStat, unlessUnreadable } from './files/files.ts';
import { isPrivate, ROUTER_FILE, readDeparture } from './private-place.ts';

export const BOARDS_FOLDER = 'engineering-board';
export const ROUTERS = [`${BOARDS_FOLDER}/${ROUTER_FILE}`, `docs/boards/${ROUTER_FILE}`] as const;
export const SINGLE_BOARD = 'docs/board';
export const LOCAL_FOLDER = '.engineering-board';

export interface GitPlaces {
  /** This worktree's own git folder. */
  dir: string;
  /** The git folder that all worktrees of the clone share. */
  common: string;
  /** From the top of the worktree to the root: empty, or a path that ends in a slash. */
  prefix: string;
}

export interface Checkout {
  /** The real, absolute folder that paths in records are relative to. */
  root: string;
  /** Locks, claims, plans, journals and caches. All worktrees of a clone share it. */
  stateDir: string;
  git?: GitPlaces;
}

function* selfAndParents(folder: string): Generator<string> {
  for (let current = folder; ; current = dirname(current)) {
    yield current;
    // Stop at a demo's folder, so that the demo does not use the board of the repository around it.
    if (dirname(current) === current || basename(dirname(current)) === LOCAL_FOLDER) return;
  }
}

export function hasSharedBoard(folder: string): boolean {
  return [...ROUTERS, `${SINGLE_BOARD}/bugs`].some((path) => existsSync(join(folder, path)));
}

// Git's pointer files are read here because starting git would cost more than most whole calls.
function findGitFolders(top: string): Omit<GitPlaces, 'prefix'> | undefined {
  const marker = join(top, '.git');
  const stats = tryStat(marker);
  if (!stats) return undefined;
  const dir = stats.isDirectory() ? marker : resolve(top, readTrimmed(marker).replace(/^gitdir: */, ''));
  if (!existsSync(join(dir, 'HEAD'))) return undefined;
  return { dir, common: realPath(resolve(dir, readTrimmed(dir, 'commondir'))) };
}

/** The checkout that `folder` belongs to. A submodule with no board of its own uses that of the repository around it. */
export function openCheckout(folder: string): Checkout {
  const own = openOwnCheckout(folder);
  if (!own.git || hasBoard(own) || !isSubmodule(own.root)) return own;
  const outer = openCheckout(dirname(own.root));
  return hasBoard(outer) ? outer : own;
}

function hasBoard(checkout: Checkout): boolean {
  return hasSharedBoard(checkout.root) || isPrivate(checkout) || readDeparture(checkout) !== undefined;
}

function isSubmodule(top: string): boolean {
  const outer = [...selfAndParents(top)].slice(1).find((folder) => tryStat(join(folder, '.git')));
  const listed = outer && unlessUnreadable(() => readFileSync(join(outer, '.gitmodules'), 'utf8'));
  if (!outer || !listed) return false;
  return [...listed.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)].some(([, path]) => path === relativeInside(outer, top));
}

/** The nearest folder with a board, else the top of the git worktree that `folder` is in. */
export function openOwnCheckout(folder: string): Checkout {
  const start = realPath(resolve(folder.replace(/^~(?=$|[\\/])/, () => homedir())));
  if (!tryStat(start)?.isDirectory()) throw new UsageError(`root ${JSON.stringify(folder)} is not a folder.`);
  let boardRoot: string | undefined;
  for (const current of selfAndParents(start)) {
    if (!boardRoot && hasSharedBoard(current)) boardRoot = current;
    const folders = findGitFolders(current);
    if (!folders) continue;
    const root = boardRoot ?? current;
    const inner = relativeInside(current, root);
    const stateDir = join(folders.common, BOARDS_FOLDER, inner ? `nested-${sha256(inner, 12)}` : '');
    return { root, stateDir, git: { ...folders, prefix: inner ? `${inner}/` : '' } };
  }
  const root = boardRoot ?? start;
  return { root, stateDir: localFolder(root) };
}

function localFolder(root: string): string {
  const folder = join(root, LOCAL_FOLDER);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new BoardError(`${folder} is a symbolic link. Remove it: nothing is read or written through it.`);
  }
  return folder;
}

/** Makes a folder that git never shows. */
export function ensureIgnoredFolder(folder: string): string {
  const ignore = join(folder, '.gitignore');
  if (!lstatSync(ignore, { throwIfNoEntry: false })) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(ignore, '*\n');
  }
  return folder;
}

/**
 * The folder that has the checkout's LOCAL_FOLDER. With a private board that is outside the work tree, and it stays
 * there once the board is shared, so that running sessions keep their modes.
 */
export function localBase(checkout: Checkout): string {
  if (!checkout.git) return checkout.root;
  const outside = join(checkout.stateDir, 'local', checkoutKey(checkout));
  return isPrivate(checkout) || existsSync(outside) ? outside : checkout.root;
}

export function ensureLocalFolder(checkout: Checkout): string {
  return ensureIgnoredFolder(localFolder(localBase(checkout)));
}

/** A path in the state folder. Outside git a stranger may have supplied that folder, so a link out of it is refused. */
export function statePath(checkout: Checkout, ...parts: string[]): string {
  const path = join(checkout.stateDir, ...parts);
  if (!checkout.git && relativeInside(checkout.stateDir, realPath(path)) === undefined) {
    throw new BoardError(`${path} leads outside the repository. Delete ${checkout.stateDir}.`);
  }
  return path;
}

/** A path in the state folder whose parent exists, ready to be written. */
export function writableStatePath(checkout: Checkout, ...parts: string[]): string {
  const path = statePath(checkout, ...parts);
  if (!checkout.git) ensureLocalFolder(checkout);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** Tells this checkout's files in the shared state folder from its siblings'. */
export function checkoutKey(checkout: Checkout): string {
  return sha256(checkout.root, 12);
}

export function readBranch(checkout: Checkout): string | undefined {
  const head = checkout.git && readTrimmed(checkout.git.dir, 'HEAD');
  return head?.startsWith('ref: ') ? head.replace(/^ref: (?:refs\/heads\/)?/, '') : head?.slice(0, 12) || undefined;
}

/** The other worktrees of this clone that still exist. */
export function listSiblings(checkout: Checkout): Checkout[] {
  if (!checkout.git) return [];
  const { common, prefix } = checkout.git;
  const linked = namesIn(join(common, 'worktrees')).flatMap((name) => {
    const admin = join(common, 'worktrees', name);
    const marker = readTrimmed(admin, 'gitdir');
    return marker ? [dirname(resolve(admin, marker))] : [];
  });
  const siblingAt = (top: string): Checkout | undefined => {
    const root = realPath(resolve(top, prefix));
    const folders = root === checkout.root ? undefined : findGitFolders(top);
    return folders?.common === common ? { root, stateDir: checkout.stateDir, git: { ...folders, prefix } } : undefined;
  };
  const tops = [...(basename(common) === '.git' ? [dirname(common)] : []), ...linked];
  return tops.flatMap((top) => unlessUnreadable(() => siblingAt(top)) ?? []);
}
