import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { BoardError, codeOf, explainSystemError } from '../records/board-error.ts';
import { unique } from '../records/collections.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from './checkout.ts';
import { readState, realPath, relativeInside, statOf } from './files.ts';
import { withLock } from './lock.ts';

/** A file's whole new text, or null to delete it. The path is real and absolute. */
export interface FileChange {
  path: string;
  text: string | null;
}

/** What is left to do once every new text is on disk: a rename, or with no `staged` a deletion. */
interface Step {
  path: string;
  staged?: string;
  /** The target's size and time when the step was planned, to tell whether someone edited it after a crash. */
  before: string;
}

const pendingName = (checkout: Checkout): string => `pending-${checkoutKey(checkout)}.json`;

function versionOf(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.size}@${stats.mtimeMs}` : '';
}

/**
 * Makes all the changes or none, durably. The caller holds the lock.
 * Every text is first written beside its target, so a full disk fails before anything has changed. The list of
 * renames is then saved, and from that moment the next call finishes the job if this process dies.
 */
export function commit(checkout: Checkout, changes: readonly FileChange[]): void {
  const steps: Step[] = [];
  let pending: string | undefined;
  try {
    for (const { path, text } of changes) {
      // Under the lock a fixed name is safe, and the next write replaces what a crash left behind.
      const staged = text === null ? undefined : join(dirname(path), `.staged-${steps.length}.tmp`);
      steps.push({ path, staged, before: versionOf(path) });
      if (staged && text !== null) writeSynced(staged, text, statOf(path)?.mode);
      else if (fs.existsSync(path)) fs.accessSync(dirname(path), fs.constants.W_OK);
    }
    if (steps.length > 1) {
      syncFolders(steps);
      pending = writableStatePath(checkout, pendingName(checkout));
      writeSynced(`${pending}.tmp`, JSON.stringify(steps));
      renameFile(`${pending}.tmp`, pending);
      syncFolders([{ path: pending }]);
    }
  } catch (error) {
    for (const { staged } of steps) if (staged && fs.existsSync(staged)) fs.rmSync(staged, { force: true });
    throw new BoardError(`Nothing was changed: cannot write ${steps.at(-1)?.path} (${explainSystemError(error)}).`);
  }
  finish(steps, pending);
}

function writeSynced(path: string, text: string, mode?: number): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(path, { force: true });
  const descriptor = fs.openSync(path, 'wx', mode);
  try {
    fs.writeFileSync(descriptor, text);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Windows refuses to replace a file while an editor or a virus scanner has it open, usually for a moment. */
function renameFile(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (process.platform !== 'win32' || attempt === 40) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
  }
}

function syncFolders(steps: readonly { path: string }[]): void {
  if (process.platform === 'win32') return;
  for (const folder of unique(steps.map(({ path }) => dirname(path))).filter(fs.existsSync)) {
    const descriptor = fs.openSync(folder, 'r');
    try {
      fs.fsyncSync(descriptor);
    } catch (error) {
      // Some network and shared file systems cannot sync a folder.
      if (!['EINVAL', 'ENOTSUP'].includes(codeOf(error) ?? '')) throw error;
    } finally {
      fs.closeSync(descriptor);
    }
  }
}

function finish(steps: readonly Step[], pending: string | undefined): void {
  for (const { path, staged } of steps) {
    if (staged) renameFile(staged, path);
    else fs.rmSync(path, { force: true });
  }
  syncFolders(steps);
  if (pending) fs.rmSync(pending, { force: true });
}

/** Completes the commit of a process that died. A file that someone has edited since is left as it is. */
function completePending(checkout: Checkout): void {
  const pending = statePath(checkout, pendingName(checkout));
  if (!fs.existsSync(pending)) return;
  const isOurs = (path: string): boolean =>
    [checkout.root, checkout.stateDir].some((folder) => relativeInside(folder, realPath(path)) !== undefined);
  const remaining = (readState<Step[]>(pending) ?? []).filter(
    ({ path, staged, before }) =>
      isOurs(path) && versionOf(path) === before && (!staged || (isOurs(staged) && fs.existsSync(staged))),
  );
  finish(remaining, pending);
}

/** Holds the lock for `work`, which sees no half-made commit. */
export function exclusively<Result>(checkout: Checkout, work: () => Result | Promise<Result>): Promise<Result> {
  return withLock(checkout, () => {
    completePending(checkout);
    return work();
  });
}

/** Lets a reader see whole commits only. Where it may not write, it reads the files as they are. */
export async function settle(checkout: Checkout): Promise<void> {
  if (!fs.existsSync(statePath(checkout, pendingName(checkout)))) return;
  await exclusively(checkout, () => undefined).catch(() => undefined);
}
