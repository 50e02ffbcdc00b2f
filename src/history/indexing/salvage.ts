import type { Checkout } from '../../store/checkout.ts';
import { GitRefusal, giveWay, streamGit } from '../../store/git/run.ts';
import {
  type Detail,
  type LoggedCommit,
  type LogRange,
  listedLog,
  MOST_COMMITS,
  messageLog,
  readLog,
} from '../git-log.ts';

/* Git stops at the first object that it cannot read. This gets the rest of the history out of it. */

/** Each restart costs a git process, so give up on a clone that lacks most of its objects. */
const MOST_RESTARTS = 30;
const BATCH = 200;

/** What `rev-list` printed, even if it then stopped. */
async function listRevisions(checkout: Checkout, args: string[], revisions: readonly string[]) {
  let text = '';
  let isWhole = true;
  try {
    for await (const chunk of streamGit(checkout, ['rev-list', ...args, '--stdin', '--'], revisions)) text += chunk;
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    isWhole = false;
  }
  return { lines: text.split('\n').filter(Boolean), isWhole };
}

/** The commits of a range that git can reach, newest first. */
async function listCommits(checkout: Checkout, { revisions, latest: most = MOST_COMMITS }: LogRange) {
  const sorted = await listRevisions(checkout, ['--date-order', '--no-merges', `-n${most}`], [revisions]);
  if (sorted.isWhole) return { hashes: sorted.lines, isWhole: true };
  // Unsorted, git prints as it walks, and stops just before a commit whose parent it cannot read.
  const reached = new Set<string>();
  let tips = [revisions];
  for (let round = 0; tips.length > 0 && round < MOST_RESTARTS; round++) {
    const walk = await listRevisions(checkout, ['--parents', `-n${most}`], tips);
    for (const line of walk.lines) reached.add(line.split(' ')[0] as string);
    tips = [...tips, ...walk.lines.flatMap((line) => line.split(' '))].filter((hash) => !reached.has(hash));
    if (walk.isWhole) break;
    const [blocked, ...others] = (await listRevisions(checkout, ['--no-walk'], tips)).lines;
    if (blocked) reached.add(blocked);
    tips = others;
  }
  return { hashes: [...reached].slice(0, most), isWhole: false };
}

/** Logs the listed commits, and starts again after each one at which git stops. */
async function readListed(checkout: Checkout, hashes: string[], detail: Detail) {
  const commits: LoggedCommit[] = [];
  let restarts = 0;
  for (let rest = hashes; rest.length > 0 && restarts < MOST_RESTARTS; restarts++) {
    try {
      for await (const batch of readLog(checkout, listedLog(detail), rest)) commits.push(...batch);
      break;
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      rest = rest.slice(rest.indexOf(commits.at(-1)?.hash ?? '') + 2);
    }
  }
  return commits;
}

/** The messages of a range, oldest first, with the files that git can give. Undefined when it can give nothing. */
async function salvage(checkout: Checkout, range: LogRange, isPartial: boolean, done: ReadonlySet<string>) {
  const listed = await listCommits(checkout, range);
  const hashes = listed.hashes.filter((hash) => !done.has(hash));
  const messages = await readListed(checkout, hashes, 'messages');
  if (messages.length === 0 && done.size === 0) return undefined;
  const rootTrees = ['--no-walk', '--objects', '--filter=tree:1', '--missing=print'];
  const trees = new Set(isPartial ? (await listRevisions(checkout, rootTrees, hashes)).lines : []);
  const comparable = messages.filter(({ tree }) => !trees.has(`?${tree}`)).map(({ hash }) => hash);
  const withFiles = new Map<string, LoggedCommit>();
  // Finding a rename with edits reads the files' contents, which may be all that is unreadable.
  for (const detail of isPartial ? (['names'] as const) : (['contents', 'names'] as const)) {
    const wanted = comparable.filter((hash) => !withFiles.has(hash));
    for (const commit of await readListed(checkout, wanted, detail)) withFiles.set(commit.hash, commit);
  }
  const commits = messages.map((commit): LoggedCommit => withFiles.get(commit.hash) ?? { ...commit, lacksFiles: true });
  return { commits: commits.reverse(), isWhole: listed.isWhole && messages.length === hashes.length };
}

/** The commits of a range in batches, oldest first, as far as git can read them. */
export async function* readCommits(
  checkout: Checkout,
  range: LogRange,
  isPartial: boolean,
  onLostCommits: () => void,
): AsyncGenerator<LoggedCommit[]> {
  const done = new Set<string>();
  try {
    for await (const batch of readLog(checkout, messageLog(range, isPartial ? 'names' : 'contents'))) {
      for (const { hash } of batch) done.add(hash);
      yield batch;
    }
  } catch (error) {
    const rest = error instanceof GitRefusal && (await salvage(checkout, range, isPartial, done));
    if (!rest) throw error;
    if (!rest.isWhole) onLostCommits();
    for (let at = 0; at < rest.commits.length; at += BATCH) {
      yield rest.commits.slice(at, at + BATCH);
      await giveWay();
    }
  }
}
