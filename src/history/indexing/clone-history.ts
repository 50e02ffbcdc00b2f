import { recentlyUsed } from '../../common/collections.ts';
import { BoardError, getMessage } from '../../common/errors.ts';
import { removeCache } from '../../store/cache.ts';
import type { Checkout } from '../../store/checkout.ts';
import { grewFrom, type Head } from '../../store/git/head.ts';
import { isServing } from '../../store/serving.ts';
import { HistoryIndex, type Position } from '../history-index.ts';
import type { CommitStore } from './commit-store.ts';
import { type Indexing, measureProgress } from './progress.ts';
import {
  type Difference,
  loadDifference,
  loadSnapshot,
  readDifference,
  SNAPSHOTS,
  saveIndexLater,
} from './saved-index.ts';

interface Failure {
  cause: string;
  time: number;
}

interface WorktreeState {
  index?: HistoryIndex;
  failure?: Failure & { mark: string };
  /** What it saved last, which serves for traces until the index is loaded. */
  saved?: { mark: string; difference?: Difference };
  growth?: { marks: string; hasOnlyGrown: boolean };
}

const MOST_CLONES_IN_MEMORY = 4;
const MOST_WORKTREES_IN_MEMORY = 32;
const RETRY_AFTER_MS = 5000;
/** A build fails when its worktree is removed, and another worktree can then go on with it. */
const BUILD_AGAIN_AFTER_MS = 60_000;

const isRecent = (failure: Failure | undefined, ms = RETRY_AFTER_MS): boolean => Date.now() - (failure?.time ?? 0) < ms;
const noteFailure = (error: unknown): Failure => ({ cause: getMessage(error), time: Date.now() });

/** What this process holds of one clone's history, and the work that it does on it in the background. */
export class CloneHistory {
  /** The reading of a worktree's new commits. One runs at a time. */
  update: Promise<void> | undefined;
  reading: { store: CommitStore; work: Promise<void>; started: number } | undefined;
  /** The wait for the whole of a long history. */
  completion: Promise<void> | undefined;
  onProgress: ((progress: Indexing) => void) | undefined;
  /** An index on the store that is in use, from which a worktree without one starts. */
  #base: HistoryIndex | undefined;
  /** The snapshot that was last given up for a fresh start. */
  #outdated: string | undefined;
  #progress: Indexing | undefined;
  #diffFailure: Failure | undefined;
  #wholeFailure: Failure | undefined;
  readonly #worktrees = recentlyUsed<WorktreeState>(MOST_WORKTREES_IN_MEMORY);

  /** The worktree's index as it is, if HEAD has all its commits. */
  peek(checkout: Checkout, head: Head): HistoryIndex | undefined {
    const state = this.#load(checkout);
    return isWithin(checkout, state, state.index, head) ? state.index : undefined;
  }

  /** The same, or the part of it that can be had without loading it. */
  peekTraces(checkout: Checkout, head: Head): HistoryIndex | Difference | undefined {
    if (this.#base) return this.peek(checkout, head);
    const state = this.#getState(checkout);
    if (state.saved?.mark !== head.mark || !state.saved.difference)
      state.saved = { mark: head.mark, difference: readDifference(checkout) };
    return isWithin(checkout, state, state.saved.difference, head) ? state.saved.difference : undefined;
  }

  /** Starts whatever work the index still needs. */
  catchUp(checkout: Checkout, head: Head): void {
    if (this.update) return;
    const state = this.#load(checkout);
    const hasJustFailed = state.failure?.mark === head.mark && isRecent(state.failure);
    if (state.index?.mark === head.mark || hasJustFailed) this.#fill(checkout);
    else this.update = this.#update(checkout, state, head);
  }

  explainFailure(checkout: Checkout, head: Head): string | undefined {
    const { failure } = this.#getState(checkout);
    return failure?.mark === head.mark ? failure.cause : undefined;
  }

  describeProgress(store: CommitStore): { indexing?: Indexing; warning?: string } {
    const own = measureProgress(store);
    if (store.origin.extent === 'latest') {
      const cause = this.#wholeFailure?.cause;
      if (cause) return { warning: `Only the latest ${own.commits} commits of git history are recalled: ${cause}.` };
      const { commits, diffs_read } = this.#progress ?? own;
      return {
        indexing: { commits: Math.max(commits, own.commits), diffs_read: Math.max(diffs_read, own.diffs_read) },
      };
    }
    if (store.unread.size === 0) return {};
    const cause = this.#diffFailure?.cause;
    return cause ? { warning: `Git history lacks some changed lines: ${cause}.` } : { indexing: own };
  }

  #getState({ root }: Checkout): WorktreeState {
    return this.#worktrees(root, () => ({}));
  }

