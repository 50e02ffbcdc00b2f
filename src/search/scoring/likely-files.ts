import { memoizeByText, unique } from '../../common/collections.ts';
import { isSourceFile } from '../../common/file-kinds.ts';
import { type Features, softmax, weigh } from '../../common/linear.ts';
import { compareText } from '../../common/text.ts';
import { bareName } from '../terms/paths.ts';
import { tokenize } from '../terms/tokenize.ts';
import { countNewer } from './age.ts';
import type { CodeMatch } from './code-match.ts';
import { type Collection, locate, selectBest } from './collection.ts';
import { pathsInFamily, WIDEST_CHANGE } from './file-match.ts';
import type { Matches } from './matches.ts';

/** What became of files, so that a vote for an old name goes to today's. */
export interface Renames {
  findSurvivor: (path: string) => string | undefined;
  withOtherNames: (paths: readonly string[]) => string[];
}

/** A source file in which the bug may lie. */
export interface FileGuess {
  path: string;
  features: Features;
  /** The text gives its path, or its module's. */
  isNamed: boolean;
  /** The function of the text that was most often changed with it. */
  function?: string;
  /** The keys of the best matches that changed it. */
  voters: string[];
}

export type FileLead = FileGuess & { likelihood: number };

const VOTERS = 50;
const MOST_GUESSES = 40;
const MOST_TOUCHES_READ = 30;
const MOST_FUNCTIONS = 30;
const MOST_NAMESAKES = 8;
const DOTTED_NAME = /(?<![\w.])[a-z_]\w*(?:\.[a-z_]\w*){1,10}/g;

type Ballot = 'message' | 'added' | 'names' | 'tests' | 'together' | 'functions';

/** Each document gives its vote to its source files, in equal parts. */
class Poll {
  readonly votes = new Map<string, Partial<Record<Ballot, number>>>();
  readonly #sources = new Map<number, string[]>();
  readonly #collection: Collection;
  readonly findSource: (path: string) => string | undefined;

  constructor(collection: Collection, renames: Renames) {
    this.#collection = collection;
    this.findSource = memoizeByText((path) => (isSourceFile(path) ? renames.findSurvivor(path) : undefined));
  }

