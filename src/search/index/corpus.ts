import type { Code } from '../terms/code-terms.ts';
import { indexedPath } from '../terms/paths.ts';
import { findOwnReferences } from '../terms/references.ts';
import { priorSurprise } from '../terms/specificity.ts';
import { detached } from '../terms/tokenize.ts';
import { CodeIndex, type Segment } from './code-index.ts';
import { FileIndex, type PackedFiles } from './file-index.ts';
import { InvertedIndex, type PackedIndex } from './inverted-index.ts';
import { BODY, type Field, getSlot, PATH, postingFor, TITLE, withOccurrence } from './posting.ts';
import { Vocabulary } from './vocabulary.ts';

export interface Document {
  key: string;
  title: string;
  body: string;
  files: readonly string[];
  /** The functions that it is about, when it has no diff to tell. */
  functions?: readonly string[];
  /** Milliseconds since the epoch. Many documents can tie. */
  time: number;
  /** 1 by default. Under 1 ranks lower, such as a commit that is not plainly a fix. */
  weight?: number;
}

/** One row per slot. A removed document keeps its slot, with a length of 0, until the corpus is compacted. */
export interface Columns {
  keys: string[];
  times: number[];
  weights: number[];
  lengths: number[];
  /** The prior surprise of the title's distinct terms, summed. */
  titleSurprises: number[];
  /** The number of terms in its diff, or 0 without one. */
  codeLengths: number[];
}

export interface PackedCorpus {
  isHistory: boolean;
  keys: string[];
  /** The other columns, as JSON. V8's own format would bring each fraction back as an object. */
  numbers: string;
  terms: PackedIndex;
  files: PackedFiles;
  code: Segment[];
}

const LENGTH_OF_TITLE_TERM = 3;

/** An index of documents that keeps their terms and paths, and none of their text. */
export class Corpus {
  #columns: Columns = { keys: [], times: [], weights: [], lengths: [], titleSurprises: [], codeLengths: [] };
  #terms = new InvertedIndex();
  #vocabulary = new Vocabulary(this.#terms);
  #files = new FileIndex();
  #code = new CodeIndex();
  #slots = new Map<string, number>();
  #size = 0;
  #totalLength = 0;
  #totalCodeLength = 0;
  #sortedTimes: Float64Array | undefined;

  /** Whether it holds commits, and not what someone wrote down about bugs. */
  readonly isHistory: boolean;

  constructor({ isHistory = false } = {}) {
    this.isHistory = isHistory;
  }

  /** It keeps using the arrays that it is given. */
  static unpack({ isHistory, keys, numbers, terms, files, code }: PackedCorpus): Corpus {
    const corpus = new Corpus({ isHistory });
    corpus.#load({ ...JSON.parse(numbers), keys }, new InvertedIndex(terms), new FileIndex(files), new CodeIndex(code));
    corpus.#noteSlots();
    return corpus;
  }

  pack(): PackedCorpus {
    const { keys, ...numbers } = this.#columns;
    return {
      isHistory: this.isHistory,
      keys,
      numbers: JSON.stringify(numbers),
      terms: this.#terms.pack(),
      files: this.#files.pack(),
      code: this.#code.pack(),
    };
  }

