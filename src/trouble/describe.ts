import { indexBy, unique } from '../common/collections.ts';
import { clip, joinSome } from '../common/text.ts';
import { termsOfWord } from '../search/terms/tokenize.ts';
import { listTitleWords, readTellingTerms } from './likeness.ts';
import type { PastFix } from './past-fixes.ts';
import type { Recurrence } from './recurring.ts';
import { listCorrections } from './ties.ts';

export interface TroubleWording {
  title: string;
  /** What ties the fixes, in a sentence. */
  why: string;
  /** The name of its pattern, unless the user gives one. */
  label: string;
  files: string[];
}

const MOST_FILES = 3;
const MOST_WORDS = 5;
const MOST_WORDS_OF_A_PHRASE = 8;
const LONGEST_NAME = 80;

/** The words that most of the titles have, as the latest one spells them. */
function listSharedWords(fixes: readonly PastFix[]): string[] {
  const holders = indexBy(fixes, (fix) => readTellingTerms(listTitleWords(fix).join(' ')));
  const words = new Map<string, string>();
  for (const word of fixes.flatMap(listTitleWords)) {
    const term = termsOfWord(word).find((part) => (holders.get(part)?.length ?? 0) > fixes.length / 2);
    if (term && !words.has(term)) words.set(term, word);
  }
  return unique(words.values()).slice(0, MOST_WORDS);
}

/** The shortest stretch of a title that has these words, which reads better than they do alone. */
function findPhrase(fixes: readonly PastFix[], words: readonly string[]): string | undefined {
  const wanted = words.map((word) => termsOfWord(word)[0]);
  const phrases = fixes.map(listTitleWords).flatMap((title) => {
    const places = wanted.map((term) => title.findIndex((word) => termsOfWord(word)[0] === term));
    return places.includes(-1) ? [] : [title.slice(Math.min(...places), Math.max(...places) + 1)];
  });
  const [shortest = []] = phrases.sort((a, b) => a.length - b.length);
  return shortest.length <= MOST_WORDS_OF_A_PHRASE ? shortest.join(' ') || undefined : undefined;
}

/** Those that most fixes changed come first. */
function listFiles({ tie, fixes }: Recurrence): string[] {
  const byPath = [...indexBy(fixes, ({ mends }) => unique(mends.map(({ path }) => path)))];
  const paths = byPath.sort((a, b) => b[1].length - a[1].length).map(([path]) => path);
  return unique([...(tie.path ? [tie.path] : []), ...paths]).slice(0, MOST_FILES);
}

function explainTie({ tie: { kind, subject, path }, fixes }: Recurrence): string {
  const all = fixes.length === 2 ? 'Both fixes' : `All ${fixes.length} fixes`;
  if (kind === 'function') return `${all} changed ${subject} in ${path}`;
  if (kind === 'call') return `${all} added a call of ${subject}()`;
  if (kind === 'cause') return `${all} state a cause, in like words`;
  return fixes.length === 2
    ? `The later fix rewrote lines of the earlier one in ${path}`
    : `Later fixes rewrote lines of earlier ones in ${path}`;
}

export function describeRecurrence(group: Recurrence): TroubleWording {
  const { tie, fixes } = group;
  const made = fixes.flatMap(listCorrections).filter(({ key }) => tie.kind === 'correction' && key === tie.subject);
  if (made[0]) {
    const paths = unique(made.map(({ path }) => path));
    const { before, after } = made[0];
    const title = clip(before === `no ${after}` ? `missing ${after}` : `${before} replaced by ${after}`, LONGEST_NAME);
    const why = `The same correction was made ${fixes.length} times, in ${joinSome(paths, MOST_FILES)}.`;
    return { title, why, label: title, files: paths.slice(0, MOST_FILES) };
  }
  const words = listSharedWords(fixes);
  const files = listFiles(group);
  const call = tie.kind === 'call' && words.length < 2 ? `missing ${tie.subject}()` : undefined;
  const label = clip(call ?? (words.join(' ') || fixes.slice(-1).flatMap(listTitleWords).join(' ')), LONGEST_NAME);
  const name = call ?? findPhrase(fixes, words) ?? (words.join(', ') || label);
  return { title: `${clip(name, LONGEST_NAME)} (${files[0]})`, why: `${explainTie(group)}.`, label, files };
}
