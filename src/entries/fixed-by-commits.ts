import { memoize, unique } from '../common/collections.ts';
import { classifyFile } from '../common/file-kinds.ts';
import { isUnder } from '../common/paths.ts';
import { quoted } from '../common/text.ts';
import type { Aftermath } from '../history/aftermath.ts';
import { findChangesUnder } from '../history/changes-under.ts';
import { loadAftermath, loadHistory } from '../history/history.ts';
import type { Commit, HistoryIndex } from '../history/history-index.ts';
import { readRevert } from '../history/message.ts';
import { findIdsIn, shortHash } from '../records/ids.ts';
import { isWork } from '../records/kinds.ts';
import { type Entry, isEntry, isResolved, listPaths } from '../records/record.ts';
import type { Corpus } from '../search/index/corpus.ts';
import { rank } from '../search/rank.ts';
import { readProse } from '../search/record-index.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';
import { gitIfAble } from '../store/git/run.ts';
import { boundDiscovery, type FixedEntry, findStatedFixes, listClaimsOn, wasReopenedAfter } from './stated-fixes.ts';

const MOST_CANDIDATES = 3;
const LONGEST_QUERY = 2000;
const LEAST_SHARE_OF_TITLE = 0.75;
/** A message up to this long is about one change. A squashed branch's lists many, and matches almost any entry. */
const LONGEST_FOCUSED_BODY = 500;
/** With no path to go by, a commit of Markdown alone more often describes the problem than fixes it. */
const PROSE_FILE = /\.md$/i;
/** A read waits for the first index of a history up to this long. A longer one is indexed in the background. */
const MOST_AWAITED_COMMITS = 2000;

async function openIndex(checkout: Checkout): Promise<HistoryIndex | undefined> {
  const { index } = await loadHistory(checkout, { wait: false });
  const count = ['rev-list', '--count', `-n${MOST_AWAITED_COMMITS}`, 'HEAD', '--'];
  const isQuick = index || Number(await gitIfAble(checkout, count)) < MOST_AWAITED_COMMITS;
  return isQuick ? (await loadHistory(checkout, { wait: true, messagesOnly: true })).index : undefined;
}

/** A strong match may only be in the same area. Without a shared file, it takes the title to show the same problem. */
function repeatsTitle(commitTitle: string, { title }: Entry): boolean {
  const [terms, said] = [unique(tokenize(title)), new Set(tokenize(commitTitle))];
  return terms.filter((term) => said.has(term)).length >= terms.length * LEAST_SHARE_OF_TITLE;
}

/** An entry that is older than the latest commit. */
interface Suspect {
  entry: Entry;
  since: number;
  /** Its paths, under their earlier and later names too. */
  paths: string[];
}

function listSuspects({ corpus }: HistoryIndex, aftermath: Aftermath, entries: readonly Entry[]): Suspect[] {
  const newest = corpus.sortedTimes.at(-1) ?? 0;
  return entries.flatMap((entry) => {
    const since = boundDiscovery(entry)?.latest ?? Number.POSITIVE_INFINITY;
    return since <= newest ? { entry, since, paths: aftermath.withOtherNames(listPaths(entry)) } : [];
  });
}

const isGenerated = (scope: string): boolean => [scope, `${scope}/`].map(classifyFile).includes('generated');

