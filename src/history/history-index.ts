import { classifyFile } from '../common/file-kinds.ts';
import type { Corpus, Document } from '../search/index/corpus.ts';
import type { FileMarks } from './diffs/commit-marks.ts';
import type { CommitStore } from './indexing/commit-store.ts';
import type { Message } from './message.ts';

export interface Commit extends Message {
  hash: string;
  time: number;
  /** Greater than that of any of its ancestors. */
  order: number;
  /** Source files first. */
  files: string[];
  /** The functions that it changed, once its diff is read. */
  functions?: string[];
  isFix: boolean;
}

/** What git could not read. */
export interface Gaps {
  /** When the first gap was found. */
  since: number;
  lacksCommits?: true;
  lacksLineCounts?: true;
  lacksDiffs?: true;
}

/**
 * A commit's renames, deletions, large edits and reverts. Traces are small, so a hook can load them without the index.
 */
export interface Trace {
  hash: string;
  time: number;
  order: number;
  renames?: [from: string, to: string][];
  deletions?: string[];
  edits?: [path: string, added: number, deleted: number][];
  /** The commits that it undid, and the entries that those named. */
  undid?: { hash: string; entries: string[] }[];
  reason?: string;
  /** Git could not tell what it changed. */
  lacksFiles?: true;
}

/** Where a worktree stood, and which of a store's commits it had there. */
export interface Position {
  head?: string;
  mark: string;
  /** 1 at the slot of each commit that it had. */
  present: Uint8Array;
}

const WEIGHT_OF_OTHER_CHANGE = 0.85;

export const formatDay = ({ time }: { time: number }): string => new Date(time).toJSON()?.slice(0, 10) ?? '';

export function documentOfCommit({ hash, title, body, files, time, isFix }: Omit<Commit, 'order'>): Document {
  const written = files.filter((path) => classifyFile(path) !== 'generated');
  return { key: hash, title, body, files: written, time, weight: isFix ? 1 : WEIGHT_OF_OTHER_CHANGE };
}

/** The commits that one HEAD has. They never change, though their diffs may come later. */
export class HistoryIndex implements Position {
  readonly store: CommitStore;
  readonly head: string | undefined;
  readonly mark: string;
  readonly present: Uint8Array;
  #hashes: string[] | undefined;
  #traces: Map<string, Trace> | undefined;
  #search: { revision: number; corpus: Corpus } | undefined;

  constructor(store: CommitStore, { head, mark, present }: Position) {
    this.store = store;
    this.head = head;
    this.mark = mark;
    this.present = present;
  }

  /** Oldest first. */
  get hashes(): readonly string[] {
    this.#hashes ??= this.store.corpus.columns.keys.filter((_, slot) => this.present[slot]);
    return this.#hashes;
  }

  get size(): number {
    return this.corpus.size;
  }

  /** Valid until the store changes, which it can do whenever the caller waits. */
  get corpus(): Corpus {
    const { revision, corpus } = this.store;
    if (this.#search?.revision !== revision) this.#search = { revision, corpus: corpus.select(this.present) };
    return this.#search.corpus;
  }

  get traces(): ReadonlyMap<string, Trace> {
    this.#traces ??= new Map([...this.store.traces].filter(([hash]) => this.has(hash)));
    return this.#traces;
  }

  has(hash: string): boolean {
    return this.present[this.store.corpus.findSlot(hash) ?? -1] === 1;
  }

  get(hash: string): Commit | undefined {
    return this.has(hash) ? this.store.get(hash) : undefined;
  }

  /** The latest commit whose hash opens with these digits. */
  complete(opening: string): string | undefined {
    return this.has(opening) ? opening : this.hashes.findLast((hash) => hash.startsWith(opening));
  }

  *commits(): Generator<Commit> {
    for (const hash of this.hashes) yield this.store.get(hash) as Commit;
  }

  /** The commits whose messages may state a cause, oldest first. */
  listWithCause(): string[] {
    return this.store.withCause.filter((hash) => this.has(hash));
  }

  /** The changed lines of the recent commits that changed any of these files. */
  findMarks(paths: Iterable<string>): Map<string, FileMarks[]> {
    const { marks, corpus } = this.store;
    const slots = marks.findSlots(paths).filter((slot) => this.present[slot]);
    return new Map(slots.map((slot) => [corpus.columns.keys[slot] as string, marks.get(slot)]));
  }
}
