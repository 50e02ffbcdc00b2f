import { indexBy, memoize } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import type { Since } from '../../history/aftermath.ts';
import { loadAftermath } from '../../history/history.ts';
import { findReverts } from '../../history/reverts.ts';
import { listIds, shortHash } from '../../records/ids.ts';
import { isFeature } from '../../records/kinds.ts';
import { describeState, discoveredTime } from '../../records/record.ts';
import { indexRecords, listRecordFiles, readProse, recordsByKey, type Searchable } from '../../search/record-index.ts';
import type { Board } from '../../store/board.ts';
import type { IncidentFacts, IncidentSource } from './incidents.ts';
import { readStatedCause } from './stated-cause.ts';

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

const getKnownLesson = memoize((_feature: Searchable): { hasLesson?: boolean } => ({}));

/** A retired learning is no lead. Nor is a feature, unless it states a cause or a dead end. */
export function isLead(board: Board, record: Searchable): boolean {
  if (record.type === 'learning') return record.status !== 'resolved';
  if (!isFeature(record)) return true;
  const known = getKnownLesson(record);
  known.hasLesson ??= Object.values(readStatedCause(readProse(board, record))).some(Boolean);
  return known.hasLesson;
}

export function recordSource(board: Board, accept: (record: Searchable) => boolean = () => true): IncidentSource {
  const records = recordsByKey(board);
  return {
    corpus: indexRecords(board),
    accept: (key) => {
      const record = records.get(key);
      return record !== undefined && accept(record) && isLead(board, record);
    },
    describe: (key) => {
      const record = records.get(key);
      return record && factsOfRecord(board, record);
    },
  };
}