  /** Adds a document, in place of any that has the same key. */
  add({ key, title, body, files, functions = [], time, weight = 1 }: Document): void {
    this.remove(key);
    const slot = this.#columns.keys.length;
    const paths = new Set(files.map(indexedPath).filter(Boolean));
    const titleTerms = this.#vocabulary.toIds(title);
    const bodyTerms = this.#vocabulary.toIds(body);
    const pathTerms = this.#vocabulary.toPathIds([...paths, ...functions]);
    this.#post(slot, titleTerms, TITLE);
    this.#post(slot, bodyTerms, BODY);
    this.#post(slot, [...pathTerms], PATH);
    this.#post(
      slot,
      findOwnReferences(title, body).map((name) => this.#terms.intern(name)),
      BODY,
    );
    this.#files.push(paths);

    const length = Math.max(1, LENGTH_OF_TITLE_TERM * titleTerms.length + bodyTerms.length + pathTerms.size);
    const ownKey = detached(key);
    this.#columns.keys.push(ownKey);
    this.#columns.times.push(Number.isFinite(time) ? time : 0);
    this.#columns.weights.push(weight);
    this.#columns.lengths.push(length);
    this.#columns.codeLengths.push(0);
    this.#columns.titleSurprises.push(
      [...new Set(titleTerms)].reduce((sum, id) => sum + priorSurprise(this.#terms.names[id] as string), 0),
    );
    this.#slots.set(ownKey, slot);
    this.#size++;
    this.#totalLength += length;
    this.#sortedTimes = undefined;
  }

  /** Gives a document its diff, which can come long after its text. A second one is ignored. */
  addCode(key: string, code: Code): void {
    const slot = this.#slots.get(key);
    if (slot === undefined || this.#columns.codeLengths[slot] !== 0 || code.length === 0) return;
    this.#code.add(slot, code);
    this.#columns.codeLengths[slot] = code.length;
    this.#totalCodeLength += code.length;
  }

  /** The diffs that were added, by key. */
  listCode(): Map<string, Code> {
    const { keys, lengths } = this.#columns;
    const present = [...this.#code.entries()].filter(([slot]) => lengths[slot] !== 0);
    return new Map(present.map(([slot, code]) => [keys[slot] as string, code]));
  }

  remove(key: string): void {
    const slot = this.#slots.get(key);
    if (slot === undefined) return;
    this.#slots.delete(key);
    this.#size--;
    this.#totalLength -= this.#columns.lengths[slot] as number;
    this.#totalCodeLength -= this.#columns.codeLengths[slot] as number;
    this.#columns.lengths[slot] = 0;
    this.#sortedTimes = undefined;
    if (this.#columns.keys.length > 1.5 * this.size) this.#compact();
  }

  /** The documents at whose slots `present` has a 1. It shares this corpus, so it is only read, until this changes. */
  select(present: Uint8Array): Corpus {
    if (present.length === this.#columns.keys.length && !present.includes(0)) return this;
    const part = new Corpus(this);
    const lengths = this.#columns.lengths.map((length, slot) => (present[slot] ? length : 0));
    part.#slots = this.#slots;
    part.#load({ ...this.#columns, lengths }, this.#terms, this.#files, this.#code);
    return part;
  }

  has(key: string): boolean {
    return this.findSlot(key) !== undefined;
  }

  /** A snapshot, so the corpus can change while it is read. */
  keys(): Iterable<string> {
    return [...this.#slots.keys()].filter((key) => this.has(key));
  }

  get size(): number {
    return this.#size;
  }

  // The members below serve the ranker. What they return is valid until the next change.

  get columns(): Readonly<Columns> {
    return this.#columns;
  }

  get terms(): InvertedIndex {
    return this.#terms;
  }

  get files(): FileIndex {
    return this.#files;
  }

  get code(): CodeIndex {
    return this.#code;
  }

  get totalCodeLength(): number {
    return this.#totalCodeLength;
  }

  findSlot(key: string): number | undefined {
    const slot = this.#slots.get(key);
    return this.#columns.lengths[slot ?? -1] ? slot : undefined;
  }

  timeOf(key: string): number {
    return this.#columns.times[this.#slots.get(key) ?? -1] ?? Number.NaN;
  }

  get totalLength(): number {
    return this.#totalLength;
  }

  /** The times of the present documents, oldest first. */
  get sortedTimes(): Float64Array {
    const { times, lengths } = this.#columns;
    this.#sortedTimes ??= new Float64Array(times.filter((_, slot) => lengths[slot] !== 0)).sort();
    return this.#sortedTimes;
  }

  #post(slot: number, ids: readonly number[], field: Field): void {
    for (const id of ids) {
      const last = this.#terms.last(id);
      if (last !== undefined && getSlot(last) === slot) this.#terms.replaceLast(id, withOccurrence(last, field));
      else this.#terms.append(id, postingFor(slot, field.one));
    }
  }

  #compact(): void {
    const { keys, times, weights, lengths, titleSurprises, codeLengths } = this.#columns;
    const present = <T>(column: T[]): T[] => column.filter((_, slot) => lengths[slot] !== 0);
    const newSlots = new Int32Array(keys.length).fill(-1);
    const files = new FileIndex();
    present([...keys.keys()]).forEach((slot, newSlot) => {
      newSlots[slot] = newSlot;
      files.push(this.#files.listPaths(slot));
    });
    const terms = this.#terms.pack((posting) => {
      const newSlot = newSlots[getSlot(posting)] as number;
      return newSlot < 0 ? -1 : postingFor(newSlot, posting);
    });
    const code = new CodeIndex();
    for (const [slot, own] of this.#code.entries()) if (lengths[slot] !== 0) code.add(newSlots[slot] as number, own);
    const columns: Columns = {
      keys: present(keys),
      times: present(times),
      weights: present(weights),
      lengths: present(lengths),
      titleSurprises: present(titleSurprises),
      codeLengths: present(codeLengths),
    };
    this.#load(columns, new InvertedIndex(terms), files, code);
    this.#noteSlots();
  }

  #noteSlots(): void {
    const { keys, lengths } = this.#columns;
    for (let slot = 0; slot < keys.length; slot++) if (lengths[slot] !== 0) this.#slots.set(keys[slot] as string, slot);
  }

  #load(columns: Columns, terms: InvertedIndex, files: FileIndex, code: CodeIndex): void {
    this.#columns = columns;
    this.#terms = terms;
    this.#vocabulary = new Vocabulary(terms);
    this.#files = files;
    this.#code = code;
    this.#size = 0;
    this.#totalLength = 0;
    this.#totalCodeLength = 0;
    columns.lengths.forEach((length, slot) => {
      if (length === 0) return;
      this.#size++;
      this.#totalLength += length;
      this.#totalCodeLength += columns.codeLengths[slot] as number;
    });
  }
}
