import { readCache, saveCache } from '../../store/cache.ts';
import type { Checkout } from '../../store/checkout.ts';
import type { CommitStore } from './commit-store.ts';

/** How far the reading of a history has come. `commits` grows until every message is read. */
export interface Indexing {
  commits: number;
  diffs_read: number;
}

/** Held by the one process that reads a long history. */
export const INDEXING_LOCK = 'indexing';
export const PROGRESS = 'history-progress';

export function measureProgress({ corpus, unread }: CommitStore): Indexing {
  return { commits: corpus.size, diffs_read: corpus.size - unread.size };
}

export function saveProgress(checkout: Checkout, progress: Indexing): void {
  saveCache(checkout, PROGRESS, Buffer.from(JSON.stringify(progress)));
}

export function readProgress(checkout: Checkout): Indexing | undefined {
  return readCache(checkout, PROGRESS, (bytes): Indexing => JSON.parse(bytes.toString()));
}
