import { isUnspaced } from './tokenize.ts';

const PRIOR_DOCUMENTS = 5;
const HAN = /\p{sc=Han}/u;
const HIRAGANA = /\p{sc=Hiragana}/u;
const HANGUL = /\p{sc=Hangul}/u;

/**
 * How surprising a term is before any corpus is seen, in nats. Frequent words are short in every language, so length
 * stands in for the statistics that a small board lacks.
 */
export function priorSurprise(term: string): number {
  if (!isUnspaced(term)) return Math.min(0.75 * term.length, 7);
  let sum = 0;
  for (const character of term) sum += surpriseOfCharacter(character);
  return sum;
}

function surpriseOfCharacter(character: string): number {
  if (HAN.test(character)) return 2.2;
  if (HANGUL.test(character)) return 2;
  // Hiragana mostly spells grammar.
  return HIRAGANA.test(character) ? 0.3 : 1.1;
}

/** How unlikely a document is to hold the term by chance, in nats: the prior, until there are documents to count. */
export function surprise(term: string, holders: number, documents: number): number {
  const imaginedHolders = PRIOR_DOCUMENTS * Math.exp(-priorSurprise(term));
  return Math.log((documents + PRIOR_DOCUMENTS) / (holders + imaginedHolders));
}

/** BM25's inverse document frequency, which stays positive for a term that every document holds. */
export function rarity(holders: number, documents: number): number {
  return Math.log(1 + (documents - holders + 0.5) / (holders + 0.5));
}
