import { getSlot } from '../index/posting.ts';
import { readLineCount } from '../terms/code-terms.ts';
import type { Collection } from './collection.ts';

/** A commit that changed a file or a function. */
export interface Touch {
  position: number;
  time: number;
  addedLines: number;
}

/** How much of some code a commit wrote. Each is summed over the places, by their weights. */
export interface Authorship {
  touched: number;
  /** Its share of all lines ever added there. */
  share: number;
  /** Its share of the lines added by it and since. */
  surviving: number;
  /** 1 for the last commit there, a half for the one before, and so on. */
  latest: number;
}

export const NO_AUTHORSHIP: Authorship = { touched: 0, share: 0, surviving: 0, latest: 0 };

/** Without these, a last commit of one line would pass for the author of everything. */
const IMAGINED_LINES = 10;

/** The commits that changed a place under any of its hashes, newest first. */
export function listTouches({ members }: Collection, hashes: readonly number[]): Touch[] {
  const touches: Touch[] = [];
  for (const { corpus, offset } of members) {
    const { lengths, times } = corpus.columns;
    for (const piece of hashes.flatMap((hash) => corpus.code.find(hash))) {
      for (const posting of piece) {
        const slot = getSlot(posting);
        if (lengths[slot] === 0) continue;
        touches.push({ position: offset + slot, time: times[slot] as number, addedLines: readLineCount(posting) });
      }
    }
  }
  return touches.sort((a, b) => b.time - a.time || b.position - a.position);
}

/** A cheap stand-in for `git blame`, by position. */
export function estimateAuthorship(places: readonly { touches: Touch[]; weight: number }[]): Map<number, Authorship> {
  const byPosition = new Map<number, Authorship>();
  for (const { touches, weight } of places) {
    const allLines = touches.reduce((sum, { addedLines }) => sum + addedLines, IMAGINED_LINES);
    let linesSince = IMAGINED_LINES;
    touches.forEach(({ position, addedLines }, later) => {
      const own = byPosition.get(position) ?? { ...NO_AUTHORSHIP };
      linesSince += addedLines;
      own.touched += weight;
      own.share += (weight * addedLines) / allLines;
      own.surviving += (weight * addedLines) / linesSince;
      own.latest += weight / (1 + later);
      byPosition.set(position, own);
    });
  }
  return byPosition;
}
