import { setTimeout as delay } from 'node:timers/promises';
import { recentlyUsed } from '../common/collections.ts';
import { getMessage } from '../common/errors.ts';
import { plural } from '../common/text.ts';
import type { Checkout, GitPlaces } from '../store/checkout.ts';
import { grewFrom, type Head, readHead } from '../store/git/head.ts';
import { keepAlive } from '../store/git/run.ts';
import { isServing } from '../store/serving.ts';
import { Aftermath } from './aftermath.ts';
import { MOST_COMMITS } from './git-log.ts';
import type { Gaps, HistoryIndex } from './history-index.ts';
import { loadIndex, type Position, readDifference, saveIndexLater } from './saved-index.ts';

export interface History {
  index?: HistoryIndex;
  /** Why it is absent or incomplete. */
  warnings: string[];
  /** Present until every diff is read. Messages are searched meanwhile. */
  indexing?: Indexing;
}

export interface Indexing {
  commits: number;
  diffs_read: number;
}

export interface HistoryOptions {
  /** Without it, the answer is what is indexed already, and any update goes on in the background. */
  wait: boolean;
  /** For a caller that can do without diffs, which take far longer to read than messages. */
  messagesOnly?: boolean;
  onProgress?: (commits: number) => void;
  onDiffs?: (progress: Indexing) => void;
}

interface State {
  index?: HistoryIndex;
  update?: Promise<void>;
  /** The reading of diffs, during which the index is in use. */
  reading?: { index: HistoryIndex; work: Promise<void>; started: number };
  diffFailure?: { cause: string; time: number };
  failure?: { mark: string; cause: string; time: number };
  /** The saved position, which `loadAftermath` uses until the whole index is loaded. */
  saved?: { mark: string; position?: Position };
  aftermath?: { mark: string; value: Aftermath };
  growth?: { marks: string; hasOnlyGrown: boolean };
}

const MOST_CHECKOUTS_IN_MEMORY = 8;
const RETRY_AFTER_MS = 5000;
const SERVER_PATIENCE_MS = 1500;
const MOST_DIFFS_AWAITED = 2000;
const states = recentlyUsed<State>(MOST_CHECKOUTS_IN_MEMORY);

function getState({ root }: Checkout): State {
  return states(root, () => ({}));
}

/** Whether HEAD is known to have every commit of an index. */
function isWithin(state: State, git: GitPlaces, known: Pick<Position, 'head' | 'mark'>, head: Head): boolean {
  if (known.mark === head.mark) return true;
  const marks = `${known.mark}>${head.mark}`;
  if (state.growth?.marks !== marks) state.growth = { marks, hasOnlyGrown: grewFrom(git, known.head, head.hash) };
  return state.growth.hasOnlyGrown;
}

async function update(checkout: Checkout, state: State, head: Head, options: HistoryOptions): Promise<void> {
  try {
    const { updateIndex } = await import('./update-index.ts');
    const index = await updateIndex(checkout, state.index, head, {
      onChange: () => {
        state.index = undefined;
      },
      onProgress: (commits) => options.onProgress?.(commits),
    });
    Object.assign(state, { index, failure: undefined, saved: undefined });
    if (index.head) saveIndexLater(checkout, index, () => state.index === index);
    startReadingDiffs(checkout, state, options);
  } catch (error) {
    state.failure = { mark: head.mark, cause: getMessage(error), time: Date.now() };
  } finally {
    state.update = undefined;
  }
}

function measureProgress({ rows, unread }: HistoryIndex): Indexing {
  return { commits: rows.size, diffs_read: rows.size - unread.size };
}

async function completeIndex(checkout: Checkout, state: State, index: HistoryIndex, { onDiffs }: HistoryOptions) {
  const isInUse = (): boolean => state.index === index;
  try {
    const { readDiffs } = await import('./diffs/read-diffs.ts');
    await readDiffs(checkout, index, {
      isInUse,
      onProgress: () => onDiffs?.(measureProgress(index)),
      save: () => saveIndexLater(checkout, index, isInUse),
    });
  } catch (error) {
    state.diffFailure = { cause: getMessage(error), time: Date.now() };
  } finally {
    if (state.reading?.index === index) state.reading = undefined;
  }
}

function startReadingDiffs(checkout: Checkout, state: State, options: HistoryOptions): void {
  const { index, reading, diffFailure } = state;
  if (!index || index.unread.size === 0 || reading?.index === index) return;
  if (diffFailure && Date.now() - diffFailure.time < RETRY_AFTER_MS) return;
  state.diffFailure = undefined;
  state.reading = { index, work: completeIndex(checkout, state, index, options), started: Date.now() };
}

