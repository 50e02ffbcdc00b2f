import type { Checkout } from '../../store/checkout.ts';
import { isPartialClone } from '../../store/git/head.ts';
import { GitRefusal, giveWay } from '../../store/git/run.ts';
import type { CommitStore } from '../indexing/commit-store.ts';
import { type DiffSummary, summarizePatch } from './change.ts';
import { markPatch } from './commit-marks.ts';
import { readPatches } from './patches.ts';

/** Only the latest commits get marks, so that a long history takes no more memory. */
const MOST_MARKED_COMMITS = 10_000;
/** Each restart costs a git process, so give up on a clone that lacks most of its objects. */
const MOST_RESTARTS = 30;
const NO_CHANGE: DiffSummary = { functions: [], code: new Uint32Array() };

/** Adds the diffs that a store lacks, newest first, and yields after each. The store can be searched throughout. */
export async function* readDiffs(checkout: Checkout, store: CommitStore): AsyncGenerator<void> {
  const { corpus, unread } = store;
  for (let restarts = 0; unread.size > 0; ) {
    const round = [...unread].reverse();
    let givenUp = round;
    try {
      for await (const patch of readPatches(checkout, round)) {
        const isRecent = corpus.size - (corpus.findSlot(patch.hash) ?? 0) <= MOST_MARKED_COMMITS;
        store.addDiff(patch.hash, summarizePatch(patch), isRecent ? markPatch(patch) : []);
        yield;
        await giveWay();
      }
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      // A partial clone lacks old contents by design.
      if (checkout.git && !isPartialClone(checkout.git)) store.noteGaps().lacksDiffs = true;
      // A round that got anywhere starts again from where it stopped.
      if (++restarts < MOST_RESTARTS) givenUp = round.slice(0, 1);
    }
    for (const hash of givenUp) store.addDiff(hash, NO_CHANGE);
  }
}
