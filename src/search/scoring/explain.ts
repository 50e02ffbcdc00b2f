import type { QueryWord } from '../terms/query-terms.ts';
import { isUnspaced } from '../terms/tokenize.ts';

const MOST_WORDS_SHOWN = 4;
const LONGEST_SHOWN = 60;

/** The query's words that hold a matched term, most telling first. `worth` has each matched term. */
export function matchedWords(words: readonly QueryWord[], worth: ReadonlyMap<string, number>): string[] {
  const found = new Map<string, { typed: string; worth: number }>();
  for (const word of words) {
    if (!word.terms.some((term) => worth.has(term))) continue;
    for (const { typed, terms } of matchedStretches(word, worth)) {
      const identity = terms.join(' ');
      if (found.has(identity)) continue;
      found.set(identity, { typed, worth: terms.reduce((sum, term) => sum + (worth.get(term) ?? 0), 0) });
    }
  }
  return [...found.values()].sort((a, b) => b.worth - a.worth).map(({ typed }) => typed);
}

/** One short phrase, such as `shares "login", "timeout"; touched src/auth.ts`. */
export function explainHit(words: readonly string[], files: readonly string[]): string {
  const phrases: string[] = [];
  const quoted = words.slice(0, MOST_WORDS_SHOWN).map((word) => `"${shortened(word)}"`);
  if (quoted.length > 0) phrases.push(`shares ${quoted.join(', ')}`);
  if (files.length > 0) phrases.push(`touched ${files[0]}${files.length > 1 ? ` and ${files.length - 1} more` : ''}`);
  return phrases.join('; ');
}

/** A word of unspaced text is a whole clause, of which only the stretches that matched are worth showing. */
function matchedStretches(word: QueryWord, worth: ReadonlyMap<string, number>): QueryWord[] {
  const characters = isUnspaced(word.typed) ? [...word.typed] : [];
  if (characters.length !== word.terms.length + 1) return [word];
  const stretches: QueryWord[] = [];
  let start = 0;
  for (let end = 0; end <= word.terms.length; end++) {
    if (worth.has(word.terms[end] ?? '')) continue;
    if (end > start) {
      stretches.push({ typed: characters.slice(start, end + 1).join(''), terms: word.terms.slice(start, end) });
    }
    start = end + 1;
  }
  return stretches;
}

function shortened(word: string): string {
  const characters = [...word];
  return characters.length > LONGEST_SHOWN ? `${characters.slice(0, LONGEST_SHOWN).join('')}…` : word;
}
