import { indexBy, memoize } from '../../common/collections.ts';
import { isBreakage, LINK_FIELDS } from '../../records/kinds.ts';
import { type Entry, isEntry, listPaths } from '../../records/record.ts';
import { tokenize } from '../../search/terms/tokenize.ts';
import type { Board } from '../../store/board.ts';

/** A fact that ties two entries. Patterns make no edges here: an entry links to its pattern instead. */
export interface Edge {
  from: Entry;
  to: Entry;
  kind: string;
  /** The field, or the file, that makes the tie. */
  value: string;
  /** 1 for a link that someone stated; otherwise how alike the two titles are. */
  strength: number;
}

export const SIMILAR = 'shared-file-and-wording';

/** A file that more entries than this touch says nothing about any two of them. */
const MOST_ENTRIES_ON_A_RARE_FILE = 12;
/** An entry with more files than this is a sweeping change, so only its main path is compared. */
const MOST_FILES_OF_A_FOCUSED_ENTRY = 8;
const LEAST_SIMILARITY = 0.4;

export const titleTerms = memoize(
  (entry: Entry) => new Set(tokenize(entry.title).filter((term) => !/^\d+$/.test(term))),
);

export const findEdges = memoize((board: Board): Edge[] => [...findStatedLinks(board), ...findSimilarPairs(board)]);

export const edgesByEntry = memoize((board: Board) => indexBy(findEdges(board), ({ from, to }) => [from, to]));

const RECURRENCE_KINDS = ['recurrence-of', 'related', SIMILAR];

/** Whether an edge suggests the same trouble twice. The other links order work, or settle which report stands. */
export function showsRecurrence({ from, to, kind }: Edge): boolean {
  return RECURRENCE_KINDS.includes(kind) && isBreakage(from) && isBreakage(to);
}

function findStatedLinks(board: Board): Edge[] {
  const edges: Edge[] = [];
  for (const from of board.entries) {
    for (const field of LINK_FIELDS) {
      for (const id of from[field]) {
        const to = board.find(id);
        if (to && to !== from && isEntry(to))
          edges.push({ from, to, kind: field.replace('_', '-'), value: field, strength: 1 });
      }
    }
  }
  return edges;
}

const tyingFiles = memoize((entry: Entry): string[] => {
  const paths = listPaths(entry);
  const focused = paths.length > MOST_FILES_OF_A_FOCUSED_ENTRY ? paths.slice(0, 1) : paths;
  return focused.filter((path) => !path.endsWith('/'));
});

function withoutFolders(byPath: Map<string, Entry[]>): [string, Entry[]][] {
  const folders = new Set<string>();
  for (const path of byPath.keys()) {
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1)) folders.add(path.slice(0, end));
  }
  return [...byPath].filter(([path]) => !folders.has(path));
}

function findSimilarPairs(board: Board): Edge[] {
  const rare = withoutFolders(indexBy(board.entries, tyingFiles)).filter(
    ([, entries]) => entries.length > 1 && entries.length <= MOST_ENTRIES_ON_A_RARE_FILE,
  );
  if (rare.length === 0) return [];
  const similarity = titleSimilarity(board.entries);
  const edges = new Map<string, Edge>();
  for (const [value, entries] of rare) {
    entries.forEach((from, index) => {
      for (const to of entries.slice(index + 1)) {
        const strength = similarity(from, to);
        if (strength >= LEAST_SIMILARITY)
          edges.set(`${from.file}\0${to.file}`, { from, to, kind: SIMILAR, value, strength });
      }
    });
  }
  return [...edges.values()];
}

/** The cosine of two titles, with rare words counting most. One shared word is not enough. */
function titleSimilarity(entries: readonly Entry[]): (a: Entry, b: Entry) => number {
  const counts = new Map<string, number>();
  for (const entry of entries) for (const term of titleTerms(entry)) counts.set(term, (counts.get(term) ?? 0) + 1);
  // On a small board every word would look common, so it is treated as part of a larger one.
  const size = entries.length + 20;
  const weigh = (terms: Iterable<string>): number => {
    let sum = 0;
    for (const term of terms) sum += Math.log(size / (counts.get(term) ?? 1)) ** 2;
    return sum;
  };
  return (a, b) => {
    const [ofA, ofB] = [titleTerms(a), titleTerms(b)];
    const shared = [...ofA].filter((term) => ofB.has(term));
    return shared.length < 2 ? 0 : Math.min(0.99, weigh(shared) / Math.sqrt(weigh(ofA) * weigh(ofB)));
  };
}
