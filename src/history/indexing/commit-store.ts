import { ifAny, unique } from '../../common/collections.ts';
import { putSourcesFirst } from '../../common/file-kinds.ts';
import { findIdsIn } from '../../records/ids.ts';
import { Corpus } from '../../search/index/corpus.ts';
import { countIn, getSlot, TITLE } from '../../search/index/posting.ts';
import type { Code } from '../../search/terms/code-terms.ts';
import { detached, tokenize } from '../../search/terms/tokenize.ts';
import type { DiffSummary } from '../diffs/change.ts';
import type { FileMarks } from '../diffs/commit-marks.ts';
import type { LoggedChange, LoggedCommit } from '../git-log.ts';
import { type Commit, documentOfCommit, type Gaps, type Trace } from '../history-index.ts';
import { isPlainlyFix, type Message, readRevert } from '../message.ts';
import { MarkStore } from './mark-store.ts';
import { PackedLines } from './packed-lines.ts';

/** How a store was first filled. */
export interface StoreOrigin {
  shallow: string;
  /** `latest` stands in while the whole of a long history is read. */
  extent: 'whole' | 'latest';
  size: number;
}

const MOST_FILES = 100;
/** The diff of a wider commit is a sweep or an import, which is slow to read and says little. */
const MOST_FILES_COMPARED = 400;
const FULL_HASH = 40;
const LEAST_EDITED_LINES = 5;
const CAUSE_LABEL = /\bcause\W{0,4}[:：]/i;

