import { judgeHit } from './gate.ts';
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
  const waiting = commits.toReversed();
  const placed = byMessage.flatMap((candidate) => (hasDiffs(candidate) ? (waiting.pop() ?? []) : candidate));
  return [...placed, ...waiting.reverse()];
}

/** The best matches among documents without a diff, which newer commits may have pushed far down. */
function findRecords({ collection, text }: Matches, { commits }: Weighing, options: RankOptions): Candidate[] {
  if (commits.length === 0 || collection.members.every(hasDiffs)) return [];
  return selectBest(collection, options, (member, slot) =>
    !hasDiffs(member) && text.admitted[member.offset + slot]
      ? (text.scores[member.offset + slot] as number)
      : -Infinity,
  );
}

/** The documents that best match a query, and the files that they point to. The corpora share their statistics. */
export function rankWithFiles(corpora: readonly Corpus[], query: Query, options: RankOptions): Ranking {
  if (corpora.every(({ size }) => size === 0) || options.limit < 1) return { hits: [], listFiles: () => [] };
  const matches = matchQuery(corpora, query);
  const weighing = weighQuery(matches, options);
  const hits = new Map<number, Hit>();
  const offer = (candidate: Candidate, isWanted: (hit: Hit) => boolean = () => true): void => {
    if (hits.size === options.limit || hits.has(getPosition(candidate))) return;
    const hit = toHit(matches, weighing, candidate);
    if (isWanted(hit)) hits.set(getPosition(candidate), hit);
  };
  const ordered = interleave(weighing);
  const named = [...ordered, ...weighing.named].filter((candidate) => matches.named.has(getPosition(candidate)));
  for (const candidate of named) offer(candidate);
  // Someone wrote a record down on purpose, so one that plainly matches goes before any commit.
  for (const record of findRecords(matches, weighing, options)) offer(record, ({ strong }) => strong);
  for (const candidate of ordered) offer(candidate);
  return { hits: [...hits.values()], listFiles: weighing.listFiles };
}

export function rank(corpora: readonly Corpus[], query: Query, options: RankOptions): Hit[] {
  return rankWithFiles(corpora, query, options).hits;
}
