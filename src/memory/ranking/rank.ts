import type { Corpus } from './corpus.ts';
import { splitWords, termsOfWord, tokenize } from './tokenize.ts';

export interface Query {
  text: string;
  files: readonly string[];
}

export interface Hit {
  key: string;
  corpus: Corpus;
  score: number;
  strong: boolean;
  /** The query's own words that matched, most telling first, as typed. */
  words: string[];
  /** The document's files that matched. */
  files: string[];
  why: string;
}

export interface RankOptions {
  limit: number;
  accept?: (key: string, corpus: Corpus) => boolean;
}

export function rank(corpora: readonly Corpus[], query: Query, options: RankOptions): Hit[] {
  const all = corpora.flatMap((corpus) => [...corpus.documents.values()].map((document) => ({ corpus, ...document })));
  const idf = (count: number): number => Math.log(1 + (all.length - count + 0.5) / (count + 0.5));
  const terms = [...new Set(tokenize(query.text))].map((term) => {
    const counts = all.map(
      (d) => 3 * d.title.filter((t) => t === term).length + d.rest.filter((t) => t === term).length,
    );
    return { term, counts, idf: idf(counts.filter(Boolean).length) };
  });
  const averageLength = all.reduce((sum, d) => sum + d.title.length + d.rest.length, 0) / all.length;
  const matches = all
    .map((document, index) => {
      const norm = 0.6 + (0.4 * (document.title.length + document.rest.length)) / averageLength;
      const matched = terms.filter(({ counts }) => counts[index]);
      const text = matched.reduce((sum, t) => sum + (t.idf * 2) / (1 + norm / (t.counts[index] ?? 0)), 0);
      return { document, matched, text, files: document.files.filter((file) => query.files.includes(file)) };
    })
    .filter(({ text, files }) => text > 0 || files.length > 0);
  const best = matches.reduce((most, { text }) => Math.max(most, text), Number.MIN_VALUE);
  const scale = Math.sqrt(idf(0) * terms.reduce((sum, term) => sum + term.idf, 0));
  return matches
    .filter(({ document }) => options.accept?.(document.key, document.corpus) ?? true)
    .map(({ document, matched, text, files }) => {
      const overlap = files.length && files.length / Math.sqrt(document.files.length * query.files.length);
      const since = all.filter(({ time }) => time > document.time).length;
      const words = [...new Set(splitWords(query.text))].filter((word) =>
        matched.some(({ term }) => termsOfWord(word).includes(term)),
      );
      return {
        key: document.key,
        corpus: document.corpus,
        score: text / best + 0.3 * Math.sqrt(overlap) - 0.05 * Math.log1p(since) + 0.2 * Math.log(document.weight),
        strong: matched.length >= 2 && text / scale > 0.62,
        words,
        files,
        why: `shares ${[...words, ...files].slice(0, 4).join(', ')}`,
      };
    })
    .sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1))
    .slice(0, options.limit);
}
