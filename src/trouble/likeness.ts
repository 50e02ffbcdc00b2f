import { memoize, unique } from '../common/collections.ts';
import { splitWords, termsOfWord, tokenize } from '../search/terms/tokenize.ts';
import type { PastFix } from './past-fixes.ts';

/** Terms with their weights, whose squares add up to 1 at most. */
type Vector = Map<string, number>;

/** A scope such as `fix(api):`, a ticket such as `SHOP-12`, or a pull request's number. */
const LABELS =
  /^(?:\* )?(?:[\w/.!-]+(?: ?\([^)]*\))?!?: |\[[^\]]*\] )+|\b[A-Z][A-Za-z]{3,}-\d+(?:\.\d+)*\b|^[A-Z]+-\d+|#\d+|https?:\S+/gm;
const BODY_LENGTH = 600;
const WEIGHT_OF_PLACE = 0.5;
/** Replacing fewer words is a second try at the same fault. */
const FEWEST_UNDONE_WORDS = 5;
const LEAST_SHARE_UNDONE = 0.5;
/** Any fix may say these. */
const EMPTY_TERMS = new Set(
  tokenize(
    `fix bug bugfix hotfix issue error problem regression avoid prevent correct correctly incorrect wrong broken handle use
    add remove make update support allow check case code test build compiler warning when don't do not no longer more again
    also only some properly instead without missing return set get new work change improve better revert follow up another
    minor small few two one related involving certain option before after false positive negative type crash fail failure
    address review feedback comment finding pr lint ensure`,
  ),
);

const isTelling = (term: string): boolean => !EMPTY_TERMS.has(term) && !/^\d+$/.test(term);
export const readTellingTerms = (text: string): string[] => unique(tokenize(text).filter(isTelling));

export const listTitleWords = ({ title }: PastFix): string[] => splitWords(title.replace(LABELS, ' '));

/** The words of a fix's paths say where it was, and fixes to one area are not one problem. */
const getPlaceTerms = memoize(({ mends }: PastFix) => new Set(tokenize(mends.map(({ path }) => path).join(' '))));

/** An identifier counts whole, or its parts would pass for several shared words. */
const listTitleTerms = memoize((fix: PastFix): string[] =>
  unique(
    listTitleWords(fix)
      .flatMap((word) => (/^\w+$/.test(word) ? termsOfWord(word).slice(0, 1) : termsOfWord(word)))
      .filter(isTelling),
  ),
);

/** The words that a fix brought in or took out. Those that stayed on a changed line are only its place. */
function listChangedTerms({ mends }: PastFix): string[] {
  const changed = mends.flatMap(({ removed, added }) => {
    const [before, after] = [new Set(splitWords(removed.join(' '))), new Set(splitWords(added.join(' ')))];
    return [...before, ...after].filter((word) => before.has(word) !== after.has(word));
  });
  return readTellingTerms(changed.join(' '));
}

/** The words that a fix as a whole brought in, and those that it took out. */
const getNetChange = memoize(({ mends }: PastFix) => {
  const read = (side: 'added' | 'removed') => new Set(splitWords(mends.flatMap((mend) => mend[side]).join(' ')));
  const [before, after] = [read('removed'), read('added')];
  const subtract = (from: Set<string>, other: Set<string>) => new Set([...from].filter((word) => !other.has(word)));
  return { brought: subtract(after, before), taken: subtract(before, after) };
});

/** Whether one mostly takes the other back, as when a workaround is retired. The two are alike, but the fault came once. */
export function areOpposites(a: PastFix, b: PastFix): boolean {
  const [one, other] = [getNetChange(a), getNetChange(b)];
  const countShared = (some: Set<string>, more: Set<string>) => [...some].filter((word) => more.has(word)).length;
  const undone = countShared(one.brought, other.taken) + countShared(one.taken, other.brought);
  const meanSize = (one.brought.size + one.taken.size + other.brought.size + other.taken.size) / 2;
  return undone >= FEWEST_UNDONE_WORDS && undone >= meanSize * LEAST_SHARE_UNDONE;
}

/** A rare term weighs most. A short text is padded, so that one shared word does not make two titles the same. */
function weighTerms(fixes: readonly PastFix[], listTerms: (fix: PastFix) => string[]): (fix: PastFix) => Vector {
  const getTerms = memoize(listTerms);
  const counts = new Map<string, number>();
  for (const fix of fixes) for (const term of getTerms(fix)) counts.set(term, (counts.get(term) ?? 0) + 1);
  // In a short history, the few fixes that share a word do not make it common.
  const size = fixes.length + 100;
  return memoize((fix) => {
    const weigh = (term: string): number =>
      Math.log(size / (counts.get(term) ?? 1)) * (getPlaceTerms(fix).has(term) ? WEIGHT_OF_PLACE : 1);
    const weights = getTerms(fix).map((term) => [term, weigh(term)] as const);
    const length = Math.hypot(Math.log(size), ...weights.map(([, weight]) => weight));
    return new Map(weights.map(([term, weight]) => [term, weight / length]));
  });
}

function multiply(a: Vector, b: Vector): number {
  const [short, long] = a.size < b.size ? [a, b] : [b, a];
  let sum = 0;
  for (const [term, weight] of short) sum += weight * (long.get(term) ?? 0);
  return sum;
}

/** How alike two fixes are, from 0 to 1: in what they say that they fixed, and in what they changed. */
export function prepareLikeness(fixes: readonly PastFix[]): (a: PastFix, b: PastFix) => number {
  const title = weighTerms(fixes, listTitleTerms);
  const message = weighTerms(fixes, (fix) =>
    readTellingTerms(`${listTitleWords(fix)} ${fix.body.slice(0, BODY_LENGTH).replace(LABELS, ' ')}`),
  );
  const code = weighTerms(fixes, listChangedTerms);
  return (a, b) => {
    const said = Math.max(multiply(title(a), title(b)), multiply(message(a), message(b)));
    const done = multiply(code(a), code(b));
    // Either alone is often chance, so agreement between the two counts most.
    return (said + done) / 4 + Math.sqrt(said * done) / 2;
  };
}
