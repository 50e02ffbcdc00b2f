import { COMMIT_RANKING, FILE_RANKING } from '../common/fitted.ts';
import { type Features, softmax, weigh } from '../common/linear.ts';
import { matchCode } from './scoring/code-match.ts';
import { type Candidate, compareCandidates, locate, type Selection } from './scoring/collection.ts';
import { addUpMatches, type Described, describeCommits, type Leads } from './scoring/commit-features.ts';
import { fuse } from './scoring/fuse.ts';
import { type FileLead, guessFiles, type Renames, rankFiles } from './scoring/likely-files.ts';
import type { Matches, Query } from './scoring/matches.ts';

export interface RankOptions extends Selection {
  renames?: Renames;
  /** Asks which commit tells of the same thing, and not which led to it. */
  ignoreDiffs?: boolean;
  /** Puts strong matches first even where there are no diffs, so that age cannot bury one. */
  plainMatchesFirst?: boolean;
}

/** The fitted weights. Only a fit that leaves a project out passes others. */
export interface Models {
  files: Features;
  commits: Features;
}

/** `share` is the model's belief that this commit is the one, if any is. */
export type RankedCommit = Described & { share: number };

export interface Weighing {
  /** All kinds of document, in the order of their own text, files and age. */
  byMessage: Candidate[];
  /** Those that the text names. */
  named: Candidate[];
  /** How rare each term is among diffs. */
  rarities: ReadonlyMap<string, number>;
  listFiles: () => FileLead[];
  /** Those of a history with diffs, best first. */
  commits: RankedCommit[];
}

const FITTED: Models = { files: FILE_RANKING, commits: COMMIT_RANKING };
const NO_RENAMES: Renames = { findSurvivor: (path) => path, withOtherNames: (paths) => [...paths] };
const LEAST_BY_MESSAGE = 30;
/** "Broken since 8.4.1" puts at least these odds on a later commit. People misremember, so it rules none out. */
const ODDS_SINCE_THE_TAG = 3;

function listNamed({ collection, named }: Matches, { accept }: Selection): Candidate[] {
  return [...named.keys()].flatMap((position) => {
    const place = locate(collection, position);
    const key = place.corpus.columns.keys[place.slot] as string;
    return accept && !accept(key, place.corpus) ? [] : [{ ...place, key, score: 0 }];
  });
}

function favourSince(commits: readonly Described[], { since }: Query): Described[] {
  const shares = softmax(commits.map(({ score }) => score));
  const later = commits.reduce((sum, { key }, at) => sum + (since?.commits.has(key) ? (shares[at] as number) : 0), 0);
  const bonus = Math.log(Math.max(1, (ODDS_SINCE_THE_TAG * (1 - later)) / later));
  return commits.map((commit) =>
    since?.commits.has(commit.key) ? { ...commit, score: commit.score + bonus } : commit,
  );
}

/** Finds where the bug probably lies, and with that, orders the commits. */
export function weighQuery(matches: Matches, options: RankOptions, models = FITTED): Weighing {
  const { collection, text, terms, vagueness, query } = matches;
  const { renames = NO_RENAMES, accept } = options;
  const limit = Math.max(LEAST_BY_MESSAGE, options.limit);
  const byMessage = fuse(collection, text, matches.files, vagueness, { accept, limit });
  const named = listNamed(matches, options);
  const findLeads = (): Leads => {
    const code = matchCode(collection, terms);
    const together = addUpMatches(matches, code);
    const likely = rankFiles(guessFiles(matches, code, together, renames), models.files);
    return { code, together, likely, byMessage: [...named, ...byMessage] };
  };
  if (options.ignoreDiffs || collection.members.every(({ corpus }) => corpus.totalCodeLength === 0)) {
    return { byMessage, named, rarities: new Map(), listFiles: () => findLeads().likely, commits: [] };
  }
  const leads = findLeads();
  const described = describeCommits(matches, leads, options, renames).map((commit) => ({
    ...commit,
    score: weigh(models.commits, commit.features),
  }));
  const scored = favourSince(described, query);
  const shares = softmax(scored.map(({ score }) => score));
  const commits = scored.map((commit, at) => ({ ...commit, share: shares[at] as number })).sort(compareCandidates);
  return { byMessage, named, rarities: leads.code.rarities, listFiles: () => leads.likely, commits };
}