/** A squashed pull request gains its number, which a revert's quote of the title may lack. */
const dropNumber = (title: string): string => title.replace(/ \(#\d+\)$/, '');

/**
 * Every commit that any worktree of a clone has had, each after its ancestors. It only grows, so the worktrees share
 * it, and a branch that comes back is not read again.
 */
export class CommitStore {
  origin: StoreOrigin;
  gaps: Gaps | undefined;
  corpus = new Corpus({ isHistory: true });
  /** Each commit as JSON, by its slot in the corpus. */
  rows = new PackedLines();
  /** A line for each diff that changed any, with spaces between them. */
  functions = new PackedLines();
  /** By slot: which of those lines is the commit's, or -1. */
  functionLines: number[] = [];
  withCause: string[] = [];
  traces = new Map<string, Trace>();
  marks = new MarkStore();
  /** The commits whose diffs are still to be read. Oldest first. */
  unread = new Set<string>();
  /** Rises with every change that a search would notice. */
  revision = 0;
  /** The saved snapshot that it grew from, and the diffs that were read since. */
  snapshot: { id: string; size: number; code: Map<string, Code> } | undefined;

  constructor(origin: StoreOrigin) {
    this.origin = origin;
  }

  get(hash: string): Commit | undefined {
    const slot = this.corpus.findSlot(hash);
    if (slot === undefined) return undefined;
    const line = this.functionLines[slot] as number;
    const functions = line < 0 ? {} : { functions: this.functions.get(line)?.split(' ') };
    return { ...JSON.parse(this.rows.get(slot) as string), ...functions, hash, order: slot + 1 };
  }

  getMarks({ order }: Commit): FileMarks[] {
    return this.marks.get(order - 1);
  }

  /** Gives the commit its place, after all others. */
  put({ hash, time, title, body, files, isFix }: Omit<Commit, 'order'>, isUnread: boolean, trace?: Partial<Trace>) {
    this.rows.push(JSON.stringify({ time, title, body, files, isFix }));
    this.corpus.add(documentOfCommit({ hash, time, title, body, files, isFix }));
    const order = this.functionLines.push(-1);
    const own = this.corpus.columns.keys[order - 1] as string;
    if (isUnread) this.unread.add(own);
    if (CAUSE_LABEL.test(body)) this.withCause.push(own);
    if (trace) this.traces.set(own, { ...trace, hash: own, time, order });
    this.revision++;
  }

  /** `isAncestor` limits the commits that a revert can be taken to mean. */
  add({ hash, time, changes, lacksFiles }: LoggedCommit, message: Message, isAncestor: (hash: string) => boolean) {
    const revert = readRevert(message);
    const undid = revert && ifAny(this.#findTargets(revert, isAncestor));
    const renames = ifAny(changes.flatMap(({ from, path }): [string, string][] => (from ? [[from, path]] : [])));
    const deletions = ifAny(changes.filter(({ status }) => status === 'D').map(({ path }) => path));
    const trace = (undid || renames || deletions || lacksFiles) && {
      ...{ renames, deletions, undid, lacksFiles },
      reason: revert?.reason,
    };
    const files = putSourcesFirst(changes.map(({ path }) => path)).slice(0, MOST_FILES);
    const isUnread = changes.length > 0 && changes.length <= MOST_FILES_COMPARED;
    // The copy lets go of the chunk of git's output that the paths were cut from.
    const own = trace && JSON.parse(JSON.stringify(trace));
    this.put({ ...message, hash, time, files, isFix: isPlainlyFix(message) }, isUnread, own);
    if (lacksFiles) this.noteGaps();
  }

  addDiff(hash: string, { functions, code }: DiffSummary, marks: readonly FileMarks[] = []): void {
    if (!this.unread.delete(hash)) return;
    const slot = this.corpus.findSlot(hash) as number;
    if (functions.length > 0) this.functionLines[slot] = this.functions.push(functions.join(' '));
    this.corpus.addCode(hash, code);
    this.marks.add(slot, marks);
    // A difference holds only commits that came after its snapshot.
    if (this.snapshot && slot < this.snapshot.size) this.snapshot = undefined;
    this.snapshot?.code.set(detached(hash), code);
    this.revision++;
  }

  addLineCounts(hash: string, changes: readonly LoggedChange[]): void {
    const edits = changes.flatMap(({ status, path }): NonNullable<Trace['edits']> => {
      const [added = 0, deleted = 0] = status.split('\t').map(Number);
      return added + deleted >= LEAST_EDITED_LINES ? [[detached(path), added, deleted]] : [];
    });
    const commit = edits.length > 0 ? this.get(detached(hash)) : undefined;
    if (!commit) return;
    const { time, order } = commit;
    this.traces.set(commit.hash, { ...this.traces.get(hash), hash: commit.hash, time, order, edits });
  }

  noteGaps(): Gaps {
    this.gaps ??= { since: Date.now() };
    return this.gaps;
  }

  /** The commits that have the title's rarest word in theirs, oldest first. */
  #listSharingWord(title: string): string[] {
    const [rarest = []] = tokenize(title)
      .map((term) => this.corpus.terms.get(term))
      .sort((a, b) => a.length - b.length);
    return [...rarest]
      .filter((posting) => countIn(posting, TITLE) > 0)
      .map((posting) => this.corpus.columns.keys[getSlot(posting)] as string);
  }

  /** A rebase or a squash changes hashes, so the title decides when no hash is known. */
  #findTargets(
    { hashes, title }: { hashes: string[]; title?: string },
    isAncestor: (hash: string) => boolean,
  ): NonNullable<Trace['undid']> {
    const complete = (hash: string): string | undefined =>
      hash.length < FULL_HASH ? this.corpus.columns.keys.findLast((full) => full.startsWith(hash)) : hash;
    const hasTitle = (hash: string): boolean => {
      const own = (isAncestor(hash) && this.get(hash)?.title) || '';
      return title !== undefined && own.startsWith(title) && dropNumber(own) === dropNumber(title);
    };
    const byHash = hashes.flatMap((hash) => complete(hash) ?? []).filter(isAncestor);
    const found = byHash.length > 0 ? byHash : [this.#listSharingWord(title ?? '').findLast(hasTitle) ?? []].flat();
    const unknown = hashes.filter((hash) => !found.some((full) => full.startsWith(hash)));
    return unique([...found, ...unknown]).map((hash) => ({ hash, entries: findIdsIn(this.get(hash)?.title ?? '') }));
  }
}
