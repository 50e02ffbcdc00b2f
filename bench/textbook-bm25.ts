import type { Query } from '../src/search/rank.ts';
import type { RecallRecord } from './recall-data.ts';

/** Okapi BM25 (k1 1.2, b 0.75) over the lower-cased words of title, body and paths. */
export class TextbookBm25 {
  readonly #counts = new Map<string, Map<number, number>>();
  readonly #documents: { id: string; length: number }[] = [];
  #totalLength = 0;

  add({ id, title, body, files }: RecallRecord): void {
    const words = plainWords([title, body, ...files]);
    for (const word of words) {
      const counts = this.#counts.get(word) ?? new Map<number, number>();
      this.#counts.set(word, counts.set(this.#documents.length, (counts.get(this.#documents.length) ?? 0) + 1));
    }
    this.#documents.push({ id, length: words.length });
    this.#totalLength += words.length;
  }

  top({ text, files }: Query, limit: number): string[] {
    const total = this.#documents.length;
    const scored = this.#documents.map((document) => ({ ...document, score: 0 }));
    for (const word of new Set(plainWords([text, ...files]))) {
      const counts = this.#counts.get(word) ?? new Map<number, number>();
      const idf = Math.log(1 + (total - counts.size + 0.5) / (counts.size + 0.5));
      for (const [index, count] of counts) {
        const document = scored[index] as (typeof scored)[number];
        const damping = 1.2 * (0.25 + (0.75 * document.length * total) / this.#totalLength);
        document.score += (idf * count * 2.2) / (count + damping);
      }
    }
    const best = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    return best.slice(0, limit).map(({ id }) => id);
  }
}

function plainWords(texts: readonly string[]): string[] {
  const text = texts.join(' ').toLowerCase();
  return text.match(/[a-z0-9]+/g) ?? [];
}
