import { indexBy } from '../common/collections.ts';
import { isProse } from '../common/file-kinds.ts';
import { listGuardedFiles, listReplacements, readPatches } from '../history/diffs/patches.ts';
import { loadAftermath } from '../history/history.ts';
import type { Commit, HistoryIndex } from '../history/history-index.ts';
import { readRevert } from '../history/message.ts';
import { shortHash } from '../records/ids.ts';
import type { Checkout } from '../store/checkout.ts';
import { GitRefusal, keepAlive } from '../store/git/run.ts';
import { findSetbacks, isTakingBack, type Setback } from './setbacks.ts';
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

type Group = 'reverts_of_fixes' | 'relandings' | 'other_reverts';

const MOST_REPLAYED = 5000;
const MOST_MISSES = 20;
/** Restarting git after each unreadable commit is slow in a clone that lacks many. */
const MOST_RESTARTS = 30;

const toTitleKey = ({ title }: Commit): string => title.replace(/(?: \(#\d+\))+$/, '');

/** A title that stands on several commits that were never reverted is a habit, and names no one change. */
function findHabitualTitles(index: HistoryIndex, reverted: readonly Commit[]): string[] {
  const hashes = new Set(reverted.map(({ hash }) => hash));
  const kept = [...index.rows.keys()].flatMap((hash) => (hashes.has(hash) ? [] : (index.get(hash) ?? [])));
  // A cherry-pick keeps its author's time, and so counts once.
  return [...indexBy(kept, (commit) => [toTitleKey(commit)])]
    .filter(([, commits]) => new Set(commits.map(({ time }) => time)).size > 1)
    .map(([title]) => title);
}

/** What messages say that a commit does, and the commits that a right answer may name. The guard is not told. */
function createAnswerKey(index: HistoryIndex): (commit: Commit) => { group: Group; ids: string[] } | undefined {
  const listTargets = ({ hash }: { hash: string }): Commit[] =>
    (index.traces.get(hash)?.undid ?? []).flatMap((target) => index.get(target.hash) ?? []);
  const reverted = [...index.traces.values()].flatMap((revert) =>
    listTargets(revert).map((target) => ({ revert, target })),
  );
  const byTitle = indexBy(reverted, ({ target }) => [toTitleKey(target)]);
  const undone = reverted.map(({ target }) => target);
  for (const title of findHabitualTitles(index, undone)) byTitle.delete(title);
  const name = (commits: readonly { hash: string }[]): string[] => commits.map(({ hash }) => shortHash(hash));
  return (commit) => {
    const targets = listTargets(commit);
    if (targets.length > 0) {
      const ofFix = targets.some(({ isFix }) => isFix) ? 'reverts_of_fixes' : 'other_reverts';
      return { group: isTakingBack(index, commit) ? ofFix : 'relandings', ids: name(targets) };
    }
    const same = readRevert(commit) ? [] : (byTitle.get(toTitleKey(commit)) ?? []);
    const reverts = same.map(({ revert }) => revert).filter(({ order }) => order < commit.order);
    // Once the change is in again, a later commit of that title is other work.
    for (const { target } of reverts.length > 0 ? same : []) byTitle.delete(toTitleKey(target));
    return reverts.length > 0 ? { group: 'relandings', ids: name(reverts) } : undefined;
  };
}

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
  const hashes = [...index.rows.keys()].slice(-MOST_REPLAYED).filter((hash) => index.get(hash)?.files.length);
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
