import { DAY_MS } from '../../common/dates.ts';
import { listBoards } from '../../store/boards.ts';
import { BOARDS_FOLDER, type Checkout, LOCAL_FOLDER, ROUTERS } from '../../store/checkout.ts';
import { type Head, isPartialClone } from '../../store/git/head.ts';
import { GitError, streamGit } from '../../store/git/run.ts';
import { type LoggedCommit, type LogRange, lineCountLog, readLog } from '../git-log.ts';
import { HistoryIndex } from '../history-index.ts';
import { cleanMessages } from '../message.ts';
import { CommitStore, type StoreOrigin } from './commit-store.ts';
import { readCommits } from './salvage.ts';

/** A head whose commit is known, unless its branch has none. */
export interface Target extends Head {
  onProgress?: (commits: number) => void;
}

const WRITTEN_BY_SETUP = ['AGENTS.md', '.gitattributes'];
/** Reading this many takes a few seconds. Of a longer history, the latest commits come first. */
const MOST_READ_AT_ONCE = 3000;
const LATEST_COMMITS = 1000;
/** Commits that were rebased away stay in a store, so one that has grown by this and by half is made anew. */
const MOST_GROWTH = 5000;

async function readGitWords(checkout: Checkout, args: string[]): Promise<string[]> {
  let text = '';
  for await (const chunk of streamGit(checkout, args)) text += chunk;
  return text.split(/\s+/).filter(Boolean);
}

async function collectAll<Item>(batches: AsyncIterable<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const batch of batches) items.push(batch);
  return items;
}

function ignoreGitError(error: unknown): undefined {
  if (error instanceof GitError) return undefined;
  throw error;
}

/** Keeps a commit's changes to the project, and drops a commit that changed only the board or other folders. */
function projectChanges(checkout: Checkout, { shallow }: Head): (commit: LoggedCommit) => LoggedCommit[] {
  const own = [BOARDS_FOLDER, LOCAL_FOLDER, ...ROUTERS, ...listBoards(checkout).boards.map(({ path }) => path)];
  const folders = own.map((path) => path.replace(/\/?$/, '/'));
  const boundary = new Set(shallow.split('\n'));
  return (commit) => {
    if (commit.lacksFiles) return [commit];
    // Where a shallow clone ends, git shows every file as new.
    if (boundary.has(commit.hash)) return [{ ...commit, changes: [] }];
    const changes = commit.changes.filter(({ path }) => !folders.some((folder) => `${path}/`.startsWith(folder)));
    const touchesBoard = changes.length < commit.changes.length;
    // In a project that is a subfolder, git lists no files for a commit that changed only other folders.
    const isElsewhere = touchesBoard
      ? changes.every(({ path }) => WRITTEN_BY_SETUP.includes(path))
      : changes.length === 0 && checkout.git?.prefix;
    return isElsewhere ? [] : [{ ...commit, changes }];
  };
}

/** Where refs are not kept in plain files, only git knows HEAD's commit. */
export async function resolveHead(checkout: Checkout, head: Head): Promise<Head> {
  const hash = head.hash ?? (await readGitWords(checkout, ['rev-list', '-n1', '--ignore-missing', 'HEAD', '--']))[0];
  return { ...head, hash };
}

/** Adds the commits of a range that the store lacks. It never holds the event loop for long. */
async function addCommits(
  checkout: Checkout,
  store: CommitStore,
  range: LogRange,
  target: Target,
  isAncestor: (hash: string) => boolean,
): Promise<void> {
  const inProject = projectChanges(checkout, target);
  const isPartial = checkout.git !== undefined && isPartialClone(checkout.git);
  const countsLines = !isPartial && !range.latest;
  const counting = countsLines ? collectAll(readLog(checkout, lineCountLog(range))).catch(ignoreGitError) : undefined;
  const { maskSecrets } = await import('../../records/secrets/mask.ts');
  const log = readCommits(checkout, range, isPartial, () => {
    store.noteGaps().lacksCommits = true;
  });
  for await (const batch of log) {
    const commits = batch.filter(({ hash }) => !store.corpus.has(hash)).flatMap(inProject);
    const messages = cleanMessages(
      commits.map(({ message }) => message),
      maskSecrets,
    );
    for (const [at, message] of messages.entries()) store.add(commits[at] as LoggedCommit, message, isAncestor);
    target.onProgress?.(store.corpus.size);
  }
  const counted = await counting;
  if (!counted && countsLines) store.noteGaps().lacksLineCounts = true;
  for (const commit of (counted ?? []).flat().flatMap(inProject)) store.addLineCounts(commit.hash, commit.changes);
}

export async function isLongHistory(checkout: Checkout, { hash }: Head): Promise<boolean> {
  const count = ['rev-list', '--count', '--no-merges', `-n${MOST_READ_AT_ONCE + 1}`, `${hash}`, '--'];
  return hash !== undefined && Number(await readGitWords(checkout, count).catch(ignoreGitError)) > MOST_READ_AT_ONCE;
}

/** Reads the messages of a history into a new store. */
export async function createIndex(
  checkout: Checkout,
  target: Target,
  extent: StoreOrigin['extent'],
): Promise<HistoryIndex> {
  const { hash, mark, shallow } = target;
  const store = new CommitStore({ shallow, extent, size: 0 });
  const range = { revisions: `${hash}`, latest: extent === 'latest' ? LATEST_COMMITS : undefined };
  if (hash) await addCommits(checkout, store, range, target, (one) => store.corpus.has(one));
  store.origin.size = store.corpus.size;
  return new HistoryIndex(store, { head: hash, mark, present: new Uint8Array(store.corpus.size).fill(1) });
}

export function needsFreshStart({ origin, gaps, corpus }: CommitStore, { shallow }: Head): boolean {
  // The clone may have been repaired since git failed to read it.
  const isRetryDue = gaps !== undefined && Date.now() - gaps.since > DAY_MS;
  const isOvergrown = corpus.size - origin.size > Math.max(MOST_GROWTH, origin.size / 2);
  return origin.shallow !== shallow || isRetryDue || isOvergrown;
}

/** The index of another HEAD, on the same store. Undefined when a fresh start is needed, or cheaper. */
export async function moveIndex(checkout: Checkout, known: HistoryIndex, target: Target) {
  const { store } = known;
  const { hash, mark } = target;
  if (known.mark === mark) return known;
  if (!hash) return new HistoryIndex(store, { mark, present: new Uint8Array() });
  if (!known.head || needsFreshStart(store, target)) return undefined;
  const args = ['rev-list', '--left-right', '--no-merges', `${known.head}...${hash}`, '--'];
  // The old commit may be pruned by now.
  const sides = await readGitWords(checkout, args).catch(ignoreGitError);
  const select = (side: string): string[] => sides?.flatMap((one) => (one[0] === side ? one.slice(1) : [])) ?? [];
  const [lost, gained] = [new Set(select('<')), new Set(select('>'))];
  const unseen = [...gained].filter((one) => !store.corpus.has(one)).length;
  if (!sides || unseen > Math.max(MOST_GROWTH, known.size / 2)) return undefined;
  const isAncestor = (one: string): boolean =>
    gained.has(one) ? store.corpus.has(one) : known.has(one) && !lost.has(one);
  if (unseen > 0) await addCommits(checkout, store, { revisions: `${known.head}..${hash}` }, target, isAncestor);
  const present = new Uint8Array(store.corpus.size);
  present.set(known.present);
  for (const one of [...lost, ...gained]) present[store.corpus.findSlot(one) ?? -1] = Number(gained.has(one));
  return new HistoryIndex(store, { head: hash, mark, present });
}