/** The later commits that strongly match an entry, best first. `touching` has those that changed its paths. */
function listMatchingCommits(
  board: Board,
  index: HistoryIndex,
  aftermath: Aftermath,
  { entry, since, paths }: Suspect,
  touching: ReadonlySet<string>,
): Commit[] {
  // The index leaves generated files out, so for those only the commit itself can tell.
  const isIndexed = paths.length > 0 && !paths.some(isGenerated);
  if (isIndexed && touching.size === 0) return [];
  const isItsCode = (file: string): boolean =>
    !isUnder(file, board.ref.path) &&
    (paths.length === 0 ? !PROSE_FILE.test(file) : paths.some((path) => isUnder(file, path)));
  // A commit that names the entry without saying that it fixes it has chosen its words.
  const mayFix = ({ hash, files, title, body }: Commit): boolean =>
    ((paths.length > 0 && body.length <= LONGEST_FOCUSED_BODY) || repeatsTitle(title, entry)) &&
    files.some(isItsCode) &&
    !aftermath.reverts.has(hash) &&
    !readRevert({ title, body })?.title &&
    !findIdsIn(`${title}\n${body}`).includes(entry.id);
  const accept = (hash: string, corpus: Corpus): boolean => {
    // Most commits are too old or elsewhere, which is known without unpacking them.
    const isInReach = isIndexed ? touching.has(hash) : corpus.timeOf(hash) >= since;
    const commit = isInReach ? index.get(hash) : undefined;
    return commit !== undefined && mayFix(commit);
  };
  const text = `${entry.title}\n${readProse(board, entry)}`.slice(0, LONGEST_QUERY);
  const options = { limit: MOST_CANDIDATES, accept, ignoreDiffs: true };
  return rank([index.corpus], { text, files: paths }, options).flatMap(
    ({ key, strong }) => (strong && index.get(key)) || [],
  );
}

async function chooseFix(board: Board, entry: Entry, commits: readonly Commit[]): Promise<FixedEntry | undefined> {
  for (const commit of commits) {
    if (await wasReopenedAfter(board, entry, commit, { isOneOfMany: true })) continue;
    const why = `Probably fixed by commit ${shortHash(commit.hash)} ${quoted(commit.title, 100)}.`;
    return { entry, commit: commit.hash, isCertain: false, why };
  }
  return undefined;
}

/** By entry and not by board, so that a write to one entry does not make the others be ranked again. */
const getKnown = memoize((_index: HistoryIndex) => new WeakMap<Entry, FixedEntry | undefined>());

async function findProbableFixes(board: Board, index: HistoryIndex, entries: readonly Entry[]) {
  const known = getKnown(index);
  const unknown = entries.filter((entry) => !known.has(entry));
  if (unknown.length === 0) return known;
  const aftermath = loadAftermath(board.ref.checkout);
  const suspects = listSuspects(index, aftermath, unknown);
  const listChanges = findChangesUnder(
    index.corpus,
    suspects.flatMap(({ paths }) => paths),
  );
  // All are ranked first, because the index can change whenever this function waits.
  const matching = new Map(
    suspects.map((suspect) => {
      const touching = new Set(suspect.paths.flatMap((path) => listChanges(path, suspect.since)));
      return [suspect.entry, listMatchingCommits(board, index, aftermath, suspect, touching)];
    }),
  );
  for (const entry of unknown) known.set(entry, await chooseFix(board, entry, matching.get(entry) ?? []));
  return known;
}

/**
 * The open entries that a commit says it fixes, and the bugs and features that a later commit strongly matches.
 * It writes no record.
 */
export async function findFixedEntries(board: Board, among: readonly Entry[] = board.entries): Promise<FixedEntry[]> {
  const open = among.filter((entry) => !isResolved(entry));
  if (open.length === 0 || !board.ref.checkout.git) return [];
  const stated = await findStatedFixes(board);
  // From the first step on, commits that match an entry are the work on it.
  const unsure = open.filter((entry) => !stated.has(entry) && isWork(entry.type) && (entry.needs ?? 'tdd') === 'tdd');
  const index = unsure.length > 0 ? await openIndex(board.ref.checkout) : undefined;
  const fixes = index && (await findProbableFixes(board, index, unsure));
  return open.flatMap((entry) => stated.get(entry) ?? fixes?.get(entry) ?? []);
}

/**
 * The field by which an entry that is set to open says that the commits so far did not fix it. Work that is only
 * handed back, from in progress or blocked, says nothing about them.
 */
export async function denyFixes(board: Board, id: string): Promise<{ not_fixed_by?: string[] }> {
  const entry = board.require(id);
  if (!isEntry(entry) || entry.status === 'in_progress' || entry.status === 'blocked') return {};
  const claiming = (await listClaimsOn(board, entry)).map(({ hash }) => hash);
  const matching = (await findFixedEntries(board, [{ ...entry, status: 'open' }])).map(({ commit }) => commit);
  const denied = [...claiming, ...matching].map(shortHash);
  return denied.length > 0 ? { not_fixed_by: unique([...entry.not_fixed_by, ...denied]) } : {};
}
