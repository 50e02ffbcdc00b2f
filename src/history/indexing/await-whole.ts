import { setTimeout as delay } from 'node:timers/promises';
import { BoardError } from '../../common/errors.ts';
import { startInBackground } from '../../store/background.ts';
import type { Checkout } from '../../store/checkout.ts';
import { isLocked } from '../../store/writing/lock.ts';
import type { HistoryIndex } from '../history-index.ts';
import { INDEXING_LOCK, type Indexing, readProgress } from './progress.ts';
import { loadSnapshot } from './saved-index.ts';

const LOOK_EVERY_MS = 100;
/** A build goes on from its last save, so one that was killed is worth starting again. */
const MOST_STARTS = 3;

/**
 * The whole of a long history. A process of its own reads it, so that no hook waits behind that work, and a server
 * does not keep the memory that it takes. Waiting for it does not keep this process alive.
 */
export async function awaitWholeIndex(checkout: Checkout, onProgress: (now: Indexing) => void): Promise<HistoryIndex> {
  for (let starts = 0; ; starts++) {
    while (isLocked(checkout, INDEXING_LOCK)) await look(checkout, onProgress);
    const index = loadSnapshot(checkout, 'whole');
    if (index) return index;
    if (starts === MOST_STARTS) throw new BoardError('reading it failed. "engineering-board index" says why');
    const build = startInBackground(checkout, 'index');
    while (build.isRunning()) await look(checkout, onProgress);
  }
}

async function look(checkout: Checkout, onProgress: (now: Indexing) => void): Promise<void> {
  await delay(LOOK_EVERY_MS, undefined, { ref: false });
  const progress = readProgress(checkout);
  if (progress) onProgress(progress);
}
