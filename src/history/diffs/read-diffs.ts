import type { Checkout } from '../../store/checkout.ts';
import { isPartialClone } from '../../store/git/head.ts';
import { GitRefusal } from '../../store/git/run.ts';
import type { HistoryIndex } from '../history-index.ts';
import { type DiffSummary, summarizePatch } from './change.ts';
import { markPatch } from './commit-marks.ts';
import { readPatches } from './patches.ts';

interface DiffEvents {
  /** False while the index is being updated, or once another has replaced it. */
  isInUse: () => boolean;
  onProgress: () => void;
  save: () => void;
}

/** The index is saved after each round, so a process that is killed loses one at most. */
const COMMITS_IN_A_ROUND = 8000;
/** Each restart costs a git process, so give up on a clone that lacks most of its objects. */
const MOST_RESTARTS = 30;
const NO_CHANGE: DiffSummary = { functions: [], code: new Uint32Array() };

/** Adds the diffs that an index lacks, newest first. The index can be searched throughout. */
export async function readDiffs(checkout: Checkout, index: HistoryIndex, events: DiffEvents): Promise<void> {
  for (let restarts = 0; index.unread.size > 0 && events.isInUse(); ) {
    const round = [...index.unread].slice(-COMMITS_IN_A_ROUND).reverse();
    const latest = index.trimMarks();
    let givenUp = round;
    try {
      for await (const patch of readPatches(checkout, round)) {
        if (!events.isInUse()) return;
        index.addChange(patch.hash, summarizePatch(patch));
        if (latest.has(patch.hash)) index.addMarks(patch.hash, markPatch(patch));
        events.onProgress();
      }
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      // A partial clone lacks old contents by design.
      if (checkout.git && !isPartialClone(checkout.git)) index.noteGaps().lacksDiffs = true;
      // A round that got anywhere starts again from where it stopped.
      const stoppedAt = round.slice(0, 1);
      givenUp = ++restarts < MOST_RESTARTS ? stoppedAt : [...index.unread];
    }
    if (!events.isInUse()) return;
    for (const hash of givenUp) index.addChange(hash, NO_CHANGE);
    events.save();
  }
}
