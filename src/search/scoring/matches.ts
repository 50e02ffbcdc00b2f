import { unique } from '../../common/collections.ts';
import type { Corpus } from '../index/corpus.ts';
import { hashFunction } from '../terms/code-terms.ts';
import { indexedPath } from '../terms/paths.ts';
import { isIdentifier, type QueryTerm, type QueryWord, queryTerms, queryWords } from '../terms/query-terms.ts';
import { rarity } from '../terms/specificity.ts';
import { listTouches, type Touch } from './authorship.ts';
import { type Collection, collect } from './collection.ts';
import { type FileMatch, matchFiles, type QueryPaths, queryPaths } from './file-match.ts';
import { findNamed } from './named.ts';
import { matchText, type TextMatch } from './text-match.ts';

export interface Query {
  text: string;
  files: readonly string[];
  /** The functions that the agent has open. */
  functions?: readonly string[];
  /** The commits since the release at which the text says that things broke. */
  since?: { tag: string; commits: ReadonlySet<string> };
}

/** A function that commits changed, and that the text names or the agent has open. */
export interface FunctionMatch {
  name: string;
  isOpen: boolean;
  /** How surely the text means it, as a word such as "save" may not. */
  weight: number;
  touches: Touch[];
}

/** All that a query has in common with the documents, before any of it is weighed. */
export interface Matches {
  query: Query;
  collection: Collection;
  words: QueryWord[];
  terms: QueryTerm[];
  givenFiles: string[];
  paths: QueryPaths;
  text: TextMatch;
  files?: FileMatch;
  functions: FunctionMatch[];
  /** By position: the hash, pull request or ticket by which the text names a document. */
  named: Map<number, string>;
  /** From 0 to 1: how little the query says. */
  vagueness: number;
}

/** A query of this many words is half as vague as one without any. With files, a third of them is enough. */
const WORDS_OF_DETAIL = 12;
const DETAIL_WITH_FILES = 3;
const WRITTEN_AS_CODE = /(?<=[.`]|, in )[\p{L}\w$]+|(?<![\p{L}\w$])[\p{L}\w$]+(?=\()/gu;
const PLAIN_WORD_WEIGHT = 0.25;

function matchFunctions(collection: Collection, query: Query, words: readonly QueryWord[]): FunctionMatch[] {
  if (collection.members.every(({ corpus }) => corpus.totalCodeLength === 0)) return [];
  const open = new Set(query.functions);
  const asCode = new Set([
    ...(query.text.match(WRITTEN_AS_CODE) ?? []),
    ...words.filter(isIdentifier).map(({ typed }) => typed),
  ]);
  const firstLine = query.text.trimStart().split('\n', 1)[0] ?? '';
  return unique([...open, ...words.map(({ typed }) => typed)]).flatMap((name) => {
    const touches = listTouches(collection, [hashFunction(name)]);
    if (touches.length === 0) return [];
    const emphasis = (asCode.has(name) ? 1 : PLAIN_WORD_WEIGHT) * (firstLine.includes(name) ? 2 : 1);
    const weight = (emphasis * rarity(touches.length, collection.size)) / collection.greatestRarity;
    return [{ name, isOpen: open.has(name), weight, touches }];
  });
}

export function matchQuery(corpora: readonly Corpus[], query: Query): Matches {
  const collection = collect(corpora);
  const givenFiles = unique(query.files.map(indexedPath).filter(Boolean)).sort();
  const words = queryWords(query.text);
  const terms = queryTerms(query.text, words, givenFiles, query.functions ?? []);
  const paths = queryPaths(collection, query.text, givenFiles);
  const detail = (words.length / WORDS_OF_DETAIL) * (givenFiles.length > 0 ? DETAIL_WITH_FILES : 1);
  return {
    query,
    collection,
    words,
    terms,
    givenFiles,
    paths,
    text: matchText(collection, terms),
    files: paths.size > 0 ? matchFiles(collection, paths) : undefined,
    functions: matchFunctions(collection, query, words),
    named: findNamed(collection, query.text),
    vagueness: 1 / (1 + detail * detail),
  };
}
