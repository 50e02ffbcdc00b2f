import { DAY_MS } from '../common/dates.ts';
import { listBoards } from '../store/boards.ts';
import { BOARDS_FOLDER, type Checkout, LOCAL_FOLDER, ROUTERS } from '../store/checkout.ts';
import { type Head, isPartialClone } from '../store/git/head.ts';
import { GitError, pause, streamGit } from '../store/git/run.ts';
import { type LoggedCommit, lineCountLog, MOST_COMMITS, readLog } from './git-log.ts';
import { HistoryIndex } from './history-index.ts';
import { cleanMessages } from './message.ts';
import { readCommits } from './salvage.ts';

interface UpdateEvents {
  /** The index that was passed in is about to change, and is unusable until the update ends. */
  onChange: () => void;
  onProgress: (commits: number) => void;
}

const WRITTEN_BY_SETUP = ['AGENTS.md', '.gitattributes'];
/** Up to this many commits are read before the index is touched, so that it stays usable meanwhile. */
const SMALL_UPDATE = 100;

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

/** What `head` lost and gained since the index was made. Undefined when a fresh start is needed, or cheaper. */
async function findDifference(checkout: Checkout, index: HistoryIndex, head: string) {
  const args = ['rev-list', '--left-right', '--no-merges', `${index.head}...${head}`, '--'];
  // The old commit may be pruned by now.
  const sides = await readGitWords(checkout, args).catch(ignoreGitError);
  if (!sides) return undefined;
  const lost = sides.filter((side) => side.startsWith('<')).map((side) => side.slice(1));
  const isFar = lost.length > index.rows.size / 2 || sides.length > MOST_COMMITS;
  return isFar ? undefined : { index, lost, gained: sides.length - lost.length, range: `${index.head}..${head}` };
}

/** Brings an index to `head`, or makes a new one. It never holds the event loop for long. */
export async function updateIndex(
  checkout: Checkout,
  known: HistoryIndex | undefined,
  head: Head,
  events: UpdateEvents,
): Promise<HistoryIndex> {
  const hash = head.hash ?? (await readGitWords(checkout, ['rev-list', '-n1', '--ignore-missing', 'HEAD', '--']))[0];
  const position = { head: hash, mark: head.mark, shallow: head.shallow };
  if (!hash) return Object.assign(new HistoryIndex(), position);
  // The clone may have been repaired since git failed to read it.
  const isRetryDue = known?.gaps !== undefined && Date.now() - known.gaps.since > DAY_MS;
  const difference =
    known?.head && known.shallow === head.shallow && !isRetryDue
      ? await findDifference(checkout, known, hash)
      : undefined;
  const { index = new HistoryIndex(), lost = [], gained = MOST_COMMITS, range = hash } = difference ?? {};

  const { maskSecrets } = await import('../records/secrets/mask.ts');
  const inProject = projectChanges(checkout, head);
  const isPartial = checkout.git !== undefined && isPartialClone(checkout.git);
  const counting = isPartial ? undefined : collectAll(readLog(checkout, lineCountLog(range))).catch(ignoreGitError);
  const log = readCommits(checkout, range, isPartial, () => {
    index.noteGaps().lacksCommits = true;
  });
  const [batches] = gained <= SMALL_UPDATE ? await Promise.all([collectAll(log), counting]) : [log];

  if (difference) events.onChange();
  for (const [count, gone] of lost.entries()) {
    index.remove(gone);
    if (count % 1000 === 999) await pause();
  }
  for await (const batch of batches) {
    const commits = batch.flatMap(inProject);
    const messages = cleanMessages(
      commits.map(({ message }) => message),
      maskSecrets,
    );
    for (const [at, message] of messages.entries()) index.add(commits[at] as LoggedCommit, message);
    events.onProgress(index.rows.size);
  }
  const counted = await counting;
  if (!counted && !isPartial) index.noteGaps().lacksLineCounts = true;
  for (const commit of (counted ?? []).flat().flatMap(inProject)) index.addLineCounts(commit.hash, commit.changes);
  return Object.assign(index, position);
}
