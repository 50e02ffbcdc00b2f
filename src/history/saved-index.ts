import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { Corpus } from '../search/index/corpus.ts';
import type { Code } from '../search/terms/code-terms.ts';
import { readCache, saveCacheLater } from '../store/cache.ts';
import { type Checkout, checkoutKey } from '../store/checkout.ts';
import type { FileMarks } from './diffs/commit-marks.ts';
import { type Gaps, HistoryIndex, type Trace } from './history-index.ts';

// All worktrees share one large snapshot. Each stores only its difference, so a new commit means a small write.

export interface Position {
  head?: string;
  mark: string;
  shallow: string;
  lastOrder: number;
  gaps?: Gaps;
  traces: Map<string, Trace>;
  snapshotId: string;
}

type Snapshot = Position & {
  rows: Map<string, string>;
  unread: Set<string>;
  marks: HistoryIndex['marks'];
  corpus: Uint8Array;
};
type Difference = Position & {
  changed: { hash: string; row?: string; code?: Code; marks?: FileMarks[]; isUnread: boolean }[];
};

/** Asked at the time of saving: an index in the middle of an update is not saved. */
type IsWhole = (index: HistoryIndex) => boolean;

const SNAPSHOT = 'history';

const differenceName = (checkout: Checkout): string => `history-${checkoutKey(checkout)}`;

export function readDifference(checkout: Checkout): Difference | undefined {
  return readCache(checkout, differenceName(checkout), (bytes) => deserialize(bytes) as Difference);
}

export function loadIndex(checkout: Checkout, isWhole: IsWhole): HistoryIndex | undefined {
  return readCache(checkout, SNAPSHOT, (bytes) => {
    const snapshot = deserialize(bytes) as Snapshot;
    const index = new HistoryIndex();
    index.rows = snapshot.rows;
    index.unread = snapshot.unread;
    index.marks = snapshot.marks;
    index.corpus = Corpus.decode(snapshot.corpus);
    index.snapshot = { id: snapshot.snapshotId, changed: new Map() };
    const saved = readDifference(checkout);
    const difference = saved?.snapshotId === snapshot.snapshotId ? saved : undefined;
    for (const { hash, row, code, marks = [], isUnread } of difference?.changed ?? []) {
      if (row) {
        index.put(JSON.parse(row));
        index.unread.add(hash);
        index.addMarks(hash, marks);
        if (!isUnread) index.addChange(hash, { functions: [], code: code?.slice() ?? new Uint32Array() });
      } else index.remove(hash);
    }
    // Hooks read the difference alone, so a lost one is written again even if HEAD never moves.
    if (!saved) saveIndexLater(checkout, index, isWhole);
    const { head, mark, shallow, lastOrder, gaps, traces } = difference ?? snapshot;
    return Object.assign(index, { head, mark, shallow, lastOrder, gaps, traces });
  });
}

export function saveIndexLater(checkout: Checkout, index: HistoryIndex, isWhole: IsWhole): void {
  const position = (): Position => {
    const { head, mark, shallow, lastOrder, gaps, traces, snapshot } = index;
    if (!isWhole(index)) throw new Error('The history index is being updated.');
    return { head, mark, shallow, lastOrder, gaps, traces, snapshotId: snapshot?.id ?? '' };
  };
  if (!index.snapshot) {
    saveCacheLater(checkout, SNAPSHOT, () => {
      const { rows, unread, marks, corpus } = index;
      const snapshot = { ...position(), snapshotId: randomUUID(), rows, unread, marks, corpus: corpus.encode() };
      index.snapshot = { id: snapshot.snapshotId, changed: new Map() };
      return serialize(snapshot);
    });
  }
  saveCacheLater(checkout, differenceName(checkout), () => {
    const changed = [...(index.snapshot?.changed ?? [])].map(([hash, code]) => ({
      hash,
      row: index.rows.get(hash),
      code,
      marks: index.marks.get(hash),
      isUnread: index.unread.has(hash),
    }));
    return serialize({ ...position(), changed });
  });
}
