import { Corpus, type Document } from '../../src/search/index/corpus.ts';
import { type Hit, rank } from '../../src/search/rank.ts';

export const DAY = 86_400_000;

/** A corpus from short descriptions, by key. A string is a title. */
export function corpusOf(documents: Record<string, string | Partial<Document>>): Corpus {
  const corpus = new Corpus();
  for (const [key, given] of Object.entries(documents)) {
    const fields = typeof given === 'string' ? { title: given } : given;
    corpus.add({ key, title: '', body: '', files: [], time: 0, ...fields });
  }
  return corpus;
}

export function hitsFor(corpus: Corpus, text: string, files: string[] = []): Hit[] {
  return rank([corpus], { text, files }, { limit: 10 });
}

export function keysFor(corpus: Corpus, text: string, files: string[] = []): string[] {
  return hitsFor(corpus, text, files).map(({ key }) => key);
}
