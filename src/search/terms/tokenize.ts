import { stemmer } from 'stemmer';
import { STOP_WORDS } from './stop-words.ts';

/** Scripts whose words are not set apart by spaces, or (Hangul) carry their particles attached. */
const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
/** The long-vowel and voicing marks, which Unicode assigns to no script. */
const KANA_MARKS = '\u3099\u309a\u30fc\uff70\uff9e\uff9f';
const UNSPACED = `${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('')}${KANA_MARKS}`;
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'u');
const SCRIPT_RUN = new RegExp(`[${UNSPACED}]+|[^${UNSPACED}]+`, 'gu');
// The bound keeps the regex engine's stack, and every later step, small on a megabyte without a space.
const WORD = /[\p{L}\p{N}\p{M}_]{1,1000}/gu;
const ASCII_WORD = /\w{1,1000}/g;
const NON_ASCII = /[\u0080-\uffff]/;
const PART_BOUNDARY = /_+|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const LATIN_ACCENT = /(?<=[a-z])[\u0300-\u036f]+/g;
const STEMMABLE = /^[a-z]{3,30}$/;
const LONGEST_TERM = 64;
const MOST_CACHED_WORDS = 50_000;

const termsByWord = new Map<string, readonly string[]>();

/** Normalised terms in reading order: identifiers and their parts, and bigrams of text without spaces. */
export function tokenize(text: string): string[] {
  const terms: string[] = [];
  for (const word of splitWords(text)) {
    for (const term of termsOfWord(word)) terms.push(term);
  }
  return terms;
}

/** Runs of letters, digits and underscores, as typed. */
export function splitWords(text: string): string[] {
  if (!NON_ASCII.test(text)) return text.match(ASCII_WORD) ?? [];
  return (text.match(WORD) ?? []).flatMap((word) => (isUnspaced(word) ? (word.match(SCRIPT_RUN) ?? []) : word));
}

export function isUnspaced(text: string): boolean {
  return NON_ASCII.test(text) && UNSPACED_CHARACTER.test(text);
}

/** The terms of one word from `splitWords`. For an identifier, the whole comes first and then its parts. */
export function readWord(word: string): string[] {
  return isUnspaced(word) ? bigrams(word.normalize('NFKC')) : identifierTerms(word);
}

/** `readWord`, remembered. */
export function termsOfWord(word: string): readonly string[] {
  const cached = termsByWord.get(word);
  if (cached) return cached;
  if (termsByWord.size >= MOST_CACHED_WORDS) termsByWord.clear();
  const ownCopy = detached(word);
  const terms = readWord(ownCopy);
  termsByWord.set(ownCopy, terms);
  return terms;
}

/** V8 keeps a whole text alive for the sake of one slice of it, so a slice that is kept has to be copied. */
export function detached(slice: string): string {
  return slice.length < 13 ? slice : ` ${slice}`.slice(1);
}

function bigrams(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((character, index) => characters[index] + character);
}

function identifierTerms(word: string): string[] {
  const parts = word.normalize('NFKC').split(PART_BOUNDARY).filter(Boolean).map(fold);
  const forms = parts.length > 1 ? [parts.join(''), ...parts] : parts;
  return forms.filter((form) => form.length > 1 && !STOP_WORDS.has(form)).map(stem);
}

function fold(part: string): string {
  const lower = part.toLowerCase();
  return NON_ASCII.test(lower) ? lower.normalize('NFD').replace(LATIN_ACCENT, '').normalize('NFC') : lower;
}

function stem(form: string): string {
  return STEMMABLE.test(form) ? stemmer(form) : form.slice(0, LONGEST_TERM);
}
