import { posix } from 'node:path';
import { BoardError } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import { compareText, slugify } from '../../common/text.ts';
import { compareIds, listIds } from '../../records/ids.ts';
import { KINDS, type RecordType } from '../../records/kinds.ts';
import { parseRecord } from '../../records/parse-record.ts';
import type { BoardRecord } from '../../records/record.ts';
import { Board } from '../board.ts';
import { boardFilePath, repoPath } from '../boards.ts';
import { replaceFile, unlessUnreadable } from '../files/files.ts';
import { unsharedChange } from '../remote/id-counter.ts';
import { type Grant, IdReservation, type Shortage } from './id-reservation.ts';
import type { WriteLock } from './lock.ts';
import { type FileChange, transact } from './transaction.ts';

const nameRecordFile = (folder: string, id: string, name: string): string => `${folder}/${id}-${slugify(name)}.md`;

/** A board as it would be once a draft is saved. */
class DraftedBoard extends Board {
  readonly #base: Board;
  readonly #texts: ReadonlyMap<string, string>;

  constructor({ board, records, parsed }: Draft) {
    const all = [...board.records.filter(({ file }) => !parsed.has(file)), ...parsed.values()];
    all.sort((a, b) => compareIds(a.id, b.id) || compareText(a.file, b.file));
    super(board.ref, all, board.broken);
    this.#base = board;
    this.#texts = new Map(records);
  }

  override read(record: BoardRecord): string {
    return this.#texts.get(record.file) ?? this.#base.read(record);
  }
}

/**
 * Changes to one board that are not on disk yet. A preview builds a draft and drops it; a write builds one under the
 * lock and saves it.
 */
export class Draft {
  readonly board: Board;
  /** The digest that each edited record had before, by file. */
  readonly edited = new Map<string, string>();
  /** New texts of records, by board-relative file. */
  readonly records = new Map<string, string>();
  /** The same records, parsed. */
  readonly parsed = new Map<string, BoardRecord>();
  readonly #otherFiles = new Map<string, string | null>();
  readonly #backups = new Map<string, string>();
  readonly #outer: Draft | undefined;
  readonly #grants: readonly Grant[];
  #ids: IdReservation | undefined;
  #drafted: Board | undefined;

  constructor(board: Board, outer?: Draft, grants: readonly Grant[] = []) {
    this.#grants = grants;
    this.board = board;
    this.#outer = outer;
  }

  /** The board with this draft's new and edited records. It does not follow a rename. */
  get boardWithChanges(): Board {
    this.#drafted ??= this.parsed.size > 0 ? new DraftedBoard(this) : this.board;
    return this.#drafted;
  }

  /** Lets a planner build on the changes so far. Its own changes join this draft, unless it throws. */
  async layer<Value>(work: (draft: Draft) => Value | Promise<Value>): Promise<Value> {
    const inner = new Draft(this.boardWithChanges, this);
    const value = await work(inner);
    for (const [file, digest] of inner.edited) if (!this.records.has(file)) this.edited.set(file, digest);
    for (const [file, text] of inner.records) this.records.set(file, text);
    for (const [file, record] of inner.parsed) this.parsed.set(file, record);
    for (const [path, text] of inner.#otherFiles) this.#otherFiles.set(path, text);
    for (const [path, text] of inner.#backups) this.#backups.set(path, text);
    if (inner.parsed.size > 0) this.#drafted = undefined;
    return value;
  }

  /** Provisional until the draft is saved. Clones that share ids get the same one for the same `repair`. */
  async newId(type: RecordType, repair?: string): Promise<string> {
    if (this.#outer) return this.#outer.newId(type, repair);
    this.#ids ??= await IdReservation.open(this.board, this.#grants);
    return this.#ids.next(type, repair);
  }

  /** The ids that this draft took and the remote has not granted, on a board that shares them. */
  get shortage(): Shortage | undefined {
    return this.#ids?.shortage?.wanted.length ? this.#ids.shortage : undefined;
  }

  /** Adds a record, and gives its board-relative file. */
  create(type: RecordType, id: string, name: string, text: string): string {
    const unread = this.board.broken.find(({ file }) => file === KINDS[type].folder);
    if (unread) throw new BoardError(`${repoPath(this.board.ref, unread.file)} is not read, since ${unread.cause}.`);
    const file = nameRecordFile(KINDS[type].folder, id, name);
    this.#put(file, text);
    return file;
  }

  edit(record: BoardRecord, change: (text: string) => string): void {
    const sharing = this.board.duplicates.get(record.id);
    if (sharing) {
      const files = sharing.map(({ file }) => repoPath(this.board.ref, file)).join(' and ');
      throw new BoardError(`${record.id} is the id of ${files}. Run "engineering-board doctor --fix" to renumber one.`);
    }
    this.editFile(record, change);
  }

  /** Like `edit`, but also for a record whose id another record shares. */
  editFile(record: BoardRecord, change: (text: string) => string): void {
    const before = this.records.get(record.file) ?? this.board.readUnchanged(record);
    const after = change(before);
    if (after === before) return;
    if (!this.records.has(record.file)) this.edited.set(record.file, record.digest);
    this.#put(record.file, after);
  }

  /** Names a record's file after its new title, and gives that name. Call it after the record's last edit. */
  rename(record: BoardRecord, title: string): string {
    const file = nameRecordFile(posix.dirname(record.file), record.id, title);
    // Where names ignore case, deleting the old name would delete the new file.
    if (file.toLowerCase() === record.file.toLowerCase()) return record.file;
    this.#put(file, this.records.get(record.file) ?? this.board.readUnchanged(record));
    this.records.delete(record.file);
    this.parsed.delete(record.file);
    this.write(boardFilePath(this.board.ref, record.file), null);
    return file;
  }

  /** Gives a record's file a whole new text, whatever it holds now. */
  replace(file: string, text: string): void {
    this.#put(file, text);
  }

  /** Writes, or with null deletes, a file that is not a record. The path is real and absolute. */
  write(path: string, text: string | null): void {
    this.#otherFiles.set(path, text);
  }

  /**
   * Writes a state file after the transaction, with no fsync and ignoring failure, since the change does not depend on
   * it.
   */
  writeAfterwards(path: string, text: string): void {
    this.#backups.set(path, text);
  }

  get hasDeletions(): boolean {
    return [...this.#otherFiles].some(([path, text]) => text === null && path.startsWith(this.board.ref.dir));
  }

  save(lock: WriteLock): void {
    const changes: FileChange[] = [
      ...[...this.records].map(([file, text]) => ({ path: boardFilePath(this.board.ref, file), text })),
      ...[...this.#otherFiles].map(([path, text]) => ({ path, text })),
    ];
    if (this.shortage) changes.push(unsharedChange(this.board.ref, listIds(this.shortage.wanted)));
    this.#ids?.save(lock);
    transact(lock, changes);
    for (const [path, text] of this.#backups) unlessUnreadable(() => replaceFile(path, text));
  }

  /** Nothing is written that could not be read back. */
  #put(file: string, text: string): void {
    const bytes = Buffer.byteLength(text);
    if (bytes > LIMITS.recordBytes) {
      throw new BoardError(`${file} would have ${bytes} bytes, and a record's limit is ${LIMITS.recordBytes}.`);
    }
    try {
      this.parsed.set(file, parseRecord(text, file));
    } catch (error) {
      throw error instanceof BoardError ? new BoardError(`${file} would be unusable: ${error.message}.`) : error;
    }
    this.records.set(file, text);
    this.#drafted = undefined;
  }
}
