import type { Corpus } from '../index/corpus.ts';
import { rarity } from '../terms/specificity.ts';
import { openScratch, type Scratch } from './scratch.ts';

/** A corpus, and where its slots begin among the positions of a collection. */
export interface Member {
  corpus: Corpus;
  offset: number;
}

/** Corpora that share their statistics. Each slot of each corpus has one position in the arrays of scores. */
export interface Collection {
  members: Member[];
  positions: number;
  size: number;
  averageLength: number;
  /** The rarity of what no document holds. */
  greatestRarity: number;
  /** Its arrays are valid until the next collection is made. */
  scratch: Scratch;
}

export interface Candidate extends Member {
  slot: number;
  key: string;
  score: number;
}

export interface Selection {
  limit: number;
  /** Leaves a document out of the result, though not out of the statistics. It can be asked twice, or not at all. */
  accept?: (key: string, corpus: Corpus) => boolean;
}

export function collect(corpora: readonly Corpus[]): Collection {
  const members: Member[] = [];
  let positions = 0;
  let size = 0;
  let totalLength = 0;
  for (const corpus of new Set(corpora)) {
    if (corpus.size === 0) continue;
    members.push({ corpus, offset: positions });
    positions += corpus.columns.keys.length;
    size += corpus.size;
    totalLength += corpus.totalLength;
  }
  return {
    members,
    positions,
    size,
    averageLength: totalLength / size,
    greatestRarity: rarity(0, size),
    scratch: openScratch(positions),
  };
}

/** The best candidates so far. Ties go to the newer document and then to the key, so the order of offers never shows. */
export class Leaders {
  /** No lower score can still be among them. */
  floor = -Number.MAX_VALUE;
  #best: Candidate[] = [];
  readonly #selection: Selection;

  constructor(selection: Selection) {
    this.#selection = selection;
  }

  offer({ corpus, offset }: Member, slot: number, score: number): void {
    const { limit, accept } = this.#selection;
    const key = corpus.columns.keys[slot] as string;
    if (!(score >= this.floor) || (accept && !accept(key, corpus))) return;
    if (this.#best.push({ corpus, offset, slot, key, score }) < 2 * limit) return;
    this.floor = this.list().at(-1)?.score ?? this.floor;
  }

  list(): Candidate[] {
    this.#best = this.#best.sort(compareCandidates).slice(0, this.#selection.limit);
    return this.#best;
  }
}

/** Below `start` when there is none. Apart from its caller, this loop compiles to much tighter code. */
function findLastAtLeast(scores: Float32Array, floor: number, start: number, end: number): number {
  let position = end - 1;
  while (position >= start && (scores[position] as number) < floor) position--;
  return position;
}

/** The documents with the greatest scores, by position. Without `admitted`, a positive score makes a candidate. */
export function selectBest(
  members: readonly Member[],
  selection: Selection,
  scores: Float32Array,
  admitted?: Uint8Array,
): Candidate[] {
  const leaders = new Leaders(selection);
  let floor = admitted ? 0 : Number.MIN_VALUE;
  for (const member of members) {
    const { corpus, offset } = member;
    // Later slots are usually newer and score higher, so starting there raises the floor sooner.
    for (let position = offset + corpus.columns.keys.length; ; ) {
      position = findLastAtLeast(scores, floor, offset, position);
      if (position < offset) break;
      if (admitted?.[position] === 0) continue;
      leaders.offer(member, position - offset, scores[position] as number);
      floor = Math.max(floor, leaders.floor);
    }
  }
  return leaders.list();
}

export function compareCandidates(a: Candidate, b: Candidate): number {
  return b.score - a.score || getTime(b) - getTime(a) || Number(a.key > b.key) - Number(a.key < b.key);
}

function getTime({ corpus, slot }: Candidate): number {
  return corpus.columns.times[slot] as number;
}

export function locate({ members }: Collection, position: number): Member & { slot: number } {
  let at = members.length - 1;
  while ((members[at] as Member).offset > position) at--;
  const { corpus, offset } = members[at] as Member;
  return { corpus, offset, slot: position - offset };
}
