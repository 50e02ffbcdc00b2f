import { join } from 'node:path';
import { mapStrings, memoize } from '../common/collections.ts';
import { digestText, sha256 } from '../common/digest.ts';
import { BoardError } from '../common/errors.ts';
import { LIMITS } from '../common/limits.ts';
import { idInFileName, isCommitHash, normalizeId } from '../records/ids.ts';
import type { BoardRecord, Entry, Hypothesis, Learning, Pattern } from '../records/record.ts';
import { maskRanges } from '../records/secrets/range.ts';
import { type BoardRef, repoPath } from './boards.ts';
import { readText } from './files/files.ts';

/** A file in a record folder that is not a usable record. */
export interface BrokenFile {
  file: string;
  cause: string;
}

/** Briefs show the ids of notes and commits beside those of records, so one is easily passed for another. */
function adviseOnId(id: string): string {
  if (/^(?:fix|f)-[0-9a-f]+$/i.test(id))
    return 'That is the form of an unreviewed note, which can be read, promoted or forgotten by its whole id. Search the entries to see the notes.';
  if (isCommitHash(id.replace(/^commit /i, '')))
    return 'To read a commit, get it by its hash alone. It must be in this clone.';
  return 'List the entries to see the ids.';
}

/** One board as its files were at one moment. It never changes, so what is derived from it can be memoized. */
export class Board {
  readonly entries: Entry[] = [];
  readonly learnings: Learning[] = [];
  readonly patterns: Pattern[] = [];
  readonly hypotheses: Hypothesis[] = [];
  /** Ids that several records use, as after a merge of two clones. */
  readonly duplicates = new Map<string, BoardRecord[]>();
  /** Records with a secret in their text or their file's name. */
  readonly withSecrets: BoardRecord[] = [];
  readonly ref: BoardRef;
  readonly records: readonly BoardRecord[];
  readonly broken: readonly BrokenFile[];
  readonly #byId = new Map<string, BoardRecord>();

  constructor(ref: BoardRef, records: readonly BoardRecord[], broken: readonly BrokenFile[]) {
    this.ref = ref;
    this.records = records;
    this.broken = broken;
    for (const record of records) {
      if (record.type === 'learning') this.learnings.push(record);
      else if (record.type === 'pattern') this.patterns.push(record);
      else if (record.type === 'hypothesis') this.hypotheses.push(record);
      else this.entries.push(record);
      if (record.secrets || record.maskedFile) this.withSecrets.push(record);
      if (this.#byId.has(record.id)) this.duplicates.set(record.id, [...this.all(record.id), record]);
      else this.#byId.set(record.id, record);
    }
  }

  get project(): string {
    return this.ref.project;
  }

  /** Takes an id in its normal form. */
  find(id: string): BoardRecord | undefined {
    return this.#byId.get(id);
  }

  all(id: string): BoardRecord[] {
    const record = this.#byId.get(id);
    return this.duplicates.get(id) ?? (record ? [record] : []);
  }

  /** Takes an id as typed, and throws when it names no record, or one that `isKind` refuses. */
  require<Kind extends BoardRecord = BoardRecord>(
    typed: string,
    expected?: { name: string; isKind: (record: BoardRecord) => record is Kind },
  ): Kind {
    const id = normalizeId(typed);
    const record = this.find(id);
    if (record && (!expected || expected.isKind(record))) return record as Kind;
    if (record) throw new BoardError(`${id} is of type ${record.type}, and this needs ${expected?.name}.`);
    const broken = this.broken.find(({ file }) => idInFileName(file.slice(file.indexOf('/') + 1)) === id);
    if (broken) throw new BoardError(`${repoPath(this.ref, broken.file)} cannot be used: ${broken.cause}.`);
    throw new BoardError(`No record ${JSON.stringify(id)} in project ${this.project}. ${adviseOnId(typed.trim())}`);
  }

  /** The record's file as it is now. Bodies are not kept in memory. */
  read(record: BoardRecord): string {
    return readText(join(this.ref.dir, record.file), LIMITS.recordBytes);
  }

  /** The record's file, which must be as it was scanned. */
  readUnchanged(record: BoardRecord): string {
    const text = this.read(record);
    if (digestText(text) === record.digest) return text;
    throw new BoardError(`source_changed: ${record.maskedFile ?? record.file} was edited during this call. Try again.`);
  }

  /** The record's file as it may be shown. */
  readMasked(record: BoardRecord): string {
    return record.secrets ? maskRanges(this.readUnchanged(record), record.secrets.ranges) : this.read(record);
  }
}

/** Masks, in every string of `value`, the file names that hold a secret. */
export function hideSecretNames<Value>(boards: Iterable<Board>, value: Value): Value {
  const named = [...boards].flatMap((board) => board.withSecrets).filter(({ maskedFile }) => maskedFile);
  if (named.length === 0) return value;
  return mapStrings(value, (text) =>
    named.reduce((hidden, { file, maskedFile = '' }) => hidden.replaceAll(file, () => maskedFile), text),
  );
}

/** Changes with any byte of any of the records. */
export function fingerprintRecords(records: readonly BoardRecord[]): string {
  return sha256(records.map(({ digest }) => digest).join(''));
}

export const sourceFingerprint = memoize((board: Board): string => fingerprintRecords(board.records));
