import { memoize } from '../common/collections.ts';
import { DAY_MS } from '../common/dates.ts';
import { areOpposites, prepareLikeness } from './likeness.ts';
import type { PastFix } from './past-fixes.ts';
import { type FixTie, findTies, isTiedBy } from './ties.ts';

/** Fixes that are tied, and alike enough to be one problem. */
export interface Recurrence {
  tie: FixTie;
  /** One for each sitting, latest first. */
  fixes: PastFix[];
  likeness: number;
}

type Compare = (a: PastFix, b: PastFix) => number;

const MOST_GROUPS = 20;
const MOST_MEMBERS = 10;
const MOST_FIXES_OF_A_TIE = 30;
/** Fixes this close together are one sitting, even when it ran over a night. */
const SITTING_MS = 1.5 * DAY_MS;
const LEAST_LIKENESS = 0.13;
const LEAST_LIKENESS_OF_A_PAIR = 0.24;
/** Fixes within a week are one piece of work with its follow-ups. */
const LEAST_SPAN_MS = 7 * DAY_MS;
/** A newcomer must be nearly as like the members as they are like each other, or a group drifts into an area. */
const LEAST_SHARE_OF_CORE = 0.75;
/** Making the same correction is a likeness of its own, unless only punctuation changed. */
const LIKENESS_OF_A_CORRECTION = 0.18;
/** A shared call is the weakest tie, and its name has already counted towards the likeness. */
const WEIGHT_OF_A_CALL = 0.7;
/** The closest pair of a group is always more alike than the group. */
const WEIGHT_OF_A_PAIR = 0.55;
const HALF_LIFE_MS = 365 * DAY_MS;
const WEIGHT_WHEN_LONG_OVER = 0.35;

const isOneSitting = (a: PastFix, b: PastFix): boolean => Math.abs(a.time - b.time) < SITTING_MS;
const getOpposition = memoize((a: PastFix) => memoize((b: PastFix) => areOpposites(a, b)));
const isOneOccasion = (a: PastFix, b: PastFix): boolean => isOneSitting(a, b) || getOpposition(a)(b);
const hasRecurred = (fixes: readonly PastFix[]): boolean =>
  (fixes[0]?.time ?? 0) - (fixes.at(-1)?.time ?? 0) >= LEAST_SPAN_MS;
const measureBonus = ({ kind, subject }: FixTie): number =>
  kind === 'correction' && /[a-z]/i.test(subject) ? LIKENESS_OF_A_CORRECTION : 0;

/** Halfway between the average and the worst, so that a chain of look-alikes is no group. */
function measureFit(fix: PastFix, members: readonly PastFix[], compare: Compare): number {
  const all = members.map((member) => compare(member, fix));
  return (all.reduce((sum, value) => sum + value) / all.length + Math.min(...all)) / 2;
}

/** The closest pair that has `seed`, and the larger group that grows from it by adding the closest fix each time. */
function growGroups(tie: FixTie, seed: PastFix, compare: Compare): Recurrence[] {
  const members = [seed];
  const fits: number[] = [];
  let rest = tie.fixes.slice(-MOST_FIXES_OF_A_TIE);
  while (members.length < MOST_MEMBERS) {
    rest = rest.filter((fix) => !members.some((member) => isOneOccasion(member, fix)));
    const [next] = rest.map((fix) => ({ fix, fit: measureFit(fix, members, compare) })).sort((a, b) => b.fit - a.fit);
    if (!next || next.fit < Math.max(LEAST_LIKENESS, LEAST_SHARE_OF_CORE * (fits[1] ?? 0))) break;
    members.push(next.fix);
    fits.push(next.fit);
  }
  const [ofPair = 0, ofThird] = fits;
  // Two fixes may make the same correction by chance.
  const pair = { tie, fixes: members.slice(0, 2), likeness: ofPair - measureBonus(tie) / 2 };
  const groups = [
    ...(ofThird ? [{ tie, fixes: members, likeness: Math.min(ofPair, ofThird) }] : []),
    ...(pair.likeness >= LEAST_LIKENESS_OF_A_PAIR ? [pair] : []),
  ];
  for (const { fixes } of groups) fixes.sort((a, b) => b.time - a.time);
  return groups.filter(({ fixes }) => hasRecurred(fixes) && isTiedBy(tie, fixes));
}

function listCandidates(fixes: readonly PastFix[]): Recurrence[] {
  const measure = prepareLikeness(fixes);
  const compareWith = memoize((a: PastFix) => memoize((b: PastFix) => measure(a, b)));
  return findTies(fixes).flatMap((tie) => {
    const bonus = measureBonus(tie);
    const weight = tie.kind === 'call' ? WEIGHT_OF_A_CALL : 1;
    const compare: Compare = (a, b) => compareWith(a)(b) * weight + bonus;
    return tie.fixes.slice(-MOST_FIXES_OF_A_TIE).flatMap((seed) => growGroups(tie, seed, compare));
  });
}

/** The groups, best first, with each fix in one at most. `fixes` are oldest first. */
export function findRecurrences(fixes: readonly PastFix[]): Recurrence[] {
  // Age counts from the last change, so that the same history always gives the same groups.
  const latest = fixes.at(-1)?.time ?? 0;
  const score = memoize(({ fixes: members, likeness }: Recurrence): number => {
    const freshness = 0.5 ** ((latest - (members[0]?.time ?? 0)) / HALF_LIFE_MS);
    const activity = WEIGHT_WHEN_LONG_OVER + (1 - WEIGHT_WHEN_LONG_OVER) * freshness;
    return likeness * Math.log(2 + members.length) * activity * (members.length === 2 ? WEIGHT_OF_A_PAIR : 1);
  });
  const taken = new Set<PastFix>();
  const groups: Recurrence[] = [];
  for (const group of listCandidates(fixes).sort((a, b) => score(b) - score(a))) {
    if (groups.length === MOST_GROUPS) break;
    if (group.fixes.some((fix) => taken.has(fix))) continue;
    for (const fix of group.fixes) taken.add(fix);
    groups.push(group);
  }
  return groups;
}
