import type { Corpus } from '../index/corpus.ts';
import { rarity } from '../terms/specificity.ts';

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
  return { members, positions, size, averageLength: totalLength / size, greatestRarity: rarity(0, size) };
}

/**
 * The best `limit` candidates. `computeScore` gives -Infinity for a slot that is none, and may do so for any slot that
 * cannot reach `floor`. Ties go to the newer document and then to the key, so the order of insertion never shows.
 */
export function selectBest(
  { members }: Collection,
  { limit, accept }: Selection,
  computeScore: (member: Member, slot: number, floor: number) => number,
): Candidate[] {
  let best: Candidate[] = [];
  let floor = -Number.MAX_VALUE;
  for (const member of members) {
    const { corpus, offset } = member;
    // Later slots are usually newer and score higher, so starting there raises the floor sooner.
    for (let slot = corpus.columns.keys.length - 1; slot >= 0; slot--) {
      const score = computeScore(member, slot, floor);
      if (!(score >= floor)) continue;
      const key = corpus.columns.keys[slot] as string;
      if (accept && !accept(key, corpus)) continue;
      if (best.push({ corpus, offset, slot, key, score }) < 2 * limit) continue;
      best = best.sort(compareCandidates).slice(0, limit);
      floor = best.at(-1)?.score ?? floor;
    }
  }
  return best.sort(compareCandidates).slice(0, limit);
}

/** The same for scores that are known already, by position. Only a positive one makes a candidate. */
export function selectGreatest(
  collection: Collection,
  selection: Selection,
  scores: Float32Array | Float64Array,
): Candidate[] {
  const { limit, accept } = selection;
  let best: Candidate[] = [];
  let floor = Number.MIN_VALUE;
  for (let position = scores.length - 1; position >= 0; position--) {
    const score = scores[position] as number;
    if (score < floor) continue;
    const { corpus, offset, slot } = locate(collection, position);
    const key = corpus.columns.keys[slot] as string;
    if (accept && !accept(key, corpus)) continue;
    if (best.push({ corpus, offset, slot, key, score }) < 2 * limit) continue;
    best = best.sort(compareCandidates).slice(0, limit);
    floor = best.at(-1)?.score ?? floor;
  }
  return best.sort(compareCandidates).slice(0, limit);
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
