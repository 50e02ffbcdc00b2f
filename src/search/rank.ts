import { isStrong } from './gate.ts';
import type { Corpus } from './index/corpus.ts';
import { findPosting } from './index/posting.ts';
import { countNewer } from './scoring/age.ts';
import { type Candidate, type Collection, collect, type Selection } from './scoring/collection.ts';
import { type Wording, weighEvidence } from './scoring/evidence.ts';
import { explainHit, matchedWords } from './scoring/explain.ts';
import { matchFiles, queryPaths } from './scoring/file-match.ts';
import { fuse } from './scoring/fuse.ts';
import { matchText, type TermStatistics } from './scoring/text-match.ts';
import { bareName, indexedPath } from './terms/paths.ts';
import { queryTerms, queryWords } from './terms/query-terms.ts';

export interface Query {
  text: string;
  files: readonly string[];
}

export interface Hit {
  key: string;
  corpus: Corpus;
  /** Orders the hits of one query. It can be negative, and says nothing across queries. */
  score: number;
  /** Whether the wording is close enough to show the hit unasked. */
  strong: boolean;
  /** The query's own words that matched, most telling first, as typed. */
  words: string[];
  /** The document's files that matched. */
  files: string[];
  why: string;
}

/** A query of this many words is half as vague as one without any. With files, a third of them is enough. */
const WORDS_OF_DETAIL = 12;
const DETAIL_WITH_FILES = 3;

/** The documents that best match a query. The corpora share their statistics, as if they were one. */
export function rank(corpora: readonly Corpus[], query: Query, options: Selection): Hit[] {
  const collection = collect(corpora);
  if (collection.size === 0 || options.limit < 1) return [];
  const givenFiles = [...new Set(query.files.map(indexedPath).filter(Boolean))].sort();
  const words = queryWords(query.text);
  const text = matchText(collection, queryTerms(query.text, words, givenFiles));
  const paths = queryPaths(collection, query.text, givenFiles);
  const files = paths.size > 0 ? matchFiles(collection, paths) : undefined;
  const detail = (words.length / WORDS_OF_DETAIL) * (givenFiles.length > 0 ? DETAIL_WITH_FILES : 1);
  const vagueness = 1 / (1 + detail * detail);

  const wording: Wording = { words, statistics: text.statistics, documents: collection.size };
  const fileNames = queryWords(givenFiles.map(bareName).join(' '));
  return fuse(collection, text, files, vagueness, options).map((candidate) => {
    const { key, corpus, slot, score } = candidate;
    const { postings, worth } = heldTerms(candidate, text.statistics);
    const sharedWords = matchedWords(words, worth);
    const sharedFiles = files ? corpus.files.listPaths(slot).filter((path) => files.paths.has(path)) : [];
    const why = explainHit(sharedWords, sharedFiles) || explainHit(matchedWords(fileNames, worth), []);
    const strong = sharedWords.length > 0 && passesGate(collection, candidate, wording, postings);
    return { key, corpus, score, strong, words: sharedWords, files: sharedFiles, why };
  });
}

/** The query's terms that a candidate holds: where it holds them, and how telling each is. */
function heldTerms(
  { corpus, slot }: Candidate,
  statistics: ReadonlyMap<string, TermStatistics>,
): { postings: Map<string, number>; worth: Map<string, number> } {
  const postings = new Map<string, number>();
  const worth = new Map<string, number>();
  for (const [term, { holders, worth: termWorth }] of statistics) {
    const posting = holders > 0 ? findPosting(corpus.terms.get(term), slot) : undefined;
    if (posting === undefined) continue;
    postings.set(term, posting);
    worth.set(term, termWorth);
  }
  return { postings, worth };
}

function passesGate(
  collection: Collection,
  { corpus, slot }: Candidate,
  wording: Wording,
  postings: ReadonlyMap<string, number>,
): boolean {
  const { lengths, times, titleSurprises } = corpus.columns;
  return isStrong(weighEvidence(wording, postings, (lengths[slot] as number) / collection.averageLength), {
    titleSurprise: titleSurprises[slot] as number,
    newerDocuments: countNewer(collection, times[slot] as number),
    documents: collection.size,
  });
}
