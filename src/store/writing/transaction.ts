import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { unique } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import { BoardError, explainSystemError, getErrorCode } from '../../common/errors.ts';
import { type Checkout, checkoutKey, listSiblings, statePath, writableStatePath } from '../checkout.ts';
import {
  deleteFile,
  namesIn,
  realPath,
  relativeInside,
  renameFile,
  stagedPath,
  tryStat,
  unless,
  unlessMissing,
  unlessUnreadable,
} from '../files/files.ts';
import { arrayOf, isText, objectWith, optional, readState } from '../files/state-files.ts';
import { privateFolder } from '../private-place.ts';
import { type WriteLock, withLock } from './lock.ts';

/** A file's whole new text, or null to delete it. The path is real and absolute. */
export interface FileChange {
  path: string;
  text: string | null;
}

/** What is left to do once every new text is on disk: a rename, or with no `staged` a deletion. */
interface StagedChange {
  path: string;
  staged?: string;
  /** The target's digest when the change was staged, to tell whether someone edited it after a crash. */
  before: string;
}

const STAGED_CHANGES = arrayOf(objectWith({ path: isText, staged: optional(isText), before: isText }));

const pendingName = (checkout: Checkout): string => `pending-${checkoutKey(checkout)}.json`;
/** A change to a private board belongs to no worktree: each one reads that board, and any may be removed. */
const PRIVATE_PENDING = 'pending-private.json';

function isIn(folder: string | undefined, path: string): boolean {
  return folder !== undefined && relativeInside(realPath(folder), path) !== undefined;
}

function choosePendingName(checkout: Checkout, changes: readonly FileChange[]): string {
  const ofBoards = changes.filter(({ path }) => relativeInside(checkout.stateDir, path) === undefined);
  const isAllPrivate = ofBoards.length > 0 && ofBoards.every(({ path }) => isIn(privateFolder(checkout), path));
  return isAllPrivate ? PRIVATE_PENDING : pendingName(checkout);
}

function digestFile(path: string): string {
  return unlessMissing(() => sha256(fs.readFileSync(path), 16)) ?? '';
}

/**
 * Makes all the changes or none, durably and in order.
 * Every text is first written beside its target, so a full disk fails before anything has changed. The list of
 * renames is then saved, and from that moment the next call finishes the job if this process dies.
 */
export function transact(lock: WriteLock, wanted: readonly FileChange[]): void {
  const { checkout } = lock;
  const changes: StagedChange[] = [];
  const pending = wanted.length > 1 ? writableStatePath(checkout, choosePendingName(checkout, wanted)) : undefined;
  try {
    for (const { path, text } of wanted) {
      // Under the lock a fixed name is safe, and the next write replaces what a crash left behind.
      const staged = text === null ? undefined : stagedPath(path, `${checkoutKey(checkout)}-${changes.length}`);
      const change = { path, staged, before: '' };
      changes.push(change);
      if (pending) change.before = digestFile(path);
      if (staged && text !== null) writeNew(staged, text, tryStat(path)?.mode);
      else if (fs.existsSync(path)) fs.accessSync(dirname(path), fs.constants.W_OK);
    }
    // Synced once all are written, so that the file system can flush them together.
    for (const { staged } of changes) if (staged) sync(staged);
    lock.requireHeld();
    if (pending) {
      syncFolders(changes);
      writeNew(`${pending}.tmp`, JSON.stringify(changes));
      sync(`${pending}.tmp`);
      renameFile(`${pending}.tmp`, pending);
      syncFolders([{ path: pending }]);
    } else putInPlace(changes);
  } catch (error) {
    discard(changes, pending);
    throw new BoardError(`Nothing was changed: cannot write ${changes.at(-1)?.path} (${explainSystemError(error)}).`);
  }
  if (pending) finish(changes, pending);
  else syncFolders(changes);
}

