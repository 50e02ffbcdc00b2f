import { indexBy, memoize } from '../common/collections.ts';
import type { Entry, Hypothesis } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { isSameCommit, SHORTEST_HASH } from './reverts.ts';

function createFinder<Citing extends Entry | Hypothesis>(records: readonly Citing[]): (hash: string) => Citing[] {
  const byOpening = indexBy(
    records,
    ({ commits }) => new Set(commits.map((hash) => hash.slice(0, SHORTEST_HASH).toLowerCase())),
  );
  return (hash) =>
    (byOpening.get(hash.slice(0, SHORTEST_HASH)) ?? []).filter(({ commits }) =>
      commits.some((listed) => isSameCommit(listed, hash)),
    );
}

/** Finds the entries that list a commit. */
export const entriesListing = memoize((board: Board) => createFinder(board.entries));
export const hypothesesCiting = memoize((board: Board) => createFinder(board.hypotheses));
