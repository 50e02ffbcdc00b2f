import { BoardError } from '../records/board-error.ts';
import { digestOf } from '../records/digest.ts';
import { KINDS, type RecordType } from '../records/kinds.ts';
import { LIMITS } from '../records/limits.ts';
import { parseRecord } from '../records/parse-record.ts';
import type { BoardRecord } from '../records/record.ts';
import { slugOf } from '../records/text.ts';
import type { Board } from './board.ts';
import { boardFilePath, repoPath } from './boards.ts';
import { commit, type FileChange } from './commit.ts';
import { IdReservation } from './id-reservation.ts';

/**
 * Changes to one board that are not on disk yet. A preview builds a draft and drops it; a write builds one under the
 * lock and saves it.
 */
export class Draft {
  readonly board: Board;
  /** The version of each record that was edited, by file. */
  readonly edited = new Map<string, string>();
  /** New texts of records, by board-relative file. */
  readonly records = new Map<string, string>();
  /** What those texts read as. */
  readonly parsed = new Map<string, BoardRecord>();
  readonly #otherFiles = new Map<string, string | null>();
  #ids: IdReservation | undefined;

  constructor(board: Board) {
    this.board = board;
  }

  /** Provisional until the draft is saved. */
  async newId(type: RecordType): Promise<string> {
    this.#ids ??= await IdReservation.open(this.board);
    return this.#ids.next(type);
  }

  /** Adds a record, and gives its board-relative file. */
  create(type: RecordType, id: string, name: string, text: string): string {
    const unread = this.board.broken.find(({ file }) => file === KINDS[type].folder);
    if (unread) throw new BoardError(`${repoPath(this.board.ref, unread.file)} is not read, since ${unread.cause}.`);
    const file = `${KINDS[type].folder}/${id}-${slugOf(name)}.md`;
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

  /** An edit that names its record by file, and so may touch one whose id is in doubt. */
  editFile(record: BoardRecord, change: (text: string) => string): void {
    const before = this.records.get(record.file) ?? this.#read(record);
    const after = change(before);
    if (after === before) return;
    if (!this.records.has(record.file)) this.edited.set(record.file, record.digest);
    this.#put(record.file, after);
  }

  /** Gives a record's file a whole new text, whatever it holds now. */
  replace(file: string, text: string): void {
    this.#put(file, text);
  }

  /** Writes, or with null deletes, a file that is not a record. The path is real and absolute. */
  write(path: string, text: string | null): void {
    this.#otherFiles.set(path, text);
  }

  get hasDeletions(): boolean {
    return [...this.#otherFiles.values()].includes(null);
  }

  /** The caller holds the lock. */
  save(): void {
    const changes: FileChange[] = [
      ...[...this.records].map(([file, text]) => ({ path: boardFilePath(this.board.ref, file), text })),
      ...[...this.#otherFiles].map(([path, text]) => ({ path, text })),
    ];
    this.#ids?.save();
    commit(this.board.ref.checkout, changes);
  }

  #read(record: BoardRecord): string {
    const text = this.board.read(record);
    if (digestOf(text) === record.digest) return text;
    throw new BoardError(`source_changed: ${record.file} was edited during this call. Try again.`);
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
  }
}