function sync(path: string): void {
  const descriptor = fs.openSync(path, process.platform === 'win32' ? 'r+' : 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function writeNew(path: string, text: string, mode?: number): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  deleteFile(path);
  const descriptor = fs.openSync(path, 'wx', mode);
  try {
    // Restore the permission bits that the umask removed.
    if (mode !== undefined && fs.fstatSync(descriptor).mode !== mode)
      unlessUnreadable(() => fs.fchmodSync(descriptor, mode));
    fs.writeFileSync(descriptor, text);
  } finally {
    fs.closeSync(descriptor);
  }
}

function syncFolders(changes: readonly { path: string }[]): void {
  if (process.platform === 'win32') return;
  // Some network and shared file systems cannot sync a folder.
  const isUnsupported = (error: unknown): boolean => ['EINVAL', 'ENOTSUP'].includes(getErrorCode(error) ?? '');
  const folders = unique(changes.map(({ path }) => dirname(path))).filter(fs.existsSync);
  for (const folder of folders) unless(isUnsupported, () => sync(folder));
}

function putInPlace(changes: readonly StagedChange[]): void {
  for (const { path, staged } of changes) {
    if (staged) renameFile(staged, path);
    else deleteFile(path);
  }
}

function finish(changes: readonly StagedChange[], pending: string): void {
  try {
    putInPlace(changes);
    syncFolders(changes);
    deleteFile(pending);
  } catch (error) {
    throw new BoardError(
      `A change to several files is saved but not yet in place (${explainSystemError(error)}). Mend that, and the next call completes it.`,
    );
  }
}

/** Deletes the pending list first: if it outlived a staged file, recovery would take that change as done. */
function discard(changes: readonly StagedChange[], pending: string | undefined): void {
  for (const path of [pending, ...changes.map(({ staged }) => staged)]) {
    if (path && fs.existsSync(path)) deleteFile(path);
  }
}

function checkProgress({ path, staged, before }: StagedChange): 'done' | 'waiting' | 'overtaken' {
  const now = digestFile(path);
  if (!staged && now === '') return 'done';
  if (!staged || fs.existsSync(staged)) return now === before ? 'waiting' : 'overtaken';
  return now === '' && before === '' ? 'overtaken' : 'done';
}

/**
 * Completes the transaction of a process that died, but never overwrites a file that someone has edited since. If there
 * is such a file, a transaction that had not begun is dropped. One that had begun stops at that file, because later
 * changes delete or mark what earlier ones save.
 */
function completePending(checkout: Checkout, name = pendingName(checkout)): void {
  const pending = statePath(checkout, name);
  if (!fs.existsSync(pending)) return;
  const worktrees = [checkout, ...listSiblings(checkout)].map(({ root }) => root);
  const isOurs = (path: string): boolean =>
    [...worktrees, checkout.stateDir, privateFolder(checkout)].some((folder) => isIn(folder, realPath(path)));
  const changes = (readState<StagedChange[]>(pending, STAGED_CHANGES) ?? []).filter(
    ({ path, staged }) => isOurs(path) && isOurs(staged ?? path),
  );
  const states = changes.map(checkProgress);
  const overtaken = states.indexOf('overtaken');
  const hadBegun = states[0] === 'done';
  let end = changes.length;
  if (overtaken >= 0) end = hadBegun ? overtaken : 0;
  finish(
    changes.filter((_change, at) => at < end && states[at] === 'waiting'),
    pending,
  );
  discard(changes.slice(end), undefined);
}

/** Also completes other worktrees' transactions, since they may change claims and findings, which all worktrees share. */
function completeAllPending(checkout: Checkout): void {
  if (!namesIn(checkout.stateDir).some((name) => /^pending-.*\.json$/.test(name))) return;
  completePending(checkout, PRIVATE_PENDING);
  completePending(checkout);
  for (const sibling of listSiblings(checkout)) {
    try {
      completePending(sibling);
    } catch {
      // A sandbox may keep us out of that worktree, whose own next call completes it.
    }
  }
}

/** Holds the lock for `work`, which sees no half-made transaction. */
export function exclusively<Result>(
  checkout: Checkout,
  work: (lock: WriteLock) => Result | Promise<Result>,
): Promise<Result> {
  return withLock(checkout, (lock) => {
    completeAllPending(checkout);
    return work(lock);
  });
}

/**
 * Completes an interrupted transaction before a read. If that fails, as in a sandbox, the files are read as they are.
 */
export async function settle(checkout: Checkout): Promise<void> {
  if (![pendingName(checkout), PRIVATE_PENDING].some((name) => fs.existsSync(statePath(checkout, name)))) return;
  await exclusively(checkout, () => undefined).catch(() => undefined);
}
