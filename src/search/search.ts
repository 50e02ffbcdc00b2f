import type { Corpus } from './index/corpus.ts';
import { getSlot } from './index/posting.ts';
import { collect, selectBest } from './scoring/collection.ts';
import { matchText } from './scoring/text-match.ts';
import { isUnspaced, tokenize } from './terms/tokenize.ts';

/** Keys of the documents that hold every term of the text, best first. A text without terms finds nothing. */
export function search(corpus: Corpus, text: string): string[] {
  const required = [...new Set(tokenize(text))].map((term) => indexedForms(corpus, term));
  if (required.length === 0 || corpus.size === 0) return [];
  const collection = collect([corpus]);
  const satisfied = new Uint32Array(collection.positions);
  required.forEach((forms, index) => {
    for (const form of forms) {
      for (const posting of corpus.terms.get(form)) {
        if (satisfied[getSlot(posting)] === index) satisfied[getSlot(posting)] = index + 1;
      }
    }
  });
  const terms = [...new Set(required.flat())].map((term) => ({ term, weight: 1, admits: true }));
  const { scores, admitted } = matchText(collection, terms);
  const holdsAll = admitted.map((isAdmitted, slot) => (satisfied[slot] === required.length ? isAdmitted : 0));
  return selectBest(collection.members, { limit: corpus.size }, scores, holdsAll).map(({ key }) => key);
}

/** Unspaced text is indexed in pairs, so a lone character stands for every pair that it is part of. */
function indexedForms(corpus: Corpus, term: string): string[] {
  const isLoneCharacter = isUnspaced(term) && [...term].length === 1;
  return isLoneCharacter ? corpus.terms.names.filter((name) => name.includes(term)).sort() : [term];
}