/** A server lives on after a call, so a call waits only briefly. Any other process waits for the whole index. */
async function waitForDiffs({ index, work, started }: NonNullable<State['reading']>): Promise<void> {
  if (!isServing()) return keepAlive(work);
  const patience = started + SERVER_PATIENCE_MS - Date.now();
  if (patience > 0 && index.unread.size <= MOST_DIFFS_AWAITED)
    await keepAlive(Promise.race([work, delay(patience, undefined, { ref: false })]));
}

function describeGaps({ lacksCommits, commitsWithoutFiles, lacksLineCounts, lacksDiffs }: Gaps): string[] {
  const missing = [
    lacksCommits && 'an unreadable commit and those behind it',
    commitsWithoutFiles > 0 && `the files of ${plural(commitsWithoutFiles, 'commit')}`,
    lacksLineCounts && 'the line counts that show rewrites',
    lacksDiffs && 'the changed lines of some commits',
  ].filter(Boolean);
  const cause = 'Git cannot read some objects: this clone is partial, or damaged ("git fsck" tells)';
  return missing.length > 0 ? [`Git history is incomplete. Missing: ${missing.join('; ')}. ${cause}.`] : [];
}

function describeLimits({ shallow, rows }: HistoryIndex): string[] {
  if (shallow) return ['This clone is shallow, so older commits are not recalled. "git fetch --unshallow" gets them.'];
  return rows.size >= MOST_COMMITS ? [`Only the latest ${MOST_COMMITS} commits are recalled.`] : [];
}

/** The commits of a checkout's HEAD. It never fails, and starts git only when HEAD has moved. */
export async function loadHistory(checkout: Checkout, options: HistoryOptions): Promise<History> {
  const { git } = checkout;
  if (!git) return { warnings: ['Git history is absent: this folder is not in a git repository.'] };
  const state = getState(checkout);
  while (options.wait && state.update) await keepAlive(state.update);
  const head = readHead(git);
  if (!state.update) {
    state.index ??= loadIndex(checkout, (loaded) => state.index === loaded);
    const hasJustFailed = state.failure?.mark === head.mark && Date.now() - state.failure.time < RETRY_AFTER_MS;
    if (state.index?.mark !== head.mark && !hasJustFailed) {
      state.update = update(checkout, state, head, options);
      if (options.wait) await keepAlive(state.update);
    } else startReadingDiffs(checkout, state, options);
  }
  if (options.wait && !options.messagesOnly && state.reading) await waitForDiffs(state.reading);
  // Another call may have seen HEAD move meanwhile.
  if (options.wait && state.update) return loadHistory(checkout, options);
  const index = state.index && isWithin(state, git, state.index, head) ? state.index : undefined;
  const cause = index?.mark !== head.mark && state.failure?.mark === head.mark && state.failure.cause;
  if (cause) return { index, warnings: [`Git history is ${index ? 'behind' : 'absent'}: ${cause}.`] };
  if (!index) return { index, warnings: [] };
  const warnings = [...(index.gaps ? describeGaps(index.gaps) : []), ...describeLimits(index)];
  if (index.unread.size === 0) return { index, warnings };
  if (!state.diffFailure) return { index, warnings, indexing: measureProgress(index) };
  return { index, warnings: [...warnings, `Git history lacks some changed lines: ${state.diffFailure.cause}.`] };
}

/** The index as it is, if HEAD has all its commits. It starts no git. */
export function peekHistory(checkout: Checkout): HistoryIndex | undefined {
  const { git } = checkout;
  if (!git) return undefined;
  const state = getState(checkout);
  if (!state.update) state.index ??= loadIndex(checkout, (loaded) => state.index === loaded);
  return state.index && isWithin(state, git, state.index, readHead(git)) ? state.index : undefined;
}

/** Renames, deletions and reverts as last indexed. It starts no git, and does not load the whole index. */
export function loadAftermath(checkout: Checkout): Aftermath {
  const { git, root } = checkout;
  if (!git) return Aftermath.NONE;
  const state = getState(checkout);
  const head = readHead(git);
  if (!state.index && (state.saved?.mark !== head.mark || !state.saved.position)) {
    state.saved = { mark: head.mark, position: readDifference(checkout) };
  }
  const known = state.index ?? state.saved?.position;
  if (!known || !isWithin(state, git, known, head)) return Aftermath.NONE;
  if (state.aftermath?.mark !== known.mark) {
    state.aftermath = { mark: known.mark, value: new Aftermath(root, known.traces.values()) };
  }
  return state.aftermath.value;
}
