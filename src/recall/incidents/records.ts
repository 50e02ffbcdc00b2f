import { indexBy, memoize } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import type { Since } from '../../history/aftermath.ts';
import { loadAftermath } from '../../history/history.ts';
import { findReverts } from '../../history/reverts.ts';
import { listIds, shortHash } from '../../records/ids.ts';
import { describeState, discoveredTime } from '../../records/record.ts';
import { indexRecords, listRecordFiles, readProse, recordsByKey, type Searchable } from '../../search/record-index.ts';
import type { Board } from '../../store/board.ts';
import { type IncidentFacts, type IncidentSource, readStatedCause } from './incidents.ts';

/** The hypotheses and learnings that cite each entry or commit. */
const citations = memoize((board: Board) =>
  indexBy([...board.hypotheses, ...board.learnings.filter(({ status }) => status !== 'resolved')], (record) =>
    record.type === 'hypothesis' ? [...record.derived_from, ...record.commits] : record.derived_from,
  ),
);

/**
 * The end of the day on which a record was resolved, or else found, so that its own fix does not count as a rewrite.
 */
export function citedAt(record: Searchable): Since {
  return { time: (Date.parse(record.resolved ?? '') || discoveredTime(record) || Date.now()) + DAY_MS };
}

export function factsOfRecord(board: Board, record: Searchable): IncidentFacts {
  const aftermath = loadAftermath(board.ref.checkout);
  const [revert] = record.type === 'learning' ? [] : findReverts(aftermath, record.commits, [record.id]);
  const body = record.type === 'learning' ? record.content.takeaway : readProse(board, record);
  return {
    ...readStatedCause(body),
    aftermath,
    since: citedAt(record),
    reverted_by: revert && shortHash(revert.hash),
    reverted_because: revert?.reason || undefined,
    id: record.id,
    kind: 'entry',
    title: record.title,
    date: record.discovered ?? null,
    status: describeState(record),
    files: listRecordFiles(record),
    cited_by: listIds(citations(board).get(record.id) ?? []),
    body,
  };
}

export function recordSource(board: Board, accept: (record: Searchable) => boolean = () => true): IncidentSource {
  const records = recordsByKey(board);
  return {
    corpus: indexRecords(board),
    accept: (key) => {
      const record = records.get(key);
      return record !== undefined && !(record.type === 'learning' && record.status === 'resolved') && accept(record);
    },
    describe: (key) => {
      const record = records.get(key);
      return record && factsOfRecord(board, record);
    },
  };
}
