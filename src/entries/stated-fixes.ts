import { indexBy, memoize } from '../common/collections.ts';
import { DAY_MS, timestamp } from '../common/dates.ts';
import { orUnusable } from '../common/errors.ts';
import { isUnder } from '../common/paths.ts';
import { isSameCommit } from '../history/reverts.ts';
import { isCommitHash, shortHash } from '../records/ids.ts';
import { discoveredTime, type Entry, isResolved, listPaths } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { listBoards, repoPath } from '../store/boards.ts';
import { unlessUnreadable } from '../store/files/files.ts';
import { readHead } from '../store/git/head.ts';
import { gitIfAble } from '../store/git/run.ts';
import { openRecordReader } from '../store/record-reader.ts';
import { type ClaimingCommit, listClaimingCommits } from './claiming-commits.ts';
import { listResolutionChanges } from './progress-elsewhere.ts';

/** An open entry that a commit seems to have fixed. */
export interface FixedEntry {
  entry: Entry;
  /** The full hash. */
  commit: string;
  /** True when the commit says so, and false when it only matches the entry. */
  isCertain: boolean;
  why: string;
}

const SENT_BACK = /\*\*(?:review|validate)\*\* (\S+Z):/g;

/** The first and last moment at which the entry may have been written. Undefined when it has no date. */
export function boundDiscovery(entry: Entry): { earliest: number; latest: number } | undefined {
  const day = discoveredTime(entry);
  if (day === undefined) return undefined;
  const exact = Date.parse(entry.discovered_at ?? '');
  const isOnThatDay = exact >= day && exact < day + DAY_MS;
  return isOnThatDay ? { earliest: exact, latest: exact } : { earliest: day, latest: day + DAY_MS };
}

/** When a review or a validation last sent the entry back for more work. */
function readSentBackTime(board: Board, entry: Entry): number {
  if ((entry.needs ?? 'tdd') !== 'tdd') return 0;
  const text = orUnusable(() => unlessUnreadable(() => board.read(entry))) ?? '';
  return Math.max(0, ...[...text.matchAll(SENT_BACK)].map(([, time = '']) => Date.parse(time) || 0));
}

/** A rebase changes a commit's hash and keeps its time. */
async function isDenied({ ref }: Board, entry: Entry, commit: { hash: string; time: number }): Promise<boolean> {
  const denied = entry.not_fixed_by.filter(isCommitHash);
  if (denied.length === 0) return false;
  if (denied.some((hash) => isSameCommit(hash, commit.hash))) return true;
  const log = ['log', '--no-walk', '--ignore-missing', '--no-show-signature', '--format=%H %at %s'];
  const rows = (await gitIfAble(ref.checkout, [...log, commit.hash, ...denied, '--']))?.split('\n') ?? [];
  const own = rows.find((row) => row.startsWith(commit.hash));
  return rows.some((row) => row !== own && row.slice(commit.hash.length) === own?.slice(commit.hash.length));
}

/** The entry is open now, so if it was resolved at the commit or since, someone has reopened it. */
async function wasResolvedSince({ ref }: Board, entry: Entry, hash: string): Promise<boolean> {
  const { git } = ref.checkout;
  if (!git) return false;
  const { hash: head = 'HEAD', mark } = readHead(git);
  const changes = await listResolutionChanges(ref, [head, '--not', `${hash}^@`], mark);
  // The commit itself may reopen the entry, to fix it again.
  return changes.some(({ id, commit, resolves }) => id === entry.id && (resolves || commit !== hash));
}

const findFirstOpenTime = memoize(({ entries }: Board): number =>
  entries.reduce(
    (first, entry) => Math.min(first, (!isResolved(entry) && boundDiscovery(entry)?.earliest) || first),
    Date.now(),
  ),
);

/** One log answers this for all the open entries of a board. */
async function wasEverResolved(board: Board, entry: Entry): Promise<boolean> {
  const { git } = board.ref.checkout;
  if (!git) return false;
  const { hash: head = 'HEAD', mark } = readHead(git);
  // A date has no time zone.
  const since = Math.min(findFirstOpenTime(board), boundDiscovery(entry)?.earliest ?? 0) - DAY_MS;
  const changes = await listResolutionChanges(board.ref, [`--since=${timestamp(Math.max(0, since))}`, head], mark);
  return changes.some(({ id }) => id === entry.id);
}

/** Whether someone has said, since the commit, that the entry still needs work. */
export async function wasReopenedAfter(
  board: Board,
  entry: Entry,
  commit: { hash: string; time: number },
  { isOneOfMany = false } = {},
): Promise<boolean> {
  if (readSentBackTime(board, entry) >= commit.time || (await isDenied(board, entry, commit))) return true;
  return (!isOneOfMany || (await wasEverResolved(board, entry))) && wasResolvedSince(board, entry, commit.hash);
}

/** Each project counts its ids from 1. Where several have this one, the commit must touch this project's files. */
function isForThisProject({ ref }: Board, entry: Entry, { files }: ClaimingCommit): boolean {
  const others = listBoards(ref.checkout).boards.filter(({ project }) => project !== ref.project);
  if (!others.some(({ project }) => openRecordReader(ref.checkout, project)(entry.id))) return true;
  const paths = [...listPaths(entry), ref.affectsPrefix, repoPath(ref, entry.file)].filter(Boolean);
  return files.some((file) => paths.some((path) => isUnder(file, path)));
}

function isAbout(board: Board, entry: Entry, commit: ClaimingCommit): boolean {
  const { time, files, claims } = commit;
  const title = entry.title.toLowerCase();
  const editsOnlyTheBoard = files.length > 0 && files.every((file) => isUnder(file, board.ref.path));
  return (
    time >= (boundDiscovery(entry)?.earliest ?? 0) &&
    !editsOnlyTheBoard &&
    claims.some(({ id, linter }) => id === entry.id && (!linter || title.includes(linter))) &&
    isForThisProject(board, entry, commit)
  );
}

/** Every commit that says it fixes the entry, whatever its status. */
export async function listClaimsOn(board: Board, entry: Entry): Promise<ClaimingCommit[]> {
  return (await listClaimingCommits(board.ref)).filter((commit) => isAbout(board, entry, commit));
}

async function matchClaims(board: Board, commits: readonly ClaimingCommit[]): Promise<Map<Entry, FixedEntry>> {
  const byId = indexBy(commits, ({ claims }) => claims.map(({ id }) => id));
  const fixed = new Map<Entry, FixedEntry>();
  for (const entry of board.entries) {
    if (isResolved(entry) || board.duplicates.has(entry.id)) continue;
    const commit = byId.get(entry.id)?.find((candidate) => isAbout(board, entry, candidate));
    if (!commit || (await wasReopenedAfter(board, entry, commit))) continue;
    const why = `Commit ${shortHash(commit.hash)} says that it fixes ${entry.id}.`;
    fixed.set(entry, { entry, commit: commit.hash, isCertain: true, why });
  }
  return fixed;
}

const matchOnce = memoize((board: Board) => memoize((commits: ClaimingCommit[]) => matchClaims(board, commits)));

/** The open entries that a commit on this branch says it fixes. It does not load the history index. */
export async function findStatedFixes(board: Board): Promise<ReadonlyMap<Entry, FixedEntry>> {
  if (board.entries.every(isResolved)) return new Map();
  return matchOnce(board)(await listClaimingCommits(board.ref));
}
