import { putSourcesFirst } from '../../common/file-kinds.ts';
import { joinSome } from '../../common/text.ts';
import type { QueryWord } from '../terms/query-terms.ts';
import { isUnspaced } from '../terms/tokenize.ts';

const MOST_WORDS_SHOWN = 4;
const MOST_FUNCTIONS_SHOWN = 2;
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

interface Reasons {
  reference?: string;
  functions?: readonly string[];
  words: readonly string[];
  files?: readonly string[];
  /** The release since which the trouble has been there, if the document is newer. */
  tag?: string;
}

/** One short phrase, such as `changed renew; shares "login", "timeout"; touched src/auth.ts`. */
export function explainHit({ reference, functions = [], words, files = [], tag }: Reasons): string {
  const changed = functions.slice(0, MOST_FUNCTIONS_SHOWN);
  const others = words.filter((word) => !changed.includes(word) && word !== reference?.replace('#', ''));
  const quoted = others.slice(0, MOST_WORDS_SHOWN).map((word) => `"${shortened(word)}"`);
  const phrases = [
    reference && `named as ${reference}`,
    changed.length > 0 && `changed ${changed.map(shortened).join(', ')}`,
    quoted.length > 0 && `shares ${quoted.join(', ')}`,
    files.length > 0 && `touched ${joinSome(putSourcesFirst(files), 1)}`,
    tag && `came after ${tag}`,
  ];
  return phrases.filter(Boolean).join('; ');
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
