import { bareName } from './paths.ts';
import { isUnspaced, splitWords, termsOfWord, tokenize } from './tokenize.ts';

export interface QueryTerm {
  term: string;
  weight: number;
  /** False for a folder or extension of the query's files, which adds to a score but never makes a hit. */
  admits: boolean;
  isInFirstLine?: boolean;
  /** A whole name of several parts, such as `parseHeader`. */
  isIdentifier?: boolean;
}

export interface QueryWord {
  typed: string;
  terms: readonly string[];
}

const FIRST_LINE_WEIGHT = 2;
const REPEAT_WEIGHT = 0.45;
const FILE_NAME_WEIGHT = 0.65;
const FOLDER_WEIGHT = 0.35;

/** The words of a text that have terms, in reading order. */
export function queryWords(text: string): QueryWord[] {
  return splitWords(text)
    .map((typed) => ({ typed, terms: termsOfWord(typed) }))
    .filter(({ terms }) => terms.length > 0);
}

export const isIdentifier = ({ typed, terms }: QueryWord): boolean => terms.length > 1 && !isUnspaced(typed);

/** The distinct terms of a query. The first line usually states the problem, so it weighs most. */
export function queryTerms(
  text: string,
  words: readonly QueryWord[],
  files: readonly string[],
  functions: readonly string[],
): QueryTerm[] {
  const terms = new Map<string, QueryTerm>();
  for (const term of tokenize(files.join(' '))) terms.set(term, { term, weight: FOLDER_WEIGHT, admits: false });
  for (const term of tokenize([...files.map(bareName), ...functions].join(' '))) {
    terms.set(term, { term, weight: FILE_NAME_WEIGHT, admits: true });
  }
  const counts = new Map<string, number>();
  for (const word of words) {
    for (const term of word.terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  const firstLine = new Set(tokenize(text.trimStart().split('\n', 1)[0] ?? ''));
  const identifiers = new Set(words.filter(isIdentifier).map(({ terms }) => terms[0]));
  for (const [term, count] of counts) {
    const weight = (firstLine.has(term) ? FIRST_LINE_WEIGHT : 1) * (1 + REPEAT_WEIGHT * Math.log(count));
    const kind = { isInFirstLine: firstLine.has(term), isIdentifier: identifiers.has(term) };
    terms.set(term, { term, weight, admits: true, ...kind });
  }
  return [...terms.values()];
}
