import { deserialize, serialize } from 'node:v8';
import { indexedPath } from '../terms/paths.ts';
import { priorSurprise } from '../terms/specificity.ts';
import { detached } from '../terms/tokenize.ts';
import { FileIndex, type PackedFiles } from './file-index.ts';
import { InvertedIndex, type PackedIndex } from './inverted-index.ts';
import { BODY, type Field, getSlot, PATH, postingFor, TITLE, withOccurrence } from './posting.ts';
import { Vocabulary } from './vocabulary.ts';

export interface Document {
  key: string;
  title: string;
  body: string;
  files: readonly string[];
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
}

interface PackedCorpus {
  columns: Columns;
  terms: PackedIndex;
  files: PackedFiles;
}

const LENGTH_OF_TITLE_TERM = 3;

/** An index of documents that keeps their terms and paths, and none of their text. */
export class Corpus {
  #columns: Columns = { keys: [], times: [], weights: [], lengths: [], titleSurprises: [] };
  #terms = new InvertedIndex();
  #vocabulary = new Vocabulary(this.#terms);
  #files = new FileIndex();
  readonly #slots = new Map<string, number>();
  #totalLength = 0;
  #sortedTimes: Float64Array | undefined;

  static decode(bytes: Uint8Array): Corpus {
    const { columns, terms, files } = deserialize(bytes) as PackedCorpus;
    const corpus = new Corpus();
    corpus.#load(columns, new InvertedIndex(terms), new FileIndex(files));
    return corpus;
  }

  encode(): Uint8Array {
    const packed: PackedCorpus = { columns: this.#columns, terms: this.#terms.pack(), files: this.#files.pack() };
    return serialize(packed);
  }

  /** Adds a document, in place of any that has the same key. */
  add({ key, title, body, files, time, weight = 1 }: Document): void {
    this.remove(key);
    const slot = this.#columns.keys.length;
    const paths = new Set(files.map(indexedPath).filter(Boolean));
    const titleTerms = this.#vocabulary.toIds(title);
    const bodyTerms = this.#vocabulary.toIds(body);
    const pathTerms = this.#vocabulary.toPathIds(paths);
    this.#post(slot, titleTerms, TITLE);
    this.#post(slot, bodyTerms, BODY);
    this.#post(slot, [...pathTerms], PATH);
    this.#files.push(paths);

    const length = Math.max(1, LENGTH_OF_TITLE_TERM * titleTerms.length + bodyTerms.length + pathTerms.size);
    const ownKey = detached(key);
    this.#columns.keys.push(ownKey);
    this.#columns.times.push(Number.isFinite(time) ? time : 0);
    this.#columns.weights.push(weight);
    this.#columns.lengths.push(length);
    this.#columns.titleSurprises.push(
      [...new Set(titleTerms)].reduce((sum, id) => sum + priorSurprise(this.#terms.names[id] as string), 0),
    );
    this.#slots.set(ownKey, slot);
    this.#totalLength += length;
    this.#sortedTimes = undefined;
  }

  remove(key: string): void {
    const slot = this.#slots.get(key);
    if (slot === undefined) return;
    this.#slots.delete(key);
    this.#totalLength -= this.#columns.lengths[slot] as number;
    this.#columns.lengths[slot] = 0;
    this.#sortedTimes = undefined;
    if (this.#columns.keys.length > 1.5 * this.size) this.#compact();
  }

  has(key: string): boolean {
    return this.#slots.has(key);
  }

  /** A snapshot, so the corpus can change while it is read. */
  keys(): Iterable<string> {
    return [...this.#slots.keys()];
  }

  get size(): number {
    return this.#slots.size;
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
    const { keys, times, weights, lengths, titleSurprises } = this.#columns;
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
    const columns: Columns = {
      keys: present(keys),
      times: present(times),
      weights: present(weights),
      lengths: present(lengths),
      titleSurprises: present(titleSurprises),
    };
    this.#load(columns, new InvertedIndex(terms), files);
  }

  #load(columns: Columns, terms: InvertedIndex, files: FileIndex): void {
    this.#columns = columns;
    this.#terms = terms;
    this.#vocabulary = new Vocabulary(terms);
    this.#files = files;
    this.#totalLength = 0;
    columns.lengths.forEach((length, slot) => {
      if (length !== 0) this.#slots.set(columns.keys[slot] as string, slot);
      this.#totalLength += length;
    });
  }
}
