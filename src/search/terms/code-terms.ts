import { detached, readWord, splitWords } from './tokenize.ts';

/**
 * The terms of a diff, one integer each: a short hash of the term, above six bits that say where it was. No text of
 * the diff is kept, so neither is a secret in it.
 */
export type Code = Uint32Array;

export const PLACE_BITS = 6;
export const PLACES = 0b11_1111;
/** In a source file's added lines: a count of up to three. */
export const ADDED = 0b00_0011;
export const REMOVED = 0b00_0100;
export const IN_TEST = 0b00_1000;
export const IN_OTHER = 0b01_0000;
/** In the name of a changed function, or of a new test. */
export const IN_NAME = 0b10_0000;

const MOST_TERMS = 1200;
const MOST_CACHED_WORDS = 50_000;
const STEPS_PER_DOUBLING = 4;
const NUMBER_OR_KEY = /^\d|^.{60}/;

const hashesByWord = new Map<string, number[]>();

/** FNV-1a, folded to 26 bits. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return (hash ^ (hash << (32 - PLACE_BITS))) >>> PLACE_BITS;
}

/** For a file or a function, the six bits are the number of lines added to it, on a scale of logarithms. */
export const hashFile = (path: string): number => hashTerm(`/${path}`);
export const hashFunction = (name: string): number => hashTerm(`(${name}`);
export const readLineCount = (posting: number): number => 2 ** ((posting & PLACES) / STEPS_PER_DOUBLING) - 1;

const packLineCount = (lines: number): number =>
  Math.min(PLACES, Math.round(STEPS_PER_DOUBLING * Math.log2(1 + lines)));

function hashWord(word: string): number[] {
  let hashes = hashesByWord.get(word);
  if (!hashes) {
    if (hashesByWord.size >= MOST_CACHED_WORDS) hashesByWord.clear();
    hashes = NUMBER_OR_KEY.test(word) ? [] : readWord(word).map(hashTerm);
    hashesByWord.set(detached(word), hashes);
  }
  return hashes;
}

/** Collects one diff's terms. Past a limit new words are dropped, so the most telling go in first. */
export class CodeBuilder {
  readonly #places = new Map<number, number>();

  addWords(text: string, place: number): void {
    for (const word of splitWords(text)) {
      for (const hash of hashWord(word)) {
        const places = this.#places.get(hash) ?? 0;
        if ((places & place) === place || (places === 0 && this.#places.size >= MOST_TERMS)) continue;
        this.#places.set(hash, place === ADDED ? places + 1 : places | place);
      }
    }
  }

  addFile(path: string, addedLines: number): void {
    this.#places.set(hashFile(path), packLineCount(addedLines));
  }

  addFunction(name: string, addedLines: number): void {
    if (this.#places.size >= MOST_TERMS) return;
    this.#places.set(hashFunction(name), packLineCount(addedLines));
    this.addWords(name, IN_NAME);
  }

  build(): Code {
    const code = new Uint32Array(this.#places.size);
    let at = 0;
    for (const [hash, places] of this.#places) code[at++] = (hash << PLACE_BITS) | places;
    return code;
  }
}
