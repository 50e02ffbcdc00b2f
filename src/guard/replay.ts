import { isProse } from '../common/file-kinds.ts';
import { listGuardedFiles, listReplacements, readPatches } from '../history/diffs/patches.ts';
import { loadAftermath } from '../history/history.ts';
import type { Commit, HistoryIndex } from '../history/history-index.ts';
import { shortHash } from '../records/ids.ts';
import type { Checkout } from '../store/checkout.ts';
import { GitRefusal, keepAlive } from '../store/git/run.ts';
import { createAnswerKey } from './answer-key.ts';
import { findSetbacks, type Setback } from './setbacks.ts';
import { collectChangedLines } from './undoing.ts';

interface Cases {
  cases: number;
  caught: number;
  missed: string[];
}

export interface GuardBacktest {
  /** The commits replayed, and at how many the guard would have spoken. */
  commits: number;
  spoke: number;
  reverts_of_fixes: Cases;
  relandings: Cases;
  other_reverts: Cases;
}

const MOST_REPLAYED = 5000;
const MOST_MISSES = 20;
/** Restarting git after each unreadable commit is slow in a clone that lacks many. */
const MOST_RESTARTS = 30;

/** Shows the guard the diff of each recent commit, without its message, and only the commits before it. */
export function replayGuard(...call: Parameters<typeof replayCommits>): Promise<GuardBacktest> {
  return keepAlive(replayCommits(...call));
}

async function replayCommits(
  checkout: Checkout,
  index: HistoryIndex,
  onCommit: (done: number, of: number, commit: Commit, setbacks: Setback[]) => void,
): Promise<GuardBacktest> {
  const start = (): Cases => ({ cases: 0, caught: 0, missed: [] });
  const result = { commits: 0, spoke: 0, reverts_of_fixes: start(), relandings: start(), other_reverts: start() };
  const aftermath = loadAftermath(checkout);
  const findAnswer = createAnswerKey(index);
  const hashes = index.hashes.slice(-MOST_REPLAYED).filter((hash) => index.get(hash)?.files.length);
  for (let next = 0, restarts = 0; next < hashes.length && restarts < MOST_RESTARTS; restarts++) {
    const from = next;
    try {
      for await (const patch of readPatches(checkout, hashes.slice(from))) {
        const { hash } = patch;
        next = hashes.indexOf(hash, next) + 1;
        const commit = index.get(hash) as Commit;
        const change = collectChangedLines(listGuardedFiles(patch).flatMap(listReplacements));
        const setbacks = findSetbacks(change, { index, aftermath, skipsCommit: ({ order }) => order >= commit.order });
        result.spoke += Number(setbacks.length > 0);
        onCommit(++result.commits, hashes.length, commit, setbacks);
        const answer = findAnswer(commit);
        if (!answer || commit.files.every(isProse)) continue;
        const group = result[answer.group];
        group.cases++;
        if (setbacks.some(({ id, reverted_by = id }) => answer.ids.includes(reverted_by))) group.caught++;
        else group.missed = [shortHash(hash), ...group.missed].slice(0, MOST_MISSES);
      }
      break;
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      if (next === from) next++;
    }
  }
  return result;
}
