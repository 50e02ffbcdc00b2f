import type { Aftermath } from '../../history/aftermath.ts';
import { loadAftermath } from '../../history/history.ts';
import { type Commit, formatDay, type HistoryIndex } from '../../history/history-index.ts';
import { entriesListing, hypothesesCiting } from '../../history/listed-commits.ts';
import { listIds, shortHash } from '../../records/ids.ts';
import { isFeature } from '../../records/kinds.ts';
import type { BoardRecord } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { factsOfFix, findFixCarriedBy } from './inbox.ts';
import type { IncidentFacts, IncidentSource } from './incidents.ts';
import { factsOfRecord } from './records.ts';
import { readStatedCause } from './stated-cause.ts';

function factsOfCommit(board: Board, commit: Commit, aftermath: Aftermath, isRevert: boolean): IncidentFacts {
  const { hash, title, body, files, functions = [], isFix, order } = commit;
  const revert = aftermath.reverts.get(hash);
  // A feature closes its ticket with "Fixes #12" too.
  const purpose = isFix && !entriesListing(board)(hash).some(isFeature) ? 'fix' : 'change';
  const standing = isRevert ? 'revert' : purpose;
  return {
    id: hash,
    kind: 'commit',
    title,
    ...readStatedCause(body),
    body,
    files,
    functions,
    date: formatDay(commit),
    since: { order },
    aftermath,
    status: revert ? 'reverted' : standing,
    cited_by: listIds(hypothesesCiting(board)(hash)),
    reverted_by: revert && shortHash(revert.hash),
    reverted_because: revert?.reason || undefined,
  };
}

/**
 * Commits as incidents. One that an entry lists is shown as that entry, and a revert as the change that failed. A
 * feature's commit stays a commit, since it may have brought the bug in.
 */
export function commitSource(
  board: Board,
  index: HistoryIndex,
  { known = [], before = Number.POSITIVE_INFINITY }: { known?: readonly BoardRecord[]; before?: number } = {},
): IncidentSource {
  const { corpus } = index;
  // A project's first commit brought everything in, which is no news to an agent that has not asked.
  const [first = ''] = index.hashes;
  const isHidden = (hash: string): boolean =>
    corpus.timeOf(hash) > before || (hash === first && Number.isFinite(before) && !index.get(first)?.isFix);
  const listing = entriesListing(board);
  const findEntry = (hash: string) => listing(hash).find((entry) => !isFeature(entry));
  const aftermath = loadAftermath(board.ref.checkout);
  const findFailedChange = (hash: string): string | undefined =>
    index.traces
      .get(hash)
      ?.undid?.map((target) => target.hash)
      .find((target) => index.has(target) && aftermath.reverts.has(target) && !findEntry(target));
  return {
    corpus,
    aftermath,
    accept: (hash) =>
      before > 0 && !isHidden(hash) && (known.length === 0 || !listing(hash).some((entry) => known.includes(entry))),
    describe: (hash) => {
      const entry = findEntry(hash);
      if (entry) return factsOfRecord(board, entry);
      const shown = findFailedChange(hash) ?? hash;
      const fix = findFixCarriedBy(board, shown);
      if (fix) return factsOfFix(board, fix, index);
      const commit = index.get(shown);
      return commit && factsOfCommit(board, commit, aftermath, index.traces.get(commit.hash)?.undid !== undefined);
    },
  };
}
