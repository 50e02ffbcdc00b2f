import { memoize, recentlyUsed } from '../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../common/limits.ts';
import { sliceBody } from '../records/frontmatter/spans.ts';
import { PLACEHOLDER_CRITERION } from '../records/kinds.ts';
import { discoveredTime, type Entry, type Learning, listPaths } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { cacheName, readBoardCache, saveCacheLater } from '../store/cache.ts';
import { pack, unpack } from '../store/packing.ts';
import { Corpus, type Document } from './index/corpus.ts';
import { syncCorpus } from './index/sync-corpus.ts';
import { search } from './search.ts';

export type Searchable = Entry | Learning;

const indexes = recentlyUsed<{ corpus: Corpus; board?: Board }>(MOST_BOARDS_IN_MEMORY);

const getIndexKey = memoize((record: Searchable): string => `${record.id}@${record.digest}`);

export const recordsByKey = memoize((board: Board) => {
  const records = new Map<string, Searchable>();
  for (const record of [...board.entries, ...board.learnings]) records.set(getIndexKey(record), record);
  return records;
});

/** What its author wrote, without the headings and placeholders that every record has. */
export function readProse(board: Board, record: Searchable): string {
  try {
    return sliceBody(board.readMasked(record))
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

export const listRecordFiles = (record: Searchable): string[] =>
  record.type === 'learning' ? record.applies_to : listPaths(record);

export function toDocument(board: Board, record: Searchable): Omit<Document, 'key'> {
  const labels = record.type === 'learning' ? record.pattern : [...record.pattern, ...record.tags];
  const body = [readProse(board, record), ...labels].join('\n');
  return { title: record.title, body, files: listRecordFiles(record), time: discoveredTime(record) ?? 0 };
}

/** The text index of a board's entries and learnings. Only records that changed are indexed again. */
export function indexRecords(board: Board): Corpus {
  const { dir, checkout } = board.ref;
  const index = indexes(dir, () => ({
    corpus: readBoardCache(board.ref, 'words', (...parts) => Corpus.unpack(unpack(...parts))) ?? new Corpus(),
  }));
  if (index.board !== board && syncCorpus(index.corpus, recordsByKey(board), (record) => toDocument(board, record))) {
    saveCacheLater(checkout, cacheName(board.ref, 'words'), () => pack(index.corpus.pack()));
  }
  index.board = board;
  return index.corpus;
}

/** The entries and learnings that hold every word of `text`, best first. */
export function searchRecords(board: Board, text: string): Searchable[] {
  const records = recordsByKey(board);
  return search(indexRecords(board), text).flatMap((key) => records.get(key) ?? []);
}
