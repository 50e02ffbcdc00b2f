import { addTo, ifAny, unique } from '../common/collections.ts';
import { classifyFile, putSourcesFirst } from '../common/file-kinds.ts';
import { findIdsIn } from '../records/ids.ts';
import { Corpus, type Document } from '../search/index/corpus.ts';
import type { Code } from '../search/terms/code-terms.ts';
import { detached } from '../search/terms/tokenize.ts';
import type { DiffSummary } from './diffs/change.ts';
import type { FileMarks } from './diffs/commit-marks.ts';
import type { LoggedChange, LoggedCommit } from './git-log.ts';
import { isPlainlyFix, type Message, readRevert } from './message.ts';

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
  lacksFiles?: true;
}

/** What git could not read. */
export interface Gaps {
  /** When the first gap was found. */
  since: number;
  commitsWithoutFiles: number;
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
}

/** Only the latest commits keep marks, so that a long history takes no more memory. */
export const MOST_MARKED_COMMITS = 10_000;
const MOST_FILES = 100;
/** The diff of a wider commit is a sweep or an import, which is slow to read and says little. */
const MOST_FILES_COMPARED = 400;
const FULL_HASH = 40;
const MOST_CHANGED = 300;
const LEAST_EDITED_LINES = 5;
const WEIGHT_OF_OTHER_CHANGE = 0.85;

export const formatDay = ({ time }: { time: number }): string => new Date(time).toJSON()?.slice(0, 10) ?? '';

