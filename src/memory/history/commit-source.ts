import { indexBy, memoize } from '../../records/collections.ts';
import { idsOf, shortHash } from '../../records/ids.ts';
import type { BoardRecord, Entry, Hypothesis } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { IncidentFacts, IncidentSource } from '../incidents.ts';
import { factsOfRecord } from '../record-index.ts';
import type { Aftermath } from './aftermath.ts';
import { aftermathOf } from './history.ts';
import { type Commit, dateOf, type HistoryIndex } from './history-index.ts';
import { isSameCommit, SHORTEST_HASH } from './reverts.ts';

function finderOf<Citing extends Entry | Hypothesis>(records: readonly Citing[]): (hash: string) => Citing[] {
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
export const entriesListing = memoize((board: Board) => finderOf(board.entries));
const hypothesesCiting = memoize((board: Board) => finderOf(board.hypotheses));

function factsOfCommit(board: Board, commit: Commit, aftermath: Aftermath, isRevert: boolean): IncidentFacts {
  const { hash, title, body, files, isFix, order } = commit;
  const revert = aftermath.reverts.get(hash);
  const purpose = isFix ? 'fix' : 'change';
  const standing = isRevert ? 'revert' : purpose;
  return {
    id: hash,
    kind: 'commit',
    title,
    body,
    files,
    date: dateOf(commit),
    since: { order },
    aftermath,
    status: revert ? 'reverted' : standing,
    cited_by: idsOf(hypothesesCiting(board)(hash)),
    reverted_by: revert && shortHash(revert.hash),
    reverted_because: revert?.reason || undefined,
  };
}

/** Commits as incidents. One that an entry lists is shown as that entry, and a revert as the change that failed. */
export function commitSource(board: Board, index: HistoryIndex, known: readonly BoardRecord[] = []): IncidentSource {
  const listing = entriesListing(board);
  const aftermath = aftermathOf(board.ref.checkout);
  const failedChangeOf = (hash: string): string | undefined =>
    index.traces
      .get(hash)
      ?.undid?.map((target) => target.hash)
      .find((target) => index.rows.has(target) && aftermath.reverts.has(target) && listing(target).length === 0);
  return {
    corpus: index.corpus,
    accept: (hash) => known.length === 0 || !listing(hash).some((entry) => known.includes(entry)),
    factsOf: (hash) => {
      const [entry] = listing(hash);
      if (entry) return factsOfRecord(board, entry);
      const commit = index.get(failedChangeOf(hash) ?? hash);
      return commit && factsOfCommit(board, commit, aftermath, index.traces.get(commit.hash)?.undid !== undefined);
    },
  };
}
