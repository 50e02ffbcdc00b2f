import { randomUUID } from 'node:crypto';
import { Corpus, type PackedCorpus } from '../../search/index/corpus.ts';
import type { Code } from '../../search/terms/code-terms.ts';
import { readCache, saveCacheLater } from '../../store/cache.ts';
import { type Checkout, checkoutKey } from '../../store/checkout.ts';
import { type Packed, pack, unpack } from '../../store/packing.ts';
import type { FileMarks } from '../diffs/commit-marks.ts';
import { type Commit, type Gaps, HistoryIndex, type Position, type Trace } from '../history-index.ts';
import { CommitStore } from './commit-store.ts';
import { MarkStore } from './mark-store.ts';
import { PackedLines, type SavedLines } from './packed-lines.ts';

// All worktrees share one large snapshot. Each stores only its difference, so a new commit means a small write.

type Snapshot = Pick<CommitStore, 'origin' | 'gaps' | 'functionLines' | 'withCause' | 'traces' | 'unread'> & {
  id: string;
  position: Position;
  rows: SavedLines;
  functions: SavedLines;
  marks: MarkStore['saved'];
  corpus: PackedCorpus;
};

/** `present` covers the snapshot's commits, and `added` are the worktree's others. */
export interface Difference extends Position {
  snapshotId: string;
  gaps?: Gaps;
  /** Those of all its commits, for hooks that read nothing else. */
  traces: ReadonlyMap<string, Trace>;
  added: { commit: Commit; code?: Code; marks: FileMarks[]; isUnread: boolean }[];
}

/** The caches that hold a snapshot. `unfinished` is what a build that was stopped goes on from. */
export const SNAPSHOTS = { whole: 'history', latest: 'history-latest', unfinished: 'history-unfinished' } as const;

/** Past this many new commits, a new snapshot is the smaller thing to keep. */
const MOST_ADDED = 300;

const differenceName = (checkout: Checkout): string => `history-${checkoutKey(checkout)}`;

export function encodeSnapshot({ store, head, mark, present }: HistoryIndex): Packed {
  const { origin, gaps, functionLines, withCause, traces, unread, rows, functions, marks, corpus } = store;
  store.snapshot = { id: randomUUID(), size: corpus.size, code: new Map() };
  return pack({
    ...{ origin, gaps, functionLines, withCause, traces, unread },
    id: store.snapshot.id,
    position: { head, mark, present },
    rows: rows.saved,
    functions: functions.saved,
    marks: marks.saved,
    corpus: corpus.pack(),
  } satisfies Snapshot);
}

/** The index of the worktree that saved the snapshot. */
export function loadSnapshot(checkout: Checkout, kind: keyof typeof SNAPSHOTS): HistoryIndex | undefined {
  return readCache(checkout, SNAPSHOTS[kind], (...parts) => {
    const { id, position, rows, functions, marks, corpus, ...plain } = unpack<Snapshot>(...parts);
    const store = Object.assign(new CommitStore(plain.origin), plain, {
      rows: new PackedLines(rows),
      functions: new PackedLines(functions),
      marks: new MarkStore(marks),
      corpus: Corpus.unpack(corpus),
    });
    store.snapshot = { id, size: store.corpus.size, code: new Map() };
    return new HistoryIndex(store, position);
  });
}

export function readDifference(checkout: Checkout): Difference | undefined {
  return readCache(checkout, differenceName(checkout), unpack<Difference>);
}

/** The index that this worktree saved last, if it was made on this store. */
export function loadDifference(checkout: Checkout, store: CommitStore): HistoryIndex | undefined {
  const difference = readDifference(checkout);
  if (!difference || difference.snapshotId !== store.snapshot?.id) return undefined;
  const { head, mark, gaps, traces, added } = difference;
  for (const { commit, code, marks, isUnread } of added) {
    if (store.corpus.has(commit.hash)) continue;
    store.put(commit, isUnread || code !== undefined, traces.get(commit.hash));
    if (code) store.addDiff(commit.hash, { functions: commit.functions ?? [], code: code.slice() }, marks);
  }
  store.gaps = gaps ?? store.gaps;
  const present = new Uint8Array(store.corpus.size);
  present.set(difference.present);
  for (const { commit } of added) present[store.corpus.findSlot(commit.hash) as number] = 1;
  return new HistoryIndex(store, { head, mark, present });
}

function encodeDifference(index: HistoryIndex): Packed {
  const { store, head, mark, present, traces } = index;
  const { id, size, code } = store.snapshot as NonNullable<CommitStore['snapshot']>;
  const added = store.corpus.columns.keys.slice(size).flatMap((hash) => {
    const commit = index.get(hash);
    return commit
      ? { commit, code: code.get(hash), marks: store.getMarks(commit), isUnread: store.unread.has(hash) }
      : [];
  });
  const position = { head, mark, present: present.subarray(0, size) };
  return pack({ ...position, snapshotId: id, gaps: store.gaps, traces, added } satisfies Difference);
}

export function saveIndexLater(checkout: Checkout, index: HistoryIndex): void {
  const { store } = index;
  if (!store.snapshot || store.corpus.size - store.snapshot.size > MOST_ADDED)
    saveCacheLater(checkout, SNAPSHOTS[store.origin.extent], () => encodeSnapshot(index));
  saveCacheLater(checkout, differenceName(checkout), () => encodeDifference(index));
}
