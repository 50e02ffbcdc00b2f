import { unique } from '../common/collections.ts';
import { BoardError } from '../common/errors.ts';
import { putSourcesFirst } from '../common/file-kinds.ts';
import { clip, joinSome, plural } from '../common/text.ts';
import { shortHash } from '../records/ids.ts';
import { maskSecrets } from '../records/secrets/mask.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Checkout } from '../store/checkout.ts';
import { GitRefusal, keepAlive } from '../store/git/run.ts';
import { summarizePatch } from './diffs/change.ts';
import { maskPatch } from './diffs/mask-patch.ts';
import { type FilePatch, readPatches } from './diffs/patches.ts';
import { type Detail, type LoggedCommit, listedLog, readLog } from './git-log.ts';
import { formatDay } from './history-index.ts';
import { cleanMessages, type Message } from './message.ts';

export type ShownCommit = Message & {
  id: string;
  kind: 'commit';
  date: string;
  files: string[];
  functions: string[];
  /** Hunks in git's format, each run of them under its file's path. */
  diff: string;
  /** What was left out, and how to see it. */
  cut?: string;
};

const CONTEXT_LINES = 3;
const LONGEST_DIFF = 6000;
const MOST_LINES_OF_A_HUNK = 60;
const LONGEST_LINE = 200;
/** Much longer than what is shown, so that a secret is never cut in half before it is masked. */
const LONGEST_MASKED_LINE = 5000;
const MOST_FILES = 20;

/** The last item that git gave before it ended or met an object that it cannot read. */
async function readLast<Item>(items: AsyncIterable<Item | Item[]>): Promise<{ last?: Item; isWhole: boolean }> {
  let last: Item | undefined;
  try {
    for await (const item of items) last = (Array.isArray(item) ? item.at(-1) : item) ?? last;
    return { last, isWhole: true };
  } catch (error) {
    if (!(error instanceof GitRefusal)) throw error;
    return { last, isWhole: false };
  }
}

/** Source files first, and among those of one kind, the hunks that share most words with `topic`. */
function orderHunks(files: readonly FilePatch[], topic: string) {
  const terms = new Set(tokenize(topic));
  const bounded = files.map((file) => ({
    ...file,
    hunks: file.hunks.map(({ header, lines }) => ({
      header,
      lines: lines.map((line) => line.slice(0, LONGEST_MASKED_LINE)),
    })),
  }));
  const hunks = maskPatch(bounded).flatMap(({ path, kind, hunks }) =>
    hunks.map(({ header, lines }) => {
      const shown = [header, ...lines.slice(0, MOST_LINES_OF_A_HUNK)].map((line) => clip(line, LONGEST_LINE));
      if (lines.length > MOST_LINES_OF_A_HUNK)
        shown.push(`… ${plural(lines.length - MOST_LINES_OF_A_HUNK, 'more line')}`);
      const text = clip(shown.join('\n'), LONGEST_DIFF / 2);
      return { path, kind, text, shared: unique(tokenize(text)).filter((term) => terms.has(term)).length };
    }),
  );
  return ['source', 'test', 'other'].flatMap((wanted) =>
    hunks.filter(({ kind }) => kind === wanted).sort((a, b) => b.shared - a.shared),
  );
}

function writeDiff(files: readonly FilePatch[], topic: string): { diff: string; omitted: string[] } {
  const hunks = orderHunks(files, topic);
  let diff = '';
  for (const [at, { path, text }] of hunks.entries()) {
    const next = `${path === hunks[at - 1]?.path ? '' : `--- ${path}\n`}${text}\n`;
    if (diff.length + next.length > LONGEST_DIFF) return { diff, omitted: hunks.slice(at).map((hunk) => hunk.path) };
    diff += next;
  }
  return { diff, omitted: [] };
}

async function readCommit(checkout: Checkout, hash: string): Promise<ShownCommit> {
  const read = async (detail: Detail) =>
    (await readLast<LoggedCommit>(readLog(checkout, listedLog(detail), [hash]))).last;
  const commit = (await read('names')) ?? (await read('messages'));
  if (!commit) throw new BoardError(`${shortHash(hash)} is a merge, which has no changes of its own.`);
  const [message] = cleanMessages([commit.message], maskSecrets) as [Message];
  const { last: patch = { hash, files: [] }, isWhole } = await readLast(readPatches(checkout, [hash], CONTEXT_LINES));
  const { diff, omitted } = writeDiff(patch.files, message.title);
  const paths = putSourcesFirst(commit.changes.map(({ path }) => path));
  const compared = new Set(patch.files.map(({ path }) => path));
  const passed = paths.filter((path) => !compared.has(path));
  const cuts = [
    omitted.length > 0 && `${plural(omitted.length, 'hunk')} of ${joinSome(unique(omitted), 5)}`,
    isWhole && passed.length > 0 && `generated, binary, moved or deleted: ${joinSome(passed, 5)}`,
    !isWhole && 'changes that git cannot read in this clone',
    paths.length > MOST_FILES && `the names of ${plural(paths.length - MOST_FILES, 'file')}`,
  ].filter(Boolean);
  return {
    id: hash,
    kind: 'commit',
    ...message,
    date: formatDay(commit),
    files: paths.slice(0, MOST_FILES),
    functions: summarizePatch(patch).functions,
    diff,
    cut: cuts.length > 0 ? `Left out: ${cuts.join('; ')}. "git show ${shortHash(hash)}" has it all.` : undefined,
  };
}

/** A commit with its most relevant hunks, masked and bounded. Its own title says what is relevant. */
export function showCommit(checkout: Checkout, hash: string): Promise<ShownCommit> {
  return keepAlive(readCommit(checkout, hash));
}
