import { countIn, TITLE } from '../index/posting.ts';
import type { QueryWord } from '../terms/query-terms.ts';
import { priorSurprise, surprise } from '../terms/specificity.ts';
import { isUnspaced } from '../terms/tokenize.ts';
import { saturatedFrequency, type TermStatistics } from './text-match.ts';

/** What the wording of a query has in common with one document. Amounts are in nats. */
export interface Evidence {
  /** All shared terms, by their surprise, topicality and frequency. */
  shared: number;
  /** The same without the best term, which alone is often a coincidence. */
  corroboration: number;
  /** The best stretch of the query that the document mostly holds. Filler around it costs nothing. */
  passage: number;
  /** The best stretch that the document holds without a gap, as when it quotes an error line. */
  unbroken: number;
  /** The prior surprise of the shared terms, which no corpus can raise. */
  specificity: number;
  /** The same for those in the document's title. */
  inTitle: number;
  /** All terms of the query: the more there are, the more of them match by chance. */
  asked: number;
}

/** A query's text, and what the corpora know about its terms. */
export interface Wording {
  words: readonly QueryWord[];
  statistics: ReadonlyMap<string, TermStatistics>;
  documents: number;
}

const GAP_COST = 1.5;

/** `postings` has each term that the document holds; `relativeLength` is its length over the average. */
export function weighEvidence(
  { words, statistics, documents }: Wording,
  postings: ReadonlyMap<string, number>,
  relativeLength: number,
): Evidence {
  const evidence: Evidence = {
    shared: 0,
    corroboration: 0,
    passage: 0,
    unbroken: 0,
    specificity: 0,
    inTitle: 0,
    asked: 0,
  };
  const passage = new Stretch(GAP_COST);
  const unbroken = new Stretch(Infinity);
  const seen = new Set<string>();
  let bestTerm = 0;
  for (const word of words) {
    for (const [index, term] of word.terms.entries()) {
      const posting = postings.get(term);
      const { holders, topicality } = statistics.get(term) as TermStatistics;
      const share = independentShare(word, index, postings);
      const otherHolders = posting === undefined ? holders : holders - 1;
      const amount = share * surprise(term, otherHolders, documents - 1);
      for (const stretch of [passage, unbroken]) {
        if (posting === undefined) stretch.miss(share);
        else stretch.hit(term, amount * topicality);
      }
      if (seen.has(term)) continue;
      seen.add(term);
      evidence.asked += amount;
      if (posting === undefined) continue;
      const worth = amount * topicality ** 1.5 * saturatedFrequency(posting, relativeLength);
      evidence.shared += worth;
      bestTerm = Math.max(bestTerm, worth);
      evidence.specificity += share * priorSurprise(term);
      if (countIn(posting, TITLE) > 0) evidence.inTitle += priorSurprise(term);
    }
  }
  return { ...evidence, corroboration: evidence.shared - bestTerm, passage: passage.best, unbroken: unbroken.best };
}

/** The parts of an identifier match together, and bigrams overlap, so neither count as whole words. */
function independentShare({ typed, terms }: QueryWord, index: number, postings: ReadonlyMap<string, number>): number {
  if (!isUnspaced(typed)) return Math.min(1, 2 / terms.length);
  const startsMatch = postings.has(terms[index] as string) && !postings.has(terms[index - 1] ?? '');
  return startsMatch ? 1 : 0.5;
}

/** Finds the run of consecutive terms with the greatest sum, where a miss costs and a repeated term adds nothing. */
class Stretch {
  best = 0;
  #sum = 0;
  readonly #terms = new Set<string>();
  readonly #gapCost: number;

  constructor(gapCost: number) {
    this.#gapCost = gapCost;
  }

  hit(term: string, amount: number): void {
    if (this.#terms.has(term)) return;
    this.#terms.add(term);
    this.#sum += amount;
    this.best = Math.max(this.best, this.#sum);
  }

  miss(share: number): void {
    this.#sum = Math.max(0, this.#sum - share * this.#gapCost);
    if (this.#sum === 0 && this.#terms.size > 0) this.#terms.clear();
  }
}
