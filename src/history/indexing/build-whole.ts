import { removeCache, saveCache } from '../../store/cache.ts';
import type { Checkout, GitPlaces } from '../../store/checkout.ts';
import { readHead } from '../../store/git/head.ts';
import { keepAlive } from '../../store/git/run.ts';
import { unlessLocked } from '../../store/writing/lock.ts';
import { readDiffs } from '../diffs/read-diffs.ts';
import type { HistoryIndex } from '../history-index.ts';
import { INDEXING_LOCK, type Indexing, measureProgress, PROGRESS, saveProgress } from './progress.ts';
import { encodeSnapshot, loadSnapshot, SNAPSHOTS } from './saved-index.ts';
import { createIndex, needsFreshStart, resolveHead } from './update-index.ts';

const PROGRESS_EVERY_MS = 500;
/** A build that is killed loses at most this much work. */
const SAVE_EVERY_MS = 10_000;

/** Gives a function that calls `act` at most once in `ms`, and not before that long has passed. */
function throttle<Value>(ms: number, act: (value: Value) => void): (value: Value) => void {
  let last = performance.now();
  return (value) => {
    if (performance.now() - last < ms) return;
    act(value);
    last = performance.now();
  };
}

async function build(checkout: Checkout, git: GitPlaces, onProgress?: (now: Indexing) => void): Promise<void> {
  // Another build may have ended since this one was asked for.
  if (loadSnapshot(checkout, 'whole')) return;
  const head = await resolveHead(checkout, readHead(git));
  const report = throttle(PROGRESS_EVERY_MS, (progress: Indexing) => {
    saveProgress(checkout, progress);
    onProgress?.(progress);
  });
  const save = (index: HistoryIndex): void => saveCache(checkout, SNAPSHOTS.unfinished, encodeSnapshot(index));
  const saveAtTimes = throttle(SAVE_EVERY_MS, save);
  let index = loadSnapshot(checkout, 'unfinished');
  if (!index || needsFreshStart(index.store, head)) {
    const target = { ...head, onProgress: (commits: number) => report({ commits, diffs_read: 0 }) };
    index = await createIndex(checkout, target, 'whole');
  }
  for await (const _ of readDiffs(checkout, index.store)) {
    report(measureProgress(index.store));
    saveAtTimes(index);
  }
  saveCache(checkout, SNAPSHOTS.whole, encodeSnapshot(index));
  for (const name of [SNAPSHOTS.unfinished, SNAPSHOTS.latest, PROGRESS]) removeCache(checkout, name);
}

/** Reads and saves the whole history, unless another process is doing so. */
export async function buildWholeIndex(checkout: Checkout, onProgress?: (now: Indexing) => void): Promise<void> {
  const { git } = checkout;
  if (git) await keepAlive(unlessLocked(checkout, INDEXING_LOCK, () => build(checkout, git, onProgress)));
}
