import { indexBy, unique } from '../../common/collections.ts';
import { timestamp } from '../../common/dates.ts';
import { markLines } from '../../reading/line-marks.ts';
import { readPatch } from '../../reading/patch.ts';
import { shortHash } from '../../records/ids.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { replaceFile } from '../../store/files/files.ts';
import { arrayOf, isText, readState } from '../../store/files/state-files.ts';
import { readHead } from '../../store/git/head.ts';
import { hasRefMovedSince } from '../../store/git/refs.ts';
import { BARE_PATCH, gitIfAble } from '../../store/git/run.ts';
import { exclusively } from '../../store/writing/transaction.ts';
import { isCarriedBy } from './edits.ts';
import type { FileEdit, Fix } from './fix.ts';
import { hasFixes, readFixes, readSomeFixes, saveFixes } from './fix-store.ts';

/* A commit carries a fix when it changes the same lines. That still holds after a rebase or a squash. */

interface MarkedCommit {
  hash: string;
  time: number;
  isRevert: boolean;
  marks: Map<string, Set<string>>;
}

/** The heads whose commits have been compared with every fix. */
const SEEN_HEADS = 'fix-heads.json';
const MOST_SEEN_HEADS = 32;
/** Bounds the length of git's command line. */
const PATHS_PER_LOG = 200;
const CLOCK_SLACK_MS = 2000;
const REVERTED = 'its commit was reverted';

function parseLog(log: string): MarkedCommit[] {
  return log
    .split('\0')
    .slice(1)
    .map((text) => {
      const [hash = '', seconds, firstWord] = text.split(/\s/, 3);
      const marks = [...indexBy(readPatch(text), ({ path }) => [path])].map(([path, hunks]): [string, Set<string>] => {
        const lines = { added: hunks.flatMap(({ added }) => added), removed: hunks.flatMap(({ removed }) => removed) };
        return [path, new Set(markLines(lines))];
      });
      return {
        hash,
        time: Number(seconds) * 1000,
        isRevert: /^revert\b/i.test(firstWord ?? ''),
        marks: new Map(marks),
      };
    });
}

/** Oldest first. Undefined when git could not tell. */
async function readMarkedCommits(checkout: Checkout, revisions: string[], fixes: readonly Fix[], timeout?: number) {
  const paths = unique(fixes.flatMap(({ edits }) => edits.map(({ path }) => `:(literal)${path}`)));
  const since = fixes.reduce((first, { startedAt }) => Math.min(first, Date.parse(startedAt)), Date.now());
  // Most fixes are kept before anything is committed, and starting git would be most of that hook's time.
  if (checkout.git && !hasRefMovedSince(checkout.git, since - CLOCK_SLACK_MS)) return [];
  const args = ['log', '--ignore-missing', '--no-merges', '--full-history', '--reverse', '--relative', '--no-prefix'];
  const bounds = [`--since=${timestamp(since - CLOCK_SLACK_MS)}`, ...revisions];
  const commits: MarkedCommit[] = [];
  for (let start = 0; start < paths.length; start += PATHS_PER_LOG) {
    const some = paths.slice(start, start + PATHS_PER_LOG);
    const log = await gitIfAble(
      checkout,
      [...args, ...BARE_PATCH, '--format=%x00%H %ct %s', ...bounds, '--', ...some],
      {
        timeout,
      },
    );
    if (log === undefined) return undefined;
    for (const commit of parseLog(log)) commits.push(commit);
  }
  return commits;
}

function invert(edits: readonly FileEdit[]): FileEdit[] {
  return edits.map((edit) => ({
    ...edit,
    marks: edit.marks.map((mark) => (mark[0] === '+' ? '-' : '+') + mark.slice(1)),
  }));
}

/** The same fix when the commit does not bear on it. */
function applyCommit(fix: Fix, { hash, time, isRevert, marks }: MarkedCommit): Fix {
  if (fix.commits.includes(hash) || fix.reverts?.includes(hash)) return fix;
  const latestEdits = fix.edits.slice(fix.failedEdits);
  if (isCarriedBy(latestEdits, marks)) {
    const failure = fix.failure?.reason.startsWith(REVERTED) ? undefined : fix.failure;
    return { ...fix, commits: [...fix.commits, hash], failure };
  }
  if (!isRevert || !isCarriedBy(invert(latestEdits), marks)) return fix;
  const failure = { reason: `${REVERTED} in ${shortHash(hash)}`, at: timestamp(time) };
  return { ...fix, reverts: [...(fix.reverts ?? []), hash], failure };
}

function applyCommits(fix: Fix, byPath: ReadonlyMap<string, MarkedCommit[]>): Fix {
  return unique(fix.edits.flatMap(({ path }) => byPath.get(path) ?? []))
    .filter(({ time }) => time >= Date.parse(fix.startedAt) - CLOCK_SLACK_MS)
    .sort((a, b) => a.time - b.time)
    .reduce(applyCommit, fix);
}

/**
 * Notes in each fix the new commits that carry it or revert it. It starts git only when HEAD has moved. With `only`, it
 * searches every branch for those fixes, which are new.
 */
export async function linkFixCommits(checkout: Checkout, only?: readonly Fix[], timeout?: number): Promise<void> {
  if (!checkout.git || (!only && !hasFixes(checkout))) return;
  const { mark, hash } = readHead(checkout.git);
  const seenPath = statePath(checkout, SEEN_HEADS);
  const seen = only ? [] : (readState<string[]>(seenPath, arrayOf(isText)) ?? []);
  const head = hash ?? mark;
  if (seen.includes(head)) return;

  const fixes = [...(only ?? readFixes(checkout).values())].filter(({ edits }) =>
    edits.some(({ marks }) => marks.length > 0),
  );
  const excluded = seen.filter((known) => /^[0-9a-f]+$/.test(known)).map((known) => `^${known}`);
  const commits = await readMarkedCommits(checkout, ['HEAD', ...(only ? ['--branches'] : excluded)], fixes, timeout);
  const byPath = indexBy(commits ?? [], ({ marks }) => marks.keys());
  const ids = fixes.filter((fix) => applyCommits(fix, byPath) !== fix).map(({ id }) => id);
  if (ids.length > 0) {
    await exclusively(checkout, (lock) =>
      saveFixes(
        lock,
        [...readSomeFixes(checkout, ids).values()].map((fix) => applyCommits(fix, byPath)),
      ),
    );
  }
  if (!only && commits) replaceFile(seenPath, JSON.stringify([head, ...seen].slice(0, MOST_SEEN_HEADS)));
}

const READER_TIMEOUT_MS = 1500;

/** For a call that only reads. It must still answer where nothing can be written, and the next call tries again. */
export async function linkFixCommitsIfAble(checkout: Checkout): Promise<void> {
  await linkFixCommits(checkout, undefined, READER_TIMEOUT_MS).catch(() => undefined);
}
