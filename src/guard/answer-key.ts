import { indexBy } from '../common/collections.ts';
import { isProse, isSourceFile } from '../common/file-kinds.ts';
import type { Commit, HistoryIndex } from '../history/history-index.ts';
import { readRevert } from '../history/message.ts';
import { shortHash } from '../records/ids.ts';
import { isTakingBack } from './setbacks.ts';

interface Answer {
  group: 'reverts_of_fixes' | 'relandings' | 'other_reverts';
  ids: string[];
}

const toTitleKey = ({ title }: Commit): string => title.replace(/(?: \(#\d+\))+$/, '');

/** Whether they change a file in common, which must be source if the earlier one changed any. */
function sharesCode(earlier: Commit, later: Commit): boolean {
  const isCode = earlier.files.some(isSourceFile) ? isSourceFile : (path: string) => !isProse(path);
  return earlier.files.some((path) => isCode(path) && later.files.includes(path));
}

/** A title that stands on several commits that were never reverted is a habit, and names no one change. */
function findHabitualTitles(commits: readonly Commit[], reverted: readonly Commit[]): string[] {
  const hashes = new Set(reverted.map(({ hash }) => hash));
  const kept = commits.filter(({ hash }) => !hashes.has(hash));
  // A cherry-pick keeps its author's time, and so counts once.
  return [...indexBy(kept, (commit) => [toTitleKey(commit)])]
    .filter(([, titled]) => new Set(titled.map(({ time }) => time)).size > 1)
    .map(([title]) => title);
}

/** What messages say that a commit does, and the commits that a right answer may name. The guard is not told. */
export function createAnswerKey(index: HistoryIndex): (commit: Commit) => Answer | undefined {
  const listTargets = ({ hash }: Commit): Commit[] =>
    (index.traces.get(hash)?.undid ?? []).flatMap((target) => index.get(target.hash) ?? []);
  const commits = index.hashes.flatMap((hash) => index.get(hash) ?? []);
  const reverted = commits.flatMap((revert) => listTargets(revert).map((target) => ({ revert, target })));
  const byTitle = indexBy(reverted, ({ target }) => [toTitleKey(target)]);
  const undone = reverted.map(({ target }) => target);
  for (const title of findHabitualTitles(commits, undone)) byTitle.delete(title);
  // The same change is often made on two branches, and either copy is a right answer.
  const toCopyKey = (commit: Commit): string => `${toTitleKey(commit)} ${commit.files}`;
  const copies = indexBy(commits, (commit) => [toCopyKey(commit)]);
  const name = (named: readonly Commit[]): string[] =>
    named.flatMap((commit) => copies.get(toCopyKey(commit)) ?? []).map(({ hash }) => shortHash(hash));
  return (commit) => {
    const targets = listTargets(commit);
    if (targets.length > 0) {
      const ofFix = targets.some(({ isFix }) => isFix) ? 'reverts_of_fixes' : 'other_reverts';
      return { group: isTakingBack(index, commit) ? ofFix : 'relandings', ids: name(targets) };
    }
    const titled = readRevert(commit) ? [] : (byTitle.get(toTitleKey(commit)) ?? []);
    const same = titled.filter(({ target }) => sharesCode(target, commit));
    const reverts = same.map(({ revert }) => revert).filter(({ order }) => order < commit.order);
    // Once the change is in again, a later commit of that title is other work.
    for (const { target } of reverts.length > 0 ? same : []) byTitle.delete(toTitleKey(target));
    return reverts.length > 0 ? { group: 'relandings', ids: name(reverts) } : undefined;
  };
}
