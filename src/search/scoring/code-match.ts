import { memoize } from '../../common/collections.ts';
import { COUNT_BITS } from '../index/posting.ts';
import { ADDED, hashTerm, IN_NAME, IN_OTHER, IN_TEST, REMOVED } from '../terms/code-terms.ts';
import type { QueryTerm } from '../terms/query-terms.ts';
import { rarity } from '../terms/specificity.ts';
import type { Collection } from './collection.ts';

const CHANNELS = [
  ...['added', 'removed', 'tests', 'prose', 'names'],
  // The added lines and the names again, for a part of the query only.
  ...['addedInFirstLine', 'namesInFirstLine', 'addedIdentifiers'],
  // The terms that no earlier diff added to the source, and those that no later one did.
  ...['introduced', 'lastAdded'],
] as const;

type Channel = (typeof CHANNELS)[number];

export interface CodeMatch {
  /** BM25 by position, for each part of a diff. */
  scores: Record<Channel, Float32Array>;
  /** 1 at the position of each diff that shares a word with the query. */
  admitted: Uint8Array;
  /** How rare each term is among diffs, if any holds it. */
  rarities: Map<string, number>;
}

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** In a long history, a term of most diffs costs the most and tells the least. */
const COMMON = { share: 0.25, holders: 1000 };

export function matchCode({ members, scratch, size }: Collection, terms: readonly QueryTerm[]): CodeMatch {
  const scores = Object.fromEntries(CHANNELS.map((name) => [name, scratch(Float32Array)])) as CodeMatch['scores'];
  const match: CodeMatch = { scores, admitted: scratch(Uint8Array), rarities: new Map() };
  const { added, removed, tests, prose, names, addedInFirstLine, namesInFirstLine, addedIdentifiers } = scores;
  for (const { corpus, offset } of members) {
    if (corpus.totalCodeLength === 0) continue;
    const { lengths, codeLengths, times } = corpus.columns;
    const isWhole = corpus.size === lengths.length;
    const perLength = (SATURATION * LENGTH_EFFECT * corpus.size) / corpus.totalCodeLength;
    for (const { term, weight, admits, isInFirstLine, isIdentifier } of terms) {
      const pieces = corpus.code.find(hashTerm(term));
      let holders = 0;
      for (const piece of pieces) {
        holders += piece.length;
        for (let at = 0; !isWhole && at < piece.length; at++)
          if (lengths[(piece[at] as number) >>> COUNT_BITS] === 0) holders--;
      }
      if (holders === 0 || holders > Math.max(COMMON.holders, COMMON.share * size)) continue;
      const termRarity = rarity(holders, size);
      match.rarities.set(term, termRarity);
      const worth = weight * termRarity;
      let [oldest, newest, adders] = [-1, -1, 0];
      for (const piece of pieces) {
        for (let at = 0; at < piece.length; at++) {
          const posting = piece[at] as number;
          const slot = posting >>> COUNT_BITS;
          if (lengths[slot] === 0) continue;
          const position = offset + slot;
          const damping = SATURATION * (1 - LENGTH_EFFECT) + perLength * (codeLengths[slot] as number);
          const once = worth / (1 + damping);
          if (admits) match.admitted[position] = 1;
          if (posting & REMOVED) (removed[position] as number) += once;
          if (posting & IN_TEST) (tests[position] as number) += once;
          if (posting & IN_OTHER) (prose[position] as number) += once;
          if (posting & IN_NAME) {
            (names[position] as number) += once;
            if (isInFirstLine) (namesInFirstLine[position] as number) += once;
          }
          const count = posting & ADDED;
          if (count === 0) continue;
          const gain = (worth * count) / (count + damping);
          (added[position] as number) += gain;
          if (isInFirstLine) (addedInFirstLine[position] as number) += gain;
          if (isIdentifier) (addedIdentifiers[position] as number) += gain;
          if (adders++ === 0) [oldest, newest] = [slot, slot];
          if ((times[slot] as number) < (times[oldest] as number)) oldest = slot;
          if ((times[slot] as number) > (times[newest] as number)) newest = slot;
        }
      }
      if (adders === 0) continue;
      (scores.introduced[offset + oldest] as number) += worth / Math.sqrt(adders);
      (scores.lastAdded[offset + newest] as number) += worth / Math.sqrt(adders);
    }
  }
  return match;
}

/** An array of scores is filled before it is first asked about, and each query has its own. */
export const findGreatest = memoize((values: Float32Array): number => {
  let greatest = 0;
  for (let at = 0; at < values.length; at++) if ((values[at] as number) > greatest) greatest = values[at] as number;
  return greatest;
});
