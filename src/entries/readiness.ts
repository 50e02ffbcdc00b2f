import { memoize } from '../common/collections.ts';
import { byPriority, type Entry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { boardClaims, type Claim } from './claims.ts';
import { findProgressElsewhere, type Progress } from './progress-elsewhere.ts';
import { type FixedEntry, findStatedFixes } from './stated-fixes.ts';

/** A blocker that does not exist blocks nothing. */
export function openBlockers(board: Board, entry: Entry): string[] {
  return entry.blocked_by.filter((id) => board.all(id).some((blocker) => !isResolved(blocker)));
}

/** `blocked` with every blocker resolved counts as open: the blocker may have been resolved on another branch. */
export function isWaiting(board: Board, entry: Entry): boolean {
  if (entry.blocked_by.length === 0) return entry.status === 'blocked';
  const hasKnownBlocker = entry.blocked_by.some((id) => board.find(id));
  return openBlockers(board, entry).length > 0 || (entry.status === 'blocked' && !hasKnownBlocker);
}

/** Says whether work on an entry can start. The ready queue, workers and runs all use it, so that they agree. */
interface Readiness {
  claims: ReadonlyMap<string, Claim>;
  elsewhere: ReadonlyMap<string, Progress>;
  /** The entries that a commit on this branch says it fixes. */
  fixed: ReadonlyMap<Entry, FixedEntry>;
  /** Why `session` cannot work on the entry now. Undefined when it can. */
  findObstacle: (entry: Entry, session?: string) => string | undefined;
}

export async function assessReadiness(board: Board): Promise<Readiness> {
  const [elsewhere, fixed] = await Promise.all([findProgressElsewhere(board), findStatedFixes(board)]);
  const claims = boardClaims(board.ref);
  const findObstacle = (entry: Entry, session?: string): string | undefined => {
    const { id } = entry;
    const [claim, progress] = [claims.get(id), elsewhere.get(id)];
    if (isResolved(entry)) return `${id} is resolved.`;
    if (progress)
      return `${id} ${progress.kind === 'resolved' ? 'was resolved' : 'is a step further'} ${progress.place}. Merge that first.`;
    if (claim?.isLive && claim.session !== session) return `${id} is claimed by session ${claim.session}.`;
    if (board.duplicates.has(id)) return `${id} is the id of several records. Run "engineering-board doctor --fix".`;
    // A committed fix still needs its review and validation, and the step that made it must be able to finish.
    const isUnderWay =
      (entry.needs ?? 'tdd') !== 'tdd' || (entry.status === 'in_progress' && claim?.session === session);
    const fix = session && isUnderWay ? undefined : fixed.get(entry);
    if (fix) return `${fix.why} Resolve it, or set its status to open if it is not fixed.`;
    if (!isWaiting(board, entry)) return undefined;
    const blockers = openBlockers(board, entry);
    return blockers.length > 0 ? `${id} is blocked by ${blockers.join(', ')}.` : `${id} is marked as blocked.`;
  };
  return { claims, elsewhere, fixed, findObstacle };
}

const openByPriority = memoize((board: Board): Entry[] =>
  board.entries.filter((entry) => !isResolved(entry)).sort(byPriority),
);

/** The entries that can be started now, most urgent first. That includes one in progress whose claim has lapsed. */
export function readyQueue(board: Board, { claims, findObstacle }: Readiness): Entry[] {
  const awaitsSomeone = ({ id, status, type, needs }: Entry): boolean => {
    if (status === 'in_progress') return claims.has(id) && needs !== 'resolved';
    return status ? status === 'open' || status === 'blocked' : type !== 'observation';
  };
  return openByPriority(board).filter((entry) => awaitsSomeone(entry) && !findObstacle(entry));
}

export const danglingBlockers = memoize((board: Board) =>
  board.entries
    .filter((entry) => entry.blocked_by.length > 0 && !isResolved(entry))
    .map((entry) => ({ entry: entry.id, missing: entry.blocked_by.filter((id) => !board.find(id)) }))
    .filter(({ missing }) => missing.length > 0),
);