  /** Puts the worktree on the store that is in use. */
  #load(checkout: Checkout): WorktreeState {
    const state = this.#getState(checkout);
    if (!this.update) this.#base ??= loadSnapshot(checkout, 'whole') ?? loadSnapshot(checkout, 'latest');
    const base = this.#base;
    if (!base || state.index?.store === base.store) return state;
    const own = loadDifference(checkout, base.store);
    Object.assign(state, { index: own ?? new HistoryIndex(base.store, base), saved: undefined });
    // Hooks read the difference alone, so a lost one is written again even if HEAD never moves.
    if (!own) this.#save(checkout);
    return state;
  }

  #save(checkout: Checkout): void {
    const { index } = this.#getState(checkout);
    if (index?.head) saveIndexLater(checkout, index);
  }

  async #update(checkout: Checkout, state: WorktreeState, head: Head): Promise<void> {
    try {
      const { createIndex, isLongHistory, moveIndex, resolveHead } = await import('./update-index.ts');
      const onProgress = (commits: number): void => this.onProgress?.({ commits, diffs_read: 0 });
      const target = { ...(await resolveHead(checkout, head)), onProgress };
      const move = (known: HistoryIndex | undefined) => known && moveIndex(checkout, known, target);
      let index = await move(state.index);
      // Another process may have made the fresh start already.
      const saved = state.index && !index ? loadSnapshot(checkout, 'whole') : undefined;
      index ??= await move(saved);
      if (!index) {
        this.#outdated = saved?.store.snapshot?.id;
        if (saved) removeCache(checkout, SNAPSHOTS.whole);
        index = await createIndex(checkout, target, (await isLongHistory(checkout, target)) ? 'latest' : 'whole');
      }
      this.#base = index;
      Object.assign(state, { index, failure: undefined, saved: undefined });
      this.#save(checkout);
    } catch (error) {
      state.failure = { ...noteFailure(error), mark: head.mark };
    } finally {
      this.update = undefined;
    }
    this.#fill(checkout);
  }

  /** Starts to get the diffs and the older commits that the store lacks. */
  #fill(checkout: Checkout): void {
    const store = this.#base?.store;
    // The latest commits are a stopgap, whose diffs only a server lives long enough to use.
    const wantsDiffs = store?.unread.size && (store.origin.extent === 'whole' || isServing());
    if (wantsDiffs && this.reading?.store !== store && !isRecent(this.#diffFailure))
      this.reading = { store, work: this.#readDiffs(checkout, store), started: Date.now() };
    if (store?.origin.extent === 'latest' && !isRecent(this.#wholeFailure, BUILD_AGAIN_AFTER_MS))
      this.completion ??= this.#complete(checkout);
  }

  async #readDiffs(checkout: Checkout, store: CommitStore): Promise<void> {
    try {
      this.#diffFailure = undefined;
      const { readDiffs } = await import('../diffs/read-diffs.ts');
      for await (const _ of readDiffs(checkout, store)) {
        if (this.#base?.store !== store) return;
        if (store.origin.extent === 'whole') this.onProgress?.(measureProgress(store));
        // A process that ends before the last diff keeps those that it has read.
        this.#save(checkout);
      }
      if (this.#base?.store === store) this.#save(checkout);
    } catch (error) {
      this.#diffFailure = noteFailure(error);
    } finally {
      if (this.reading?.store === store) this.reading = undefined;
    }
  }

  async #complete(checkout: Checkout): Promise<void> {
    try {
      this.#wholeFailure = undefined;
      const { awaitWholeIndex } = await import('./await-whole.ts');
      const whole = await awaitWholeIndex(checkout, (progress) => {
        this.#progress = progress;
        this.onProgress?.(progress);
      });
      if (whole.store.snapshot?.id === this.#outdated) throw new BoardError('its old index cannot be deleted');
      while (this.update) await this.update;
      this.#base = whole;
    } catch (error) {
      this.#wholeFailure = noteFailure(error);
    } finally {
      this.completion = undefined;
    }
  }
}

/** Whether HEAD is known to have every commit that a worktree had at some position. */
function isWithin({ git }: Checkout, state: WorktreeState, known: Position | undefined, head: Head): boolean {
  if (!git || !known) return false;
  if (known.mark === head.mark) return true;
  const marks = `${known.mark}>${head.mark}`;
  if (state.growth?.marks !== marks) state.growth = { marks, hasOnlyGrown: grewFrom(git, known.head, head.hash) };
  return state.growth.hasOnlyGrown;
}

const clones = recentlyUsed<CloneHistory>(MOST_CLONES_IN_MEMORY);

export function getCloneHistory({ stateDir }: Checkout): CloneHistory {
  return clones(stateDir, () => new CloneHistory());
}
