import { findPosting } from '../index/posting.ts';
import { ADDED, hashTerm, IN_NAME, REMOVED } from '../terms/code-terms.ts';
import type { Candidate } from './collection.ts';
import type { Matches } from './matches.ts';

/** The query's terms that one document holds. */
export interface SharedTerms {
  /** Where its text holds each. */
  postings: Map<string, number>;
  /** The rarity of each that its changed source lines or names hold. */
  inCode: Map<string, number>;
  /** How telling each is, in either place. */
  worth: Map<string, number>;
}

/** A word of the message says more than a word somewhere in the diff. */
const WORTH_IN_CODE = 0.5;

export function findSharedTerms(
  { text, terms }: Matches,
  rarities: ReadonlyMap<string, number>,
  { corpus, slot }: Candidate,
): SharedTerms {
  const shared: SharedTerms = { postings: new Map(), inCode: new Map(), worth: new Map() };
  for (const { term, isIdentifier } of terms) {
    const rarity = corpus.columns.codeLengths[slot] ? rarities.get(term) : undefined;
    const holds = (piece: Uint32Array): boolean =>
      ((findPosting(piece, slot) ?? 0) & (ADDED | REMOVED | IN_NAME)) !== 0;
    if (rarity !== undefined && corpus.code.find(hashTerm(term)).some(holds)) {
      shared.inCode.set(term, rarity);
      shared.worth.set(term, isIdentifier ? rarity : WORTH_IN_CODE * rarity);
    }
    const { holders = 0, worth = 0 } = text.statistics.get(term) ?? {};
    const posting = holders > 0 ? findPosting(corpus.terms.get(term), slot) : undefined;
    if (posting === undefined) continue;
    shared.postings.set(term, posting);
    shared.worth.set(term, Math.max(worth, shared.worth.get(term) ?? 0));
  }
  return shared;
}
