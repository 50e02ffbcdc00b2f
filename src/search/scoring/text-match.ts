import { BODY, COUNT_BITS, COUNTS_MASK, countIn, PATH, TITLE } from '../index/posting.ts';
import type { QueryTerm } from '../terms/query-terms.ts';
import { rarity } from '../terms/specificity.ts';
import type { Collection } from './collection.ts';

export interface TermStatistics {
  holders: number;
  /** Near 1 or above for a topic, which a document repeats or puts in its title; near 0.5 for a passing word. */
  topicality: number;
  /** Rarity times topicality. */
  worth: number;
}

export interface TextMatch {
  /** BM25F by position. */
  scores: Float32Array;
  /** 1 at the position of each document that shares a word with the query. */
  admitted: Uint8Array;
  statistics: Map<string, TermStatistics>;
}

const TITLE_WEIGHT = 3.7;
const SATURATION = 1.3;
const LENGTH_EFFECT = 0.4;

const FREQUENCY = byCounts((title, elsewhere) => TITLE_WEIGHT * title + elsewhere);
const EMPHASIS = byCounts((title, elsewhere) => Math.min(8, 2 * title + elsewhere) / 2);

/** BM25F, with each term's rarity scaled by its topicality. `statistics` gains the terms that it lacks. */
export function matchText(
  collection: Collection,
  terms: readonly QueryTerm[],
  statistics = new Map<string, TermStatistics>(),
): TextMatch {
  const scores = collection.scratch(Float32Array);
  const admitted = collection.scratch(Uint8Array);
  const perLength = 1 / collection.averageLength;
  for (const { term, weight, admits } of terms) {
    const measured = statistics.get(term) ?? measureTerm(collection, term);
    statistics.set(term, measured);
    if (measured.holders === 0) continue;
    const worth = weight * measured.worth;
    for (const { corpus, offset } of collection.members) {
      const { lengths } = corpus.columns;
      const postings = corpus.terms.get(term);
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] as number;
        const slot = posting >>> COUNT_BITS;
        const length = lengths[slot] as number;
        if (length === 0) continue;
        (scores[offset + slot] as number) += worth * saturatedFrequency(posting, length * perLength);
        if (admits) admitted[offset + slot] = 1;
      }
    }
  }
  return { scores, admitted, statistics };
}

/** 1 for one mention in the body of a document of average length. More mentions add less and less. */
export function saturatedFrequency(posting: number, relativeLength: number): number {
  const frequency = FREQUENCY[posting & COUNTS_MASK] as number;
  const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
  return ((1 + SATURATION) * frequency) / (frequency + damping);
}

function measureTerm({ members, size }: Collection, term: string): TermStatistics {
  let holders = 0;
  let emphasis = 0;
  for (const { corpus } of members) {
    const { lengths } = corpus.columns;
    const postings = corpus.terms.get(term);
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      if (lengths[posting >>> COUNT_BITS] === 0) continue;
      holders++;
      emphasis += EMPHASIS[posting & COUNTS_MASK] as number;
    }
  }
  // Two imagined documents of neutral emphasis steady the mean for a rare term.
  const topicality = (emphasis + 2) / (holders + 2);
  return { holders, topicality, worth: topicality * rarity(holders, size) };
}

function byCounts(value: (title: number, elsewhere: number) => number): Float64Array {
  return Float64Array.from({ length: COUNTS_MASK + 1 }, (_, counts) =>
    value(countIn(counts, TITLE), countIn(counts, BODY) + countIn(counts, PATH)),
  );
}