  listSources(position: number): string[] {
    const { corpus, slot } = locate(this.#collection, position);
    const paths = corpus.files.countPaths(slot) > WIDEST_CHANGE ? [] : corpus.files.listPaths(slot);
    const sources = this.#sources.get(position) ?? paths.flatMap((path) => this.findSource(path) ?? []);
    this.#sources.set(position, sources);
    return sources;
  }

  add(ballot: Ballot, path: string, weight: number): void {
    const votes = this.votes.get(path) ?? {};
    votes[ballot] = (votes[ballot] ?? 0) + weight;
    this.votes.set(path, votes);
  }
}

/** Lets the best matches by each measure vote. Gives the voters for each file by all measures together. */
function pollMatches(poll: Poll, { collection, text }: Matches, code: CodeMatch, together: Float32Array) {
  const { added, names, tests } = code.scores;
  const voters = new Map<string, string[]>();
  for (const [ballot, scores] of Object.entries({ message: text.scores, added, names, tests, together })) {
    const best = selectBest(collection.members, { limit: VOTERS }, scores);
    best.forEach(({ offset, slot, key, score }, place) => {
      const sources = poll.listSources(offset + slot);
      for (const path of sources) {
        poll.add(ballot as Ballot, path, score / (best[0]?.score ?? 1) / (place + 3) / sources.length);
        if (ballot === 'together') voters.set(path, [...(voters.get(path) ?? []), key]);
      }
    });
  }
  return voters;
}

/** A function is where most of its commits were. Gives the one that points most to each file. */
function pollFunctions(poll: Poll, { functions }: Matches): Map<string, { name: string; vote: number }> {
  const best = new Map<string, { name: string; vote: number }>();
  for (const { name, weight, touches } of functions.toSorted((a, b) => b.weight - a.weight).slice(0, MOST_FUNCTIONS)) {
    const changes = touches.slice(0, MOST_TOUCHES_READ).map(({ position }) => poll.listSources(position));
    const shares = new Map<string, number>();
    for (const sources of changes)
      for (const path of sources) shares.set(path, (shares.get(path) ?? 0) + 1 / sources.length);
    const greatest = Math.max(...shares.values());
    const spread = [...shares.values()].reduce((sum, share) => sum + (share / greatest) ** 2, 0);
    for (const [path, share] of shares) {
      const vote = (weight * (share / greatest) ** 2) / spread;
      poll.add('functions', path, vote);
      if (vote > (best.get(path)?.vote ?? 0) && share === greatest) best.set(path, { name, vote });
    }
  }
  return best;
}

/** The files that a dotted name such as `shop.cart.total` leads to. */
function findModules({ collection, query }: Matches): string[] {
  return unique(query.text.match(DOTTED_NAME) ?? []).flatMap((name) => {
    const parts = name.split('.');
    for (; parts.length > 1; parts.pop()) {
      const paths = pathsInFamily(collection, parts.at(-1)?.toLowerCase() ?? '');
      const found = paths.filter((path) => `/${path}`.includes(`/${parts.join('/')}.`));
      if (found.length > 0) return found;
    }
    return [];
  });
}

function countChanges({ members }: Collection, paths: readonly string[]): { changes: number; latest: number } {
  let [changes, latest] = [0, 0];
  for (const { corpus } of members) {
    const { lengths, times } = corpus.columns;
    for (const path of paths) {
      const slots = corpus.files.findSlots(path);
      for (let at = 0; at < slots.length; at++) {
        if (lengths[slots[at] as number] === 0) continue;
        changes++;
        latest = Math.max(latest, times[slots[at] as number] as number);
      }
    }
  }
  return { changes, latest };
}

/** The source files that the query may be about, each with what speaks for it. */
export function guessFiles(matches: Matches, code: CodeMatch, together: Float32Array, renames: Renames): FileGuess[] {
  const { collection, query, words, terms, text, vagueness } = matches;
  const poll = new Poll(collection, renames);
  const voters = pollMatches(poll, matches, code, together);
  const functions = pollFunctions(poll, matches);
  const toSources = (paths: Iterable<string>): string[] => [...paths].flatMap((path) => poll.findSource(path) ?? []);
  const named = new Map(
    [...matches.paths].flatMap(([path, certainty]) => toSources([path]).map((today) => [today, certainty] as const)),
  );
  const lastNamed = [...named.keys()].at(-1);
  const modules = new Set(toSources(findModules(matches)));
  const namesakes = unique(words.map(({ typed }) => typed.toLowerCase()))
    .map((word) => toSources(pathsInFamily(collection, word)))
    .flatMap((paths) => (paths.length > MOST_NAMESAKES ? [] : paths));
  const total = memoizeByText((path) => Object.values(poll.votes.get(path) ?? {}).reduce((sum, vote) => sum + vote, 0));
  const voted = [...poll.votes.keys()].sort((a, b) => total(b) - total(a) || compareText(a, b));
  const termsByName = new Map(terms.map((term) => [term.term, term]));
  const measureWords = memoizeByText((name) => {
    const own = unique(tokenize(name));
    const held = own.filter((term) => termsByName.has(term));
    const measure = (some: readonly string[]): number =>
      some.reduce((sum, term) => sum + (text.statistics.get(term)?.worth ?? 0), 0) /
      collection.greatestRarity /
      Math.sqrt(own.length || 1);
    return { inText: measure(held), inFirstLine: measure(held.filter((term) => termsByName.get(term)?.isInFirstLine)) };
  });
  const lists = [voted, [...named.keys()], [...modules], namesakes];
  return unique(lists.flatMap((paths) => paths.slice(0, MOST_GUESSES))).map((path) => {
    const votes = poll.votes.get(path) ?? {};
    const { changes, latest } = countChanges(collection, renames.withOtherNames([path]));
    const age = Math.log1p(countNewer(collection, latest));
    const [name, folder] = [measureWords(bareName(path)), measureWords(path.slice(0, path.lastIndexOf('/') + 1))];
    const vote = (ballot: Ballot): number => Math.sqrt(votes[ballot] ?? 0);
    const features: Features = {
      byMessages: vote('message'),
      byAddedLines: vote('added'),
      byNames: vote('names'),
      byTests: vote('tests'),
      byAll: vote('together'),
      byAny: Math.log(0.01 + total(path)),
      byFunctions: vote('functions'),
      named: Math.sqrt(named.get(path) ?? 0),
      namedAmongFew: named.has(path) ? 1 / named.size : 0,
      namedLast: Number(path === lastNamed),
      module: Number(modules.has(path)),
      nameInText: name.inText,
      nameInFirstLine: name.inFirstLine,
      folderInText: folder.inText,
      folderInFirstLine: folder.inFirstLine,
      changes: Math.log1p(changes),
      age,
      ageIfVague: age * vagueness,
    };
    const isNamed = modules.has(path) || (named.has(path) && !query.files.includes(path));
    return { path, features, isNamed, function: functions.get(path)?.name, voters: voters.get(path) ?? [] };
  });
}

export function rankFiles(guesses: readonly FileGuess[], weights: Features): FileLead[] {
  const likelihoods = softmax(guesses.map(({ features }) => weigh(weights, features)));
  return guesses
    .map((guess, at) => ({ ...guess, likelihood: likelihoods[at] as number }))
    .sort((a, b) => b.likelihood - a.likelihood || compareText(a.path, b.path));
}
