import { indexBy, memoize, recentlyUsed } from '../records/collections.ts';
import { DAY_MS } from '../records/dates.ts';
import { bodyOf } from '../records/frontmatter-fields.ts';
import { idsOf, shortHash } from '../records/ids.ts';
import { PLACEHOLDER_CRITERION } from '../records/kinds.ts';
import { discoveredTime, type Entry, type Learning, pathsOf, stateOf } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { cacheName, readBoardCache, saveCacheLater } from '../store/cache.ts';
import type { Since } from './history/aftermath.ts';
import { aftermathOf } from './history/history.ts';
import { revertsOf } from './history/reverts.ts';
import type { IncidentFacts, IncidentSource } from './incidents.ts';
import { Corpus, type Document } from './ranking/corpus.ts';
import { search } from './ranking/search.ts';
import { syncCorpus } from './ranking/sync-corpus.ts';

export type Searchable = Entry | Learning;

const MOST_BOARDS_IN_MEMORY = 16;
const indexes = recentlyUsed<{ corpus: Corpus; board?: Board }>(MOST_BOARDS_IN_MEMORY);

export const keyOf = memoize((record: Searchable): string => `${record.id}@${record.digest}`);

export const recordsByKey = memoize((board: Board) => {
  const records = new Map<string, Searchable>();
  for (const record of [...board.entries, ...board.learnings]) records.set(keyOf(record), record);
  return records;
});

/** The ids of the hypotheses and learnings that cite each entry or commit. */
export const citations = memoize((board: Board) =>
  indexBy([...board.hypotheses, ...board.learnings], (record) =>
    record.type === 'hypothesis' ? [...record.derived_from, ...record.commits] : record.derived_from,
  ),
);

/** What its author wrote, without the headings and placeholders that every record has. */
function proseOf(board: Board, record: Searchable): string {
  try {
    return bodyOf(board.readMasked(record))
      .replace(PLACEHOLDER_CRITERION, '')
      .replace(
        /^## (?:Done when|Details|Evidence|Comments|Takeaway|Sources|Pattern history|When this applies)\r?$|^(?:- \[[ x]\]|- \*\*.{1,120}?\*\* \S+Z:|>)/gm,
        '',
      );
  } catch {
    // It was changed or removed since the scan, and the next scan gives it a new key.
    return '';
  }
}

const filesOf = (record: Searchable): string[] => (record.type === 'learning' ? record.applies_to : pathsOf(record));

export function documentOf(board: Board, record: Searchable): Omit<Document, 'key'> {
  const labels = record.type === 'learning' ? record.pattern : [...record.pattern, ...record.tags];
  const body = [proseOf(board, record), ...labels].join('\n');
  return { title: record.title, body, files: filesOf(record), time: discoveredTime(record) ?? 0 };
}

/** The end of the last day that a record speaks of, so that its own fix does not count as a rewrite. */
export function citedAt(record: Searchable): Since {
  return { time: (Date.parse(record.resolved ?? '') || discoveredTime(record) || Date.now()) + DAY_MS };
}

export function factsOfRecord(board: Board, record: Searchable): IncidentFacts {
  const aftermath = aftermathOf(board.ref.checkout);
  const [revert] = record.type === 'learning' ? [] : revertsOf(aftermath, record.commits, [record.id]);
  return {
    aftermath,
    since: citedAt(record),
    reverted_by: revert && shortHash(revert.hash),
    reverted_because: revert?.reason || undefined,
    id: record.id,
    kind: 'entry',
    title: record.title,
    date: record.discovered ?? null,
    status: stateOf(record),
    files: filesOf(record),
    cited_by: idsOf(citations(board).get(record.id) ?? []),
    body: record.type === 'learning' ? record.content.takeaway : proseOf(board, record),
  };
}

/** The text index of a board's entries and learnings. Only records that changed are indexed again. */
function corpusOf(board: Board): Corpus {
  const { dir, checkout } = board.ref;
  const index = indexes(dir, () => ({ corpus: readBoardCache(board.ref, 'words', Corpus.decode) ?? new Corpus() }));
  if (index.board !== board && syncCorpus(index.corpus, recordsByKey(board), (record) => documentOf(board, record))) {
    saveCacheLater(checkout, cacheName(board.ref, 'words'), () => index.corpus.encode());
  }
  index.board = board;
  return index.corpus;
}

export function recordSource(board: Board, accept: (record: Searchable) => boolean = () => true): IncidentSource {
  const records = recordsByKey(board);
  return {
    corpus: corpusOf(board),
    accept: (key) => {
      const record = records.get(key);
      return record !== undefined && !(record.type === 'learning' && record.status === 'resolved') && accept(record);
    },
    factsOf: (key) => {
      const record = records.get(key);
      return record && factsOfRecord(board, record);
    },
  };
}

/** The entries and learnings that hold every word of `text`, best first. */
export function searchRecords(board: Board, text: string): Searchable[] {
  const records = recordsByKey(board);
  return search(corpusOf(board), text).flatMap((key) => records.get(key) ?? []);
}
