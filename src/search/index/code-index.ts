import { type Code, PLACE_BITS, PLACES } from '../terms/code-terms.ts';
import { getSlot, postingFor } from './posting.ts';

/** The postings of `hashes[i]` lie in `postings` from `starts[i]` to `starts[i + 1]`. Hashes ascend. */
export interface Segment {
  hashes: Uint32Array;
  starts: Uint32Array;
  postings: Uint32Array;
}

/** Sorting this many takes a few hundredths of a second. */
const POSTINGS_IN_A_SEGMENT = 150_000;
/** A hash, a slot and the places together fill the 53 bits that a double holds exactly. */
const HASH_UNIT = 2 ** 27;

/** Which documents' diffs hold a term. It is a few sorted arrays, of about five bytes a posting. */
export class CodeIndex {
  readonly #segments: Segment[];
  #waiting: [slot: number, code: Code][] = [];
  #waitingPostings = 0;

  constructor(segments: Segment[] = []) {
    this.#segments = [...segments];
  }

  add(slot: number, code: Code): void {
    this.#waiting.push([slot, code]);
    this.#waitingPostings += code.length;
    if (this.#waitingPostings >= POSTINGS_IN_A_SEGMENT) this.pack();
  }

  /** A term's postings, in pieces and in no order. */
  find(hash: number): Uint32Array[] {
    const found: Uint32Array[] = [];
    for (const { hashes, starts, postings } of this.pack()) {
      let low = 0;
      for (let high = hashes.length; low < high; ) {
        const middle = (low + high) >>> 1;
        if ((hashes[middle] as number) < hash) low = middle + 1;
        else high = middle;
      }
      if (hashes[low] === hash) found.push(postings.subarray(starts[low], starts[low + 1]));
    }
    return found;
  }

  /** What was added, by slot. */
  *entries(): Generator<[slot: number, code: Code]> {
    for (const segment of this.pack()) yield* unpackSegment(segment);
  }

  pack(): Segment[] {
    if (this.#waiting.length === 0) return this.#segments;
    // Small segments merge as they double, so they stay few and a new commit costs little.
    for (let last = this.#segments.at(-1); last; last = this.#segments.at(-1)) {
      const { length } = last.postings;
      if (length > 2 * this.#waitingPostings || length + this.#waitingPostings > POSTINGS_IN_A_SEGMENT) break;
      for (const entry of unpackSegment(last)) this.#waiting.push(entry);
      this.#waitingPostings += length;
      this.#segments.pop();
    }
    this.#segments.push(buildSegment(this.#waiting, this.#waitingPostings));
    this.#waiting = [];
    this.#waitingPostings = 0;
    return this.#segments;
  }
}

function buildSegment(entries: readonly [number, Code][], size: number): Segment {
  const keys = new Float64Array(size);
  let count = 0;
  for (const [slot, code] of entries) {
    for (const term of code) keys[count++] = (term >>> PLACE_BITS) * HASH_UNIT + (slot << PLACE_BITS) + (term & PLACES);
  }
  keys.sort();
  const hashes: number[] = [];
  const starts: number[] = [];
  const postings = new Uint32Array(size);
  for (let at = 0, previous = -1; at < size; at++) {
    const hash = Math.floor((keys[at] as number) / HASH_UNIT);
    const rest = (keys[at] as number) - hash * HASH_UNIT;
    if (hash !== previous) {
      hashes.push(hash);
      starts.push(at);
    }
    previous = hash;
    postings[at] = postingFor(rest >>> PLACE_BITS, rest & PLACES);
  }
  starts.push(size);
  return { hashes: Uint32Array.from(hashes), starts: Uint32Array.from(starts), postings };
}

function unpackSegment({ hashes, starts, postings }: Segment): [number, Code][] {
  const terms = new Map<number, number[]>();
  hashes.forEach((hash, index) => {
    for (let at = starts[index] as number; at < (starts[index + 1] as number); at++) {
      const posting = postings[at] as number;
      const own = terms.get(getSlot(posting)) ?? [];
      if (own.push((hash << PLACE_BITS) | (posting & PLACES)) === 1) terms.set(getSlot(posting), own);
    }
  });
  return [...terms].map(([slot, own]) => [slot, Uint32Array.from(own)]);
}
