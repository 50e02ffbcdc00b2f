import { addTo, indexBy, unique } from '../common/collections.ts';
import { compareText } from '../common/text.ts';
import { type Commit, formatDay } from '../history/history-index.ts';
import { splitWords, termsOfWord, tokenize } from '../search/terms/tokenize.ts';

/** Fixes that keep returning to one file, with the same telling words in their titles. */
export interface Recurrence {
  file: string;
  terms: string[];
  /** The words that all the titles share, as the latest one has them. */
  words: string[];
  /** Latest first. */
  commits: Commit[];
}

const LEAST_FIXES = 3;
const MOST_GROUPS = 20;
const MOST_FILES_IN_A_FIX = 8;
const MOST_TERMS = 10;
/** In a file with more fixes than this, one shared word is too weak to make a group. */
const FEW_FIXES = 12;
/** A group must hold this share of all fixes with its words. Otherwise they name an area or a common symptom. */
const LEAST_SHARE_OF_PAIR = 1 / 3;
const LEAST_SHARE_OF_LONE_WORD = 3 / 4;
const BARE_SYMPTOMS = new Set(tokenize('crash panic fail failure exception leak overflow segfault'));
const NOT_THE_CODE =
  /(?:^|\/)(?:tests?|__tests__|test-data|docs?|examples?|\.github)\/|[._](?:test|spec)\.|\.(?:md|rst|txt|lock|json|toml)$|(?:^|\/)(?:CHANGE|RELEASE)[A-Z-]*$/;
const SCOPE_OR_NUMBER = /^(?:(?:(?![Ff]ix)[\w-]+ ){0,2}[\w./()!,-]+: |\[[^\]]*\] )+|\(?#\d+\)?/g;
const EMPTY_TERMS = new Set(
  tokenize(
    `fix bug bugfix hotfix issue error problem regression avoid prevent correct correctly incorrect wrong broken handle use
    add remove make update support allow check case code test build compiler warning when don't do not no longer more again
    also only some properly instead without missing return set get new work change improve better revert follow up another
    minor small few two one related involving certain option before after false positive negative type`,
  ),
);

function termsOfTitle({ title }: Commit): string[] {
  // An identifier counts whole, or its parts would pass for several shared words.
  const terms = splitWords(title.replace(SCOPE_OR_NUMBER, ' ')).flatMap((word) =>
    /^\w+$/.test(word) ? termsOfWord(word).slice(0, 1) : termsOfWord(word),
  );
  return unique(terms.filter((term) => !EMPTY_TERMS.has(term) && !/^\d+$/.test(term))).slice(0, MOST_TERMS);
}

function sharedWords(commits: readonly Commit[], getTerms: (commit: Commit) => string[]): string[] {
  const isShared = (term: string): boolean => commits.every((commit) => getTerms(commit).includes(term));
  const words = splitWords(commits[0]?.title.replace(SCOPE_OR_NUMBER, ' ') ?? '');
  return unique(words.filter((word) => termsOfWord(word).some(isShared)));
}

/** Whether one shared word can make a group. "crash" is too vague, and `AssetPath` says where, not what went wrong. */
function tellsAlone(term: string, words: readonly string[]): boolean {
  return !BARE_SYMPTOMS.has(term) && !words.some((word) => /[a-z][A-Z_]/.test(word));
}

/** The groups, most telling first. `fixes` are oldest first, with their files under today's names. */
export function findRecurrences(fixes: readonly Commit[]): Recurrence[] {
  const focused = fixes.filter(({ files }) => files.length <= MOST_FILES_IN_A_FIX);
  // A fix that was cherry-picked onto several branches counts once.
  const distinct = [...new Map(focused.map((fix) => [`${fix.title} ${fix.time}`, fix])).values()];
  const terms = new Map(distinct.map((fix) => [fix, termsOfTitle(fix)]));
  const getTerms = (fix: Commit): string[] => terms.get(fix) ?? [];
  const holders = indexBy(distinct, getTerms);
  const rarity = (term: string): number => Math.log(1 + distinct.length / (holders.get(term)?.length ?? 1));
  const weigh = (some: readonly string[]): number => some.reduce((sum, term) => sum + rarity(term), 0);

  const candidates: { file: string; terms: string[]; commits: Commit[]; score: number }[] = [];
  for (const [file, ofFile] of indexBy(distinct, ({ files }) => files.filter((path) => !NOT_THE_CODE.test(path)))) {
    if (ofFile.length < LEAST_FIXES) continue;
    const ofPath = new Set(tokenize(file));
    const byTerms = new Map<string, Commit[]>();
    for (const fix of ofFile) {
      const own = getTerms(fix).toSorted();
      for (const [at, term] of own.entries()) {
        if (ofPath.has(term)) continue;
        if (ofFile.length <= FEW_FIXES) addTo(byTerms, term, fix);
        for (const other of own.slice(at + 1)) if (!ofPath.has(other)) addTo(byTerms, `${term} ${other}`, fix);
      }
    }
    for (const [key, commits] of byTerms) {
      if (commits.length < LEAST_FIXES) continue;
      const shared = key.split(' ');
      const weight = weigh(shared);
      // The share of each title that the shared words make up. The higher it is, the likelier this is one problem.
      const likeness = commits.reduce((sum, fix) => sum + weight / weigh(getTerms(fix)), 0) / commits.length;
      const score = weight * likeness * Math.log(1 + unique(commits.map(formatDay)).length) * Math.log(commits.length);
      candidates.push({ file, terms: shared, commits: commits.toReversed(), score });
    }
  }

  candidates.sort((a, b) => b.score - a.score || compareText(`${a.file} ${a.terms}`, `${b.file} ${b.terms}`));
  const isOneProblem = ({ terms: [first = '', second], words, commits }: Recurrence): boolean => {
    const everywhere = holders.get(first) ?? [];
    if (!second) return commits.length >= LEAST_SHARE_OF_LONE_WORD * everywhere.length && tellsAlone(first, words);
    return commits.length >= LEAST_SHARE_OF_PAIR * everywhere.filter((fix) => getTerms(fix).includes(second)).length;
  };

  const taken = new Set<Commit>();
  const groups: Recurrence[] = [];
  for (const { score, ...candidate } of candidates) {
    if (groups.length === MOST_GROUPS) break;
    if (candidate.commits.some((fix) => taken.has(fix))) continue;
    const group = { ...candidate, words: sharedWords(candidate.commits, getTerms) };
    if (!isOneProblem(group)) continue;
    for (const fix of group.commits) taken.add(fix);
    groups.push(group);
  }
  return groups;
}
