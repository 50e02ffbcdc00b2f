import { unique } from '../../common/collections.ts';
import { sameThingKey } from '../../entries/likeness.ts';
import { entriesListing } from '../../history/listed-commits.ts';
import { findIdsIn } from '../../records/ids.ts';
import { AN_ENTRY, type Entry, isEntry, isResolved, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { type Fix, isFixId, listFixFiles, listStandingCommits } from '../fixes/fix.ts';
import { measureOverlap } from '../fixes/resemblance.ts';
import { listPromotedIds } from '../unreviewed.ts';
import type { BranchHistory } from './fix-standing.ts';

export interface FixTarget {
  entry: Entry;
  why: string;
}

const SAME_TITLE = 0.8;

/** Whether the fix belongs in this entry: it is open, or someone resolved it by hand for this very fix. */
export function awaitsFix(board: Board, entry: Entry, fix: Fix): boolean {
  if (!isResolved(entry)) return true;
  if (entry.promoted_from.some(isFixId)) return false;
  const listsIt = listStandingCommits(fix).some((hash) => entriesListing(board)(hash).includes(entry));
  return listsIt || (entry.resolved ?? '') >= fix.startedAt.slice(0, 10);
}

function isPlainlySame(entry: Entry, fix: Fix): boolean {
  const isOnItsFiles = listPaths(entry).some((path) => listFixFiles(fix).includes(path));
  if (!isOnItsFiles && entry.affects) return false;
  if (sameThingKey(entry) === sameThingKey({ ...entry, title: fix.title })) return true;
  // A short title is inside many longer ones, so each must hold most of the other.
  const [shorter = 0, longer = 0] = [entry.title.length, fix.title.length].sort((a, b) => a - b);
  return isOnItsFiles && shorter * 2 >= longer && measureOverlap(entry.title, fix.title) >= SAME_TITLE;
}

/** The entry that a fix is about. A sign that points at several entries is passed over. */
export function findFixTarget(
  board: Board,
  fix: Fix,
  sameAs: string | undefined,
  { index }: BranchHistory,
): FixTarget | undefined {
  if (sameAs?.toLowerCase() === 'none') return undefined;
  if (sameAs) return { entry: board.require(sameAs, AN_ENTRY), why: 'a decision says so' };
  const ofFinding = listPromotedIds(board).get(fix.findingId ?? '');
  if (ofFinding) return { entry: ofFinding, why: 'its finding became that entry' };
  const commits = listStandingCommits(fix);
  const findNamed = (texts: (string | undefined)[]): Entry[] =>
    findIdsIn(texts.join('\n'))
      .flatMap((id) => board.all(id))
      .filter(isEntry);
  const signs: [string, Entry[]][] = [
    ['the fix names it', findNamed([fix.title, fix.symptom])],
    ['its commit names it', findNamed(commits.flatMap((hash) => [index?.get(hash)?.title, index?.get(hash)?.body]))],
    ['it lists the same commit', commits.flatMap(entriesListing(board))],
    ['the cause names it', findNamed([fix.cause])],
    ['it has the same title and file', board.entries.filter((entry) => isPlainlySame(entry, fix))],
  ];
  for (const [why, entries] of signs) {
    const [entry, ...others] = unique(entries).filter(
      (one) => one.type === 'bug' && !board.duplicates.has(one.id) && awaitsFix(board, one, fix),
    );
    if (entry && others.length === 0) return { entry, why };
  }
  return undefined;
}
