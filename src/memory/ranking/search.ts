import type { Corpus } from './corpus.ts';
import { rank } from './rank.ts';
import { tokenize } from './tokenize.ts';

/** Keys of the documents that hold every term of the text, best first. */
export function search(corpus: Corpus, text: string): string[] {
  const terms = tokenize(text);
  const accept = (key: string): boolean => {
    const document = corpus.documents.get(key);
    return terms.every((term) => document?.title.includes(term) || document?.rest.includes(term));
  };
  return rank([corpus], { text, files: [] }, { limit: corpus.size, accept }).map(({ key }) => key);
}
