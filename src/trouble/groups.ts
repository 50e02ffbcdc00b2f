import { fingerprint } from '../common/digest.ts';
import { type HistoryOptions, type Indexing, loadHistory } from '../history/history.ts';
import type { HistoryIndex } from '../history/history-index.ts';
import { entriesListing } from '../history/listed-commits.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';
import { GitError, keepAlive } from '../store/git/run.ts';
import { describeRecurrence, type TroubleWording } from './describe.ts';
import { loadPastFixes, type PastFix } from './past-fixes.ts';
import { findRecurrences } from './recurring.ts';

/** Fixes of one problem that keeps returning. */
export interface TroubleGroup extends TroubleWording {
  id: string;
  /** Latest first. */
  commits: PastFix[];
}

interface Trouble {
  /** Best first. */
  groups: TroubleGroup[];
  /** Why history is absent or incomplete. */
  warnings: string[];
  /** Present while only the latest commits of a long history are in. */
  indexing?: Indexing;
}

const searches = new WeakMap<HistoryIndex, { work: Promise<Trouble>; found?: Trouble }>();

export function nameGroupAfter(fix: PastFix | undefined): string {
  return `t-${fingerprint(fix?.hash, 8)}`;
}

async function buildGroups(checkout: Checkout, index: HistoryIndex): Promise<Trouble> {
  try {
    const groups = findRecurrences(await loadPastFixes(checkout, index)).map((group) => ({
      // The first fix names a group, so the id stays when another joins.
      id: nameGroupAfter(group.fixes.at(-1)),
      ...describeRecurrence(group),
      commits: group.fixes,
    }));
    return { groups, warnings: [] };
  } catch (error) {
    searches.delete(index);
    if (error instanceof GitError) return { groups: [], warnings: [`The fixes were not compared: ${error.message}.`] };
    throw error;
  }
}

/** Every group, adopted or not. Without `wait`, there are none until the search has ended in the background. */
export async function troubleGroups(checkout: Checkout, options: HistoryOptions): Promise<Trouble> {
  const { index, warnings, indexing } = await loadHistory(checkout, { ...options, messagesOnly: true });
  if (!index) return { groups: [], warnings };
  let search = searches.get(index);
  if (!search) {
    const started = { work: buildGroups(checkout, index) };
    // A caller that waits gets the error.
    started.work.then((found) => Object.assign(started, { found })).catch(() => undefined);
    searches.set(index, started);
    search = started;
  }
  const found = options.wait ? await keepAlive(search.work) : search.found;
  return {
    groups: found?.groups ?? [],
    warnings: [...warnings, ...(found?.warnings ?? [])],
    indexing: index.store.origin.extent === 'latest' ? indexing : undefined,
  };
}

export function hasPattern(board: Board, { hash }: PastFix): boolean {
  return entriesListing(board)(hash).some((entry) => entry.pattern_ids.length > 0);
}

/** The groups that are news to this board. A reader may have left a fix out of a pattern, so only a later one counts. */
export async function findTrouble(board: Board, options: HistoryOptions): Promise<Trouble> {
  const { groups, ...notes } = await troubleGroups(board.ref.checkout, options);
  const isKnown = ({ commits: [latest, ...earlier] }: TroubleGroup): boolean =>
    latest !== undefined && hasPattern(board, latest) && earlier.some((fix) => hasPattern(board, fix));
  return { groups: groups.filter((group) => !isKnown(group)), ...notes };
}
