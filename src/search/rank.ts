import { isLikeABoard, judgeHit } from './gate.ts';
import type { Corpus } from './index/corpus.ts';
import { type Candidate, selectBest } from './scoring/collection.ts';
import { explainHit, matchedWords } from './scoring/explain.ts';
import type { FileLead } from './scoring/likely-files.ts';
import { type Matches, matchQuery, type Query } from './scoring/matches.ts';
import { findSharedTerms } from './scoring/shared-terms.ts';
import { bareName } from './terms/paths.ts';
import { queryWords } from './terms/query-terms.ts';
import { type RankOptions, type Weighing, weighQuery } from './weigh-query.ts';

export type { Query };

export interface Hit {
  key: string;
  corpus: Corpus;
  /** From 0 to 1: how likely it is to be relevant, if the text reports a bug. */
  likelihood: number;
  /** Whether that is enough to show it unasked. */
  strong: boolean;
  /** The query's own words that matched, most telling first, as typed. */
  words: string[];
  /** The document's files that matched. */
  files: string[];
  /** The functions that its diff changed and that the query names or has open, most telling first. */
  functions: string[];
  why: string;
}

export interface Ranking {
  hits: Hit[];
  /** The source files in which the bug may lie, most likely first. */
  listFiles: () => FileLead[];
}

/** A plain word such as "save" is shown as a function only when few commits changed one of that name. */
const LEAST_FUNCTION_WEIGHT = 0.2;

/** It does not follow the limit, so that a smaller limit only cuts the list. */
const MOST_PLAIN_MATCHES = 5;

const getPosition = ({ offset, slot }: Candidate): number => offset + slot;
const hasDiffs = ({ corpus }: { corpus: Corpus }): boolean => corpus.totalCodeLength > 0;

function toHit(matches: Matches, { rarities }: Weighing, candidate: Candidate): Hit {
  const { key, corpus, slot } = candidate;
  const position = getPosition(candidate);
  const shared = findSharedTerms(matches, rarities, candidate);
  const words = matchedWords(matches.words, shared.worth);
  const files = corpus.files.listPaths(slot).filter((path) => matches.files?.paths.has(path));
  const functions = matches.functions
    .filter(({ isOpen, weight }) => isOpen || weight >= LEAST_FUNCTION_WEIGHT)
    .filter(({ touches }) => touches.some((touch) => touch.position === position))
    .sort((a, b) => Number(b.isOpen) - Number(a.isOpen) || b.weight - a.weight)
    .map(({ name }) => name);
  const { since, functions: open = [] } = matches.query;
  const reference = matches.named.get(position);
  const tag = since?.commits.has(key) ? since.tag : undefined;
  const names = queryWords([...matches.givenFiles.map(bareName), ...open].join(' '));
  const why =
    explainHit({ reference, functions, words, files, tag }) || explainHit({ words: matchedWords(names, shared.worth) });
  const { likelihood, strong } = judgeHit(matches, candidate, shared);
  return { key, corpus, likelihood, strong, words, files, functions, why: why || 'its tests or docs share words' };
}

/** Documents without a diff keep the places that their text earns. Commits take the other places, in their own order. */
function interleave({ byMessage, commits }: Weighing): Candidate[] {
  if (commits.length === 0) return byMessage;
  const waiting = commits.toReversed();
  const placed = byMessage.flatMap((candidate) => (hasDiffs(candidate) ? (waiting.pop() ?? []) : candidate));
  return [...placed, ...waiting.reverse()];
}

/** The documents of boards and short histories whose own words plainly match, however many commits or newer notes outrank them. */
function findPlainMatches(matches: Matches, { commits, rarities }: Weighing, options: RankOptions): Candidate[] {
  const { collection, text, query } = matches;
  if (commits.length === 0 && !options.plainMatchesFirst) return [];
  const boards = collection.members.filter(isLikeABoard);
  const best = selectBest(boards, { ...options, limit: MOST_PLAIN_MATCHES }, text.scores, text.admitted);
  // An open function or a release says more about a commit than its words do.
  const hasBetterSigns = query.since !== undefined || matches.functions.some(({ isOpen }) => isOpen);
  return best
    .filter((candidate) => !(hasBetterSigns && hasDiffs(candidate)))
    .filter((candidate) => judgeHit(matches, candidate, findSharedTerms(matches, rarities, candidate)).strong)
    .map((candidate) => commits.find((commit) => getPosition(commit) === getPosition(candidate)) ?? candidate);
}

/** The documents that best match a query, and the files that they point to. The corpora share their statistics. */
export function rankWithFiles(corpora: readonly Corpus[], query: Query, options: RankOptions): Ranking {
  if (corpora.every(({ size }) => size === 0) || options.limit < 1) return { hits: [], listFiles: () => [] };
  const matches = matchQuery(corpora, query);
  const weighing = weighQuery(matches, options);
  const ordered = interleave(weighing);
  const named = [...ordered, ...weighing.named].filter((candidate) => matches.named.has(getPosition(candidate)));
  const chosen = new Map<number, Candidate>();
  for (const candidate of [...named, ...findPlainMatches(matches, weighing, options), ...ordered]) {
    if (chosen.size < options.limit && !chosen.has(getPosition(candidate)))
      chosen.set(getPosition(candidate), candidate);
  }
  return { hits: [...chosen.values()].map((hit) => toHit(matches, weighing, hit)), listFiles: weighing.listFiles };
}

export function rank(corpora: readonly Corpus[], query: Query, options: RankOptions): Hit[] {
  return rankWithFiles(corpora, query, options).hits;
}
