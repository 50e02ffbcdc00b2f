import { recentlyUsed, tally, unique } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import { findFileNames } from '../../common/paths-in-text.ts';
import type { HistoryIndex } from '../../history/history-index.ts';
import { isUnspaced, splitWords, termsOfWord, tokenize } from '../../search/terms/tokenize.ts';
import type { StatedCause } from './stated-causes.ts';

export interface AlikeCauses {
  members: StatedCause[];
  /** What all their causes say, as the first one spells it. */
  words: string[];
}

/** A cause's telling terms, each with the word that it came from. */
interface Worded {
  stated: StatedCause;
  terms: Map<string, string>;
}

export const LEAST_MEMBERS = 3;
const MOST_MEMBERS = 20;
/** The share of an average cause's terms that the common ones must be, when they are two and when they are more. */
const [SHARE_FOR_TWO, SHARE_FOR_MORE] = [0.25, 0.15];
const [LEAST_COMMITS, MOST_COMMITS_READ] = [100, 1000];
/** A term in more of the repository's commit titles than this share names its subject, and no cause. */
const EVERYDAY_SHARE = 0.03;
/** Any explanation of any bug may use these. */
const EXPLAINING = new Set(
  tokenize(`always never every instead still already without even one two first new bug cause code error fail wrong
  function method call return value use used using make made get got set pass passed check file line test`),
);

const getEverydayTerms = recentlyUsed<Set<string>>(MOST_BOARDS_IN_MEMORY);

function findEverydayTerms(index: HistoryIndex | undefined): Set<string> {
  const hashes = index?.hashes.slice(-MOST_COMMITS_READ) ?? [];
  if (!index || hashes.length < LEAST_COMMITS) return new Set();
  return getEverydayTerms(sha256(hashes.join('')), () => countEverydayTerms(index, hashes));
}

function countEverydayTerms(index: HistoryIndex, hashes: readonly string[]): Set<string> {
  const counts = tally(hashes.flatMap((hash) => unique(tokenize(index.get(hash)?.title ?? ''))));
  const most = Math.max(hashes.length * EVERYDAY_SHARE, LEAST_MEMBERS * 2);
  return new Set(Object.keys(counts).filter((term) => (counts[term] ?? 0) > most));
}

/** Where a bug was says nothing about its kind, so file names do not count. An identifier counts once. */
function readTerms(stated: StatedCause, everyday: ReadonlySet<string>): Worded {
  const { cause = '', files } = stated;
  const places = new Set(tokenize(files.join(' ')));
  const text = findFileNames(cause).reduce((rest, name) => rest.replaceAll(name, ' '), cause);
  const terms = new Map<string, string>();
  for (const word of splitWords(text)) {
    for (const term of isUnspaced(word) ? termsOfWord(word) : termsOfWord(word).slice(0, 1)) {
      const isTelling = !/^\d+$/.test(term) && ![EXPLAINING, everyday, places].some((set) => set.has(term));
      if (isTelling && !terms.has(term)) terms.set(term, isUnspaced(word) ? term : word);
    }
  }
  return { stated, terms };
}

function isTelling(common: readonly string[], members: readonly Worded[]): boolean {
  // Text without spaces gives overlapping pairs of characters, about two to a word.
  const count = common.reduce((sum, term) => sum + (isUnspaced(term) ? 0.5 : 1), 0);
  const average = members.reduce((sum, { terms }) => sum + terms.size, 0) / members.length;
  return count >= 2 && common.length / average >= (count > 2 ? SHARE_FOR_MORE : SHARE_FOR_TWO);
}

const keepShared = (common: Iterable<string>, { terms }: Worded): string[] =>
  [...common].filter((term) => terms.has(term));

/** Adds the closest cause, again and again, while all still have telling terms in common. */
function growGroup(seed: Worded, others: readonly Worded[]): { members: Worded[]; common: string[] } {
  const members = [seed];
  let common = [...seed.terms.keys()];
  while (members.length < MOST_MEMBERS) {
    const [next] = others
      .filter((other) => !members.includes(other))
      .map((other) => ({ other, shared: keepShared(common, other) }))
      .filter(({ other, shared }) => shared.length > 1 && isTelling(shared, [...members, other]))
      .sort((a, b) => b.shared.length - a.shared.length);
    if (!next) break;
    members.push(next.other);
    common = next.shared;
  }
  return { members, common };
}

/** Groups whose causes all have the same telling terms. A chain of look-alikes is no group. */
export function groupAlikeCauses(causes: readonly StatedCause[], index: HistoryIndex | undefined): AlikeCauses[] {
  if (causes.length < LEAST_MEMBERS) return [];
  const everyday = findEverydayTerms(index);
  const free = new Set(causes.map((stated) => readTerms(stated, everyday)));
  const groups: AlikeCauses[] = [];
  for (const seed of free) {
    const { members, common } = growGroup(seed, [...free]);
    if (members.length < LEAST_MEMBERS) continue;
    for (const member of members) free.delete(member);
    groups.push({
      members: causes.filter((stated) => members.some((member) => member.stated === stated)),
      words: common.map((term) => seed.terms.get(term) ?? term),
    });
  }
  return groups;
}