/** A squashed pull request gains its number, which a revert's quote of the title may lack. */
const titleKey = (title: string): string => detached(title.replace(/ \(#\d+\)$/, ''));

export function documentOfCommit({ hash, title, body, files, time, isFix }: Commit): Document {
  const written = files.filter((path) => classifyFile(path) !== 'generated');
  return { key: hash, title, body, files: written, time, weight: isFix ? 1 : WEIGHT_OF_OTHER_CHANGE };
}

/** The commits that one HEAD has. */
export class HistoryIndex {
  head: string | undefined;
  mark = '';
  shallow = '';
  lastOrder = 0;
  gaps: Gaps | undefined;
  corpus = new Corpus({ isHistory: true });
  /** Commits stay JSON until one is needed, which makes the index quick to load. Oldest first. */
  rows = new Map<string, string>();
  traces = new Map<string, Trace>();
  /** The changed lines of recent commits, as digests. */
  marks = new Map<string, FileMarks[]>();
  /** The commits whose diffs are still to be read. Oldest first. */
  unread = new Set<string>();
  /** The shared snapshot that it grew from, and the commits added or removed since, with their diffs. */
  snapshot: { id: string; changed: Map<string, Code | undefined> } | undefined;
  /** Made when a revert first needs it. It may name commits that have since been removed. */
  #byTitle: Map<string, string[]> | undefined;

  get(hash: string): Commit | undefined {
    const row = this.rows.get(hash);
    return row === undefined ? undefined : JSON.parse(row);
  }

  *commits(): Generator<Commit> {
    for (const row of this.rows.values()) yield JSON.parse(row);
  }

  put(commit: Commit): void {
    this.rows.set(commit.hash, JSON.stringify(commit));
    if (this.#byTitle) addTo(this.#byTitle, titleKey(commit.title), commit.hash);
    this.corpus.add(documentOfCommit(commit));
    this.#noteChange(commit.hash);
  }

  addChange(hash: string, { functions, code }: DiffSummary): void {
    const commit = this.unread.delete(hash) ? this.get(hash) : undefined;
    if (!commit) return;
    if (functions.length > 0) this.rows.set(commit.hash, JSON.stringify({ ...commit, functions }));
    this.corpus.addCode(hash, code);
    this.#noteChange(commit.hash, code);
  }

  /** Drops the marks of commits that are no longer among the latest, and gives those that are. */
  trimMarks(): Set<string> {
    const latest = new Set([...this.rows.keys()].slice(-MOST_MARKED_COMMITS));
    for (const hash of this.marks.keys()) if (!latest.has(hash)) this.marks.delete(hash);
    return latest;
  }

  addMarks(hash: string, marks: FileMarks[]): void {
    if (marks.length > 0) this.marks.set(detached(hash), marks);
  }

  noteGaps(): Gaps {
    this.gaps ??= { since: Date.now(), commitsWithoutFiles: 0 };
    return this.gaps;
  }

  add({ hash: slice, time, changes, lacksFiles }: LoggedCommit, message: Message): void {
    const hash = detached(slice);
    const order = ++this.lastOrder;
    const revert = readRevert(message);
    const undid = revert && ifAny(this.#targetsOf(revert));
    const renames = ifAny(changes.flatMap(({ from, path }): [string, string][] => (from ? [[from, path]] : [])));
    const deletions = ifAny(changes.filter(({ status }) => status === 'D').map(({ path }) => path));
    if (undid || renames || deletions) {
      this.traces.set(hash, structuredClone({ hash, time, order, renames, deletions, undid, reason: revert?.reason }));
    }
    const files = putSourcesFirst(changes.map(({ path }) => path)).slice(0, MOST_FILES);
    if (changes.length > 0 && changes.length <= MOST_FILES_COMPARED) this.unread.add(hash);
    this.put({ ...message, hash, time, order, files, isFix: isPlainlyFix(message), lacksFiles });
    if (lacksFiles) this.noteGaps().commitsWithoutFiles++;
  }

  addLineCounts(hash: string, changes: readonly LoggedChange[]): void {
    const edits = changes.flatMap(({ status, path }): NonNullable<Trace['edits']> => {
      const [added = 0, deleted = 0] = status.split('\t').map(Number);
      return added + deleted >= LEAST_EDITED_LINES ? [[detached(path), added, deleted]] : [];
    });
    const commit = edits.length > 0 ? this.get(hash) : undefined;
    if (!commit) return;
    const { time, order } = commit;
    this.traces.set(commit.hash, { ...this.traces.get(hash), hash: commit.hash, time, order, edits });
  }

  remove(hash: string): void {
    if (this.gaps && this.get(hash)?.lacksFiles) this.gaps.commitsWithoutFiles--;
    this.traces.delete(hash);
    this.marks.delete(hash);
    this.corpus.remove(hash);
    this.unread.delete(hash);
    if (this.rows.delete(hash)) this.#noteChange(hash);
  }

  /** Past a few hundred changes, a new snapshot is the smaller thing to keep. */
  #noteChange(hash: string, code?: Code): void {
    if (this.snapshot && this.snapshot.changed.set(hash, code).size > MOST_CHANGED) this.snapshot = undefined;
  }

  #withTitle(title: string): string[] {
    if (!this.#byTitle) {
      this.#byTitle = new Map();
      for (const commit of this.commits()) addTo(this.#byTitle, titleKey(commit.title), commit.hash);
    }
    const candidates = this.#byTitle.get(titleKey(title)) ?? [];
    return candidates.filter((hash) => this.get(hash)?.title.startsWith(title));
  }

  /** A rebase or a squash changes hashes, so the title decides when no hash is known. */
  #targetsOf({ hashes, title }: { hashes: string[]; title?: string }): NonNullable<Trace['undid']> {
    const completed = (hash: string): string[] => {
      if (this.rows.has(hash)) return [hash];
      return hash.length < FULL_HASH ? [...this.rows.keys()].filter((full) => full.startsWith(hash)).slice(-1) : [];
    };
    let found = hashes.flatMap(completed);
    if (found.length === 0 && title) found = this.#withTitle(title).slice(-1);
    return unique([...found, ...hashes.filter((hash) => !found.some((full) => full.startsWith(hash)))]).map((hash) => ({
      hash,
      entries: findIdsIn(this.get(hash)?.title ?? ''),
    }));
  }
}
