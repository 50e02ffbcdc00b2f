import { existsSync, mkdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BoardError, getErrorCode } from '../../common/errors.ts';
import { type Checkout, statePath, writableStatePath } from '../checkout.ts';
import { deleteFile, isInUse, namesIn, removeIfEmpty, tryStat, unlessUnreadable } from '../files/files.ts';
import { checkLiveness, markProcess } from '../liveness.ts';

const WAIT_MS = 60_000;
/**
 * A holder whose process cannot be checked, as in another container, counts as dead after this long with no heartbeat.
 */
const SILENT_MS = 45_000;
/** The longest wait between attempts. Faster polling would slow the holder down. */
const LONGEST_PAUSE_MS = 80;

let queue: Promise<unknown> = Promise.resolve();
let ownName = '';

/** Proof that this process holds the clone's write lock. Only `withLock` makes one. */
class WriteLock {
  readonly checkout: Checkout;
  readonly #ownerFile: string;

  constructor(checkout: Checkout, ownerFile: string) {
    this.checkout = checkout;
    this.#ownerFile = ownerFile;
  }

  /** Throws if another process took the lock while this one slept, as in a closed laptop. */
  requireHeld(): void {
    if (!existsSync(this.#ownerFile))
      throw new BoardError('another process took the lock during a long pause; try again');
  }
}

export type { WriteLock };

/**
 * Runs `work` while no other process, in any worktree of the clone, is writing. It must not be nested. The lock is a
 * folder with one file, named after its owner. The folder is prepared elsewhere and renamed into place, so it never
 * exists without an owner. Breaking a dead owner's lock deletes that file by name, so it cannot break the lock of a
 * newer holder.
 */
export function withLock<Result>(
  checkout: Checkout,
  work: (lock: WriteLock) => Result | Promise<Result>,
): Promise<Result> {
  const turn = queue.then(async () => {
    const lock = writableStatePath(checkout, 'locks', 'held');
    if (!(await acquire(lock, WAIT_MS))) {
      const holder = namesIn(lock)[0]?.split('_')[1];
      throw new BoardError(`lock_contended: process ${holder} has been writing for a minute. Try again.`);
    }
    return hold(lock, (ownerFile) => work(new WriteLock(checkout, ownerFile)));
  });
  queue = turn.catch(() => undefined);
  return turn;
}

/** Runs a job that one process of the clone is enough for, unless another is running it. */
export async function unlessLocked(checkout: Checkout, job: string, work: () => Promise<void>): Promise<void> {
  const lock = writableStatePath(checkout, 'locks', job);
  if (await acquire(lock, 0)) await hold(lock, work);
}

export function isLocked(checkout: Checkout, job: string): boolean {
  const lock = statePath(checkout, 'locks', job);
  return namesIn(lock).some((holder) => !hasEnded(lock, holder));
}

async function hold<Result>(lock: string, work: (ownerFile: string) => Result | Promise<Result>): Promise<Result> {
  const ownerFile = join(lock, ownName);
  const heartbeat = setInterval(() => touch(ownerFile), SILENT_MS / 10).unref();
  try {
    return await work(ownerFile);
  } finally {
    clearInterval(heartbeat);
    remove(lock, ownName);
  }
}

/** Failure is ignored: someone has deleted the state folder, and the write that follows will say so. */
function touch(path: string): void {
  unlessUnreadable(() => utimesSync(path, new Date(), new Date()));
}

async function acquire(lock: string, waitMs: number): Promise<boolean> {
  if (!ownName) {
    const { machine, pid, started } = markProcess(process.pid);
    ownName = `${machine}_${pid}_${started}_${Math.random().toString(36).slice(2)}`;
    removeAbandonedAttempts(dirname(lock));
  }
  const prepared = join(dirname(lock), ownName);
  mkdirSync(prepared, { recursive: true });
  writeFileSync(join(prepared, ownName), '');
  const deadline = performance.now() + waitMs;
  for (let pause = 2; !tryRename(prepared, lock); pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const [holder] = namesIn(lock);
    const isFree = !holder || hasEnded(lock, holder);
    if (isFree) remove(lock, holder);
    // A lock that was just freed is always worth one more attempt.
    if (performance.now() > deadline + (isFree ? LONGEST_PAUSE_MS : 0)) {
      remove(prepared, ownName);
      return false;
    }
    await sleep(pause * Math.random());
    touch(join(prepared, ownName));
  }
  return true;
}

function tryRename(prepared: string, lock: string): boolean {
  try {
    renameSync(prepared, lock);
    return true;
  } catch (error) {
    if (getErrorCode(error) === 'ENOTEMPTY' || getErrorCode(error) === 'EEXIST' || isInUse(error)) return false;
    throw error;
  }
}

function hasEnded(folder: string, owner: string): boolean {
  const [machine = '', pid, started = ''] = owner.split('_');
  const liveness = checkLiveness({ machine, pid: Number(pid), started });
  if (liveness === 'ended') return true;
  if (liveness === 'alive' && started) return false;
  return Date.now() - (tryStat(join(folder, owner))?.mtimeMs ?? Date.now()) > SILENT_MS;
}

function remove(folder: string, owner: string | undefined): void {
  if (owner) deleteFile(join(folder, owner));
  // It is not empty if another process has taken the lock already.
  removeIfEmpty(folder);
}

function removeAbandonedAttempts(locks: string): void {
  for (const name of namesIn(locks)) {
    if (name.includes('_') && hasEnded(join(locks, name), name)) remove(join(locks, name), name);
  }
}
