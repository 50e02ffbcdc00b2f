import { indexBy } from '../common/collections.ts';
import { fingerprint } from '../common/digest.ts';
import { clip } from '../common/text.ts';
import { type HistoryOptions, loadAftermath, loadHistory } from '../history/history.ts';
import { type Commit, formatDay, type HistoryIndex } from '../history/history-index.ts';
import { entriesListing } from '../history/listed-commits.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';
import { findRecurrences } from './recurring.ts';

/** Fixes that keep returning to the same code for a similar reason. */
export interface TroubleSpot {
  id: string;
  title: string;
  files: string[];
  /** Latest first. */
  commits: { id: string; title: string; date: string }[];
}

export interface TroubleGroup extends Omit<TroubleSpot, 'commits'> {
  words: string[];
  commits: Commit[];
}

const MOST_FILES = 3;
const known = new WeakMap<HistoryIndex, { mark: string; groups: TroubleGroup[] }>();

function buildGroups(checkout: Checkout, index: HistoryIndex): TroubleGroup[] {
  const aftermath = loadAftermath(checkout);
  const fixes = [...index.commits()]
    .filter(({ hash, isFix }) => isFix && !index.traces.get(hash)?.undid)
    .sort((a, b) => a.order - b.order)
    .map((fix) => ({ ...fix, files: fix.files.flatMap((path) => aftermath.findSurvivor(path, fix) ?? []) }));
  return findRecurrences(fixes).map(({ file, terms, words, commits }) => {
    const common = [...indexBy(commits, ({ files }) => files)].filter(([, some]) => some.length > commits.length / 2);
    return {
      id: `t-${fingerprint([file, terms], 8)}`,
      title: `${clip(words.join(' '), 80)} in ${file}`,
      words,
      commits,
      files: [...new Set([file, ...common.map(([path]) => path)])].slice(0, MOST_FILES),
    };
  });
}

/** Every group, adopted or not, and why history is absent if it is. */
export async function troubleGroups(
  board: Board,
  options: HistoryOptions,
): Promise<{ groups: TroubleGroup[]; warnings: string[] }> {
  const { checkout } = board.ref;
  const { index, warnings } = await loadHistory(checkout, options);
  if (index && known.get(index)?.mark !== index.mark)
    known.set(index, { mark: index.mark, groups: buildGroups(checkout, index) });
  return { groups: (index && known.get(index)?.groups) ?? [], warnings };
}

export function isAdopted(board: Board, { commits }: TroubleGroup): boolean {
  return commits.every(({ hash }) => entriesListing(board)(hash).some((entry) => entry.pattern_ids.length > 0));
}

/** The groups that are not adopted yet, best first. */
export async function findTrouble(
  board: Board,
  options: HistoryOptions,
): Promise<{ spots: TroubleSpot[]; warnings: string[] }> {
  const { groups, warnings } = await troubleGroups(board, options);
  const spots = groups
    .filter((group) => !isAdopted(board, group))
    .map(
      ({ id, title, files, commits }): TroubleSpot => ({
        id,
        title,
        files,
        commits: commits.map((commit) => ({ id: commit.hash, title: commit.title, date: formatDay(commit) })),
      }),
    );
  return { spots, warnings };
}
