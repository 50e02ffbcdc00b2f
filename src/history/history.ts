import { setTimeout as delay } from 'node:timers/promises';
import { memoize } from '../common/collections.ts';
import { plural } from '../common/text.ts';
import type { Checkout } from '../store/checkout.ts';
import { readHead } from '../store/git/head.ts';
import { keepAlive } from '../store/git/run.ts';
import { isServing } from '../store/serving.ts';
import { Aftermath } from './aftermath.ts';
import { MOST_COMMITS } from './git-log.ts';
import type { HistoryIndex } from './history-index.ts';
import { type CloneHistory, getCloneHistory } from './indexing/clone-history.ts';
import type { Indexing } from './indexing/progress.ts';

export type { Indexing };

export interface History {
  index?: HistoryIndex;
  /** Why it is absent or incomplete. */
  warnings: string[];
  /** Present until every commit and diff is read. What is in is searched meanwhile. */
  indexing?: Indexing;
}

export interface HistoryOptions {
  /** Without it, the answer is what is indexed already, and any update goes on in the background. */
  wait: boolean;
  /** For a caller that can do without diffs, which take far longer to read than messages. */
  messagesOnly?: boolean;
  /** Waits for all of a long history too, and not only for its latest commits. */
  whole?: boolean;
  onProgress?: (progress: Indexing) => void;
}

const SERVER_PATIENCE_MS = 1500;
/** The latest commits of a long history are a stopgap, so their diffs are worth less waiting. */
const PATIENCE_FOR_LATEST_MS = 200;

/** A server lives on after a call, so a call waits only briefly. Any other process waits for every diff. */
async function waitForDiffs({ store, work, started }: NonNullable<CloneHistory['reading']>): Promise<void> {
  if (!isServing()) return keepAlive(work);
  const patience = store.origin.extent === 'latest' ? PATIENCE_FOR_LATEST_MS : SERVER_PATIENCE_MS;
  const left = started + patience - Date.now();
  if (left > 0) await keepAlive(Promise.race([work, delay(left, undefined, { ref: false })]));
}

function describeGaps({ store: { gaps }, traces }: HistoryIndex): string[] {
  if (!gaps) return [];
  const withoutFiles = [...traces.values()].filter(({ lacksFiles }) => lacksFiles).length;
  const missing = [
    gaps.lacksCommits && 'an unreadable commit and those behind it',
    withoutFiles > 0 && `the files of ${plural(withoutFiles, 'commit')}`,
    gaps.lacksLineCounts && 'the line counts that show rewrites',
    gaps.lacksDiffs && 'the changed lines of some commits',
  ].filter(Boolean);
  const cause = 'Git cannot read some objects: this clone is partial, or damaged ("git fsck" tells)';
  return missing.length > 0 ? [`Git history is incomplete. Missing: ${missing.join('; ')}. ${cause}.`] : [];
}

function describeLimits({ store: { origin } }: HistoryIndex): string[] {
  if (origin.shallow)
    return ['This clone is shallow, so older commits are not recalled. "git fetch --unshallow" gets them.'];
  return origin.size >= MOST_COMMITS ? [`Only the latest ${MOST_COMMITS} commits are recalled.`] : [];
}

/** The commits of a checkout's HEAD. It never fails, and starts git only when HEAD has moved. */
export async function loadHistory(checkout: Checkout, options: HistoryOptions): Promise<History> {
  const { git } = checkout;
  if (!git) return { warnings: ['Git history is absent: this folder is not in a git repository.'] };
  const clone = getCloneHistory(checkout);
  clone.onProgress = options.onProgress;
  let head = readHead(git);
  for (;;) {
    clone.catchUp(checkout, head);
    const work = clone.update ?? (options.whole ? clone.completion : undefined);
    if (!options.wait) break;
    if (work) await keepAlive(work);
    else if (clone.reading && options.whole) await keepAlive(clone.reading.work);
    else {
      if (clone.reading && !options.messagesOnly) await waitForDiffs(clone.reading);
      // Another call may have seen HEAD move meanwhile.
      if (!clone.update) break;
    }
    head = readHead(git);
  }
  const index = clone.peek(checkout, head);
  const cause = index?.mark !== head.mark && clone.explainFailure(checkout, head);
  if (cause) return { index, warnings: [`Git history is ${index ? 'behind' : 'absent'}: ${cause}.`] };
  if (!index) return { index, warnings: [] };
  const { indexing, warning } = clone.describeProgress(index.store);
  return {
    index,
    warnings: [...describeGaps(index), ...describeLimits(index), ...(warning ? [warning] : [])],
    indexing,
  };
}

/** The index as it is, if HEAD has all its commits. It starts no git. */
export function peekHistory(checkout: Checkout): HistoryIndex | undefined {
  return checkout.git && getCloneHistory(checkout).peek(checkout, readHead(checkout.git));
}

const getAftermaths = memoize((_known: object): { value?: Aftermath } => ({}));

/** Renames, deletions and reverts as last indexed. It starts no git, and does not load the whole index. */
export function loadAftermath(checkout: Checkout): Aftermath {
  const known = checkout.git && getCloneHistory(checkout).peekTraces(checkout, readHead(checkout.git));
  if (!known) return Aftermath.NONE;
  const kept = getAftermaths(known);
  kept.value ??= new Aftermath(checkout.root, known.traces.values());
  return kept.value;
}
