import { DAY_MS } from '../../common/dates.ts';
import type { Collection } from './collection.ts';

const PER_LOG_DOCUMENT = 0.04;
const PER_LOG_DAY = 0.11;
const PER_LOG_SEASON = 0.14;
const SEASON_DAYS = 200;

/**
 * Gives what a document's time costs its score. Age counts from the newest document, never from the clock.
 * `vagueness`, from 0 to 1, is how little else the query offers: a detailed one reaches further back.
 */
export function agePenalty(collection: Collection, vagueness: number): (time: number) => number {
  const newest = Math.max(...collection.members.map(({ corpus }) => corpus.sortedTimes.at(-1) as number));
  return (time) => {
    const newer = countNewer(collection, time);
    // Count at most one day per newer document, so that a long quiet spell or a wrong date does not make all the rest
    // old.
    const days = Math.min((newest - time) / DAY_MS, newer);
    return (
      PER_LOG_DOCUMENT * Math.log1p(newer) +
      PER_LOG_DAY * vagueness * Math.log1p(days) +
      PER_LOG_SEASON * Math.log1p(days / SEASON_DAYS)
    );
  };
}

export function countNewer({ members }: Pick<Collection, 'members'>, time: number): number {
  let newer = 0;
  for (const { corpus } of members) newer += countAfter(corpus.sortedTimes, time);
  return newer;
}

function countAfter(sortedTimes: Float64Array, time: number): number {
  let low = 0;
  let high = sortedTimes.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sortedTimes[middle] as number) <= time) low = middle + 1;
    else high = middle;
  }
  return sortedTimes.length - low;
}
