import { foldPath, listScopes } from '../common/paths.ts';
import type { HistoryIndex } from './history-index.ts';

/**
 * Gives a function that says when one of these files or folders was last changed, or 0 for never. Paths match as in
 * `isUnder`, and generated files do not count.
 */
export function findLastChanges({ corpus }: HistoryIndex, scopes: readonly string[]): (scope: string) => number {
  const { files, columns } = corpus;
  const latest = new Map(scopes.map((scope) => [foldPath(scope), 0]));
  for (const path of latest.size > 0 ? files.paths : []) {
    for (const key of listScopes(path)) {
      let time = latest.get(key);
      if (time === undefined) continue;
      for (const slot of files.findSlots(path))
        if (columns.lengths[slot]) time = Math.max(time, columns.times[slot] as number);
      latest.set(key, time);
    }
  }
  return (scope) => latest.get(foldPath(scope)) ?? 0;
}
