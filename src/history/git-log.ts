import type { Checkout } from '../store/checkout.ts';
import { GitRefusal, streamGit } from '../store/git/run.ts';

export const MOST_COMMITS = 100_000;
/** Counting lines makes git compare every file, which is too slow for a whole history. */
const MOST_COUNTED_COMMITS = 1000;

export interface LoggedChange {
  /** Git's letter for it, or with `--numstat` the added and deleted lines, a tab apart. */
  status: string;
  path: string;
  from?: string;
}

export interface LoggedCommit {
  hash: string;
  tree: string;
  time: number;
  message: string;
  changes: LoggedChange[];
  /** Git could not tell what it changed. */
  lacksFiles?: true;
}

/** How much git has to read for a log: commits alone, their trees too, or also files, to find renames with edits. */
export type Detail = keyof typeof DETAILS;

const DETAILS = { messages: [], names: ['--name-status', '-M100%'], contents: ['--name-status', '-M'] };

/** Overrides each setting of the user's git configuration that would change the output. Authors are never read. */
export const LOG = [
  'log',
  '-z',
  '--no-merges',
  '--root',
  '--relative',
  '--encoding=UTF-8',
  '--no-show-signature',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '-l400',
];

const HEADER = '--format=%x00%H %T %at%x00';

export interface LogRange {
  revisions: string;
  /** Only this many, by their dates alone: to put every parent first, git would walk the whole history. */
  latest?: number;
}

/** Oldest first. */
export function messageLog({ revisions, latest }: LogRange, detail: Detail): string[] {
  const selection = latest ? [`-n${latest}`] : ['--date-order', `-n${MOST_COMMITS}`];
  return [...LOG, `${HEADER}%B`, ...DETAILS[detail], '--reverse', ...selection, revisions, '--'];
}

/** The commits that git's input names, in that order. */
export function listedLog(detail: Detail): string[] {
  return [...LOG, `${HEADER}%B`, ...DETAILS[detail], '--no-walk=unsorted', '--ignore-missing', '--stdin', '--'];
}

export function lineCountLog({ revisions }: LogRange): string[] {
  return [...LOG, HEADER, '--numstat', '-M', `-n${MOST_COUNTED_COMMITS}`, revisions, '--'];
}

/** Parses the whole commits in `fields`, and says how many fields they took. An empty field opens a commit. */
function parseCommits(fields: readonly string[]): { commits: LoggedCommit[]; used: number } {
  const commits: LoggedCommit[] = [];
  let used = 0;
  for (let end = fields.indexOf('', 3); end >= 0; end = fields.indexOf('', used + 3)) {
    const [hash = '', tree = '', seconds] = (fields[used + 1] ?? '').split(' ');
    const changes: LoggedChange[] = [];
    for (let at = used + 3; at < end; ) {
      const field = (fields[at++] ?? '').replace(/^\n/, '');
      const [, status = field, path] = /^([\d-]+\t[\d-]+)\t(.*)$/s.exec(field) ?? [];
      const from = path === '' || /^[RC]/.test(status) ? fields[at++] : undefined;
      // macOS may store a name decomposed (NFD), while records and queries use NFC.
      changes.push({ status, from: from?.normalize('NFC'), path: (path || (fields[at++] ?? '')).normalize('NFC') });
    }
    commits.push({ hash, tree, time: Number(seconds) * 1000 || 0, message: fields[used + 2] ?? '', changes });
    used = end;
  }
  return { commits, used };
}

/** The commits of a log in small batches, oldest first, while git is still at work. */
export async function* readLog(
  checkout: Checkout,
  args: readonly string[],
  hashes?: readonly string[],
): AsyncGenerator<LoggedCommit[]> {
  let fields: string[] = [];
  let unfinished = '';
  let refusal: GitRefusal | undefined;
  try {
    for await (const chunk of streamGit(checkout, args, hashes)) {
      const parts = chunk.split('\0');
      parts[0] = unfinished + parts[0];
      unfinished = parts.pop() ?? '';
      fields = fields.concat(parts);
      const { commits, used } = parseCommits(fields);
      fields = fields.slice(used);
      yield commits;
    }
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    refusal = error;
  }
  yield parseCommits([...fields, '']).commits;
  if (refusal) throw refusal;
}
