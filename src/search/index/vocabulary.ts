import { detached, readWord, splitWords } from '../terms/tokenize.ts';
import type { InvertedIndex } from './inverted-index.ts';

const MOST_REMEMBERED = 60_000;

/** Turns text into the term ids of one index. Map lookups are most of indexing's cost, so a word needs only one. */
export class Vocabulary {
  readonly #index: InvertedIndex;
  /** A bare number for a word of one term, as most are. */
  readonly #idsByWord = new Map<string, number | number[]>();
  readonly #idsByPath = new Map<string, number[]>();

  constructor(index: InvertedIndex) {
    this.#index = index;
  }

  /** The ids of what `tokenize` gives, in its order. New terms join the index. */
  toIds(text: string): number[] {
    const ids: number[] = [];
    for (const word of splitWords(text)) {
      const known = this.#idsByWord.get(word) ?? this.#learn(word);
      if (typeof known === 'number') ids.push(known);
      else for (const id of known) ids.push(id);
    }
    return ids;
  }

  /** Each id once. */
  toPathIds(paths: Iterable<string>): Set<number> {
    const ids = new Set<number>();
    for (const path of paths) {
      for (const id of this.#idsByPath.get(path) ?? remember(this.#idsByPath, path, this.toIds(path))) ids.add(id);
    }
    return ids;
  }

  #learn(word: string): number | number[] {
    const ids = readWord(word).map((term) => this.#index.intern(term));
    return remember(this.#idsByWord, word, ids.length === 1 ? (ids[0] as number) : ids);
  }
}

function remember<Value>(known: Map<string, Value>, key: string, value: Value): Value {
  if (known.size >= MOST_REMEMBERED) known.clear();
  known.set(detached(key), value);
  return value;
}
