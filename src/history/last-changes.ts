import { splitPath } from '../common/paths.ts';
import { listFolders } from '../search/terms/paths.ts';
import type { HistoryIndex } from './history-index.ts';

const toKey = (path: string): string => splitPath(path).join('/');

/**
 * Gives a function that says when one of these files or folders was last changed, or 0 for never. Paths match as in
 * `isUnder`, and generated files do not count.
 */
export function findLastChanges({ corpus }: HistoryIndex, scopes: readonly string[]): (scope: string) => number {
  const { files, columns } = corpus;
  const latest = new Map(scopes.map((scope) => [toKey(scope), 0]));
  for (const path of latest.size > 0 ? files.paths : []) {
    const folded = path.toLowerCase();
    for (const key of ['', ...listFolders(folded), folded]) {
      let time = latest.get(key);
      if (time === undefined) continue;
      for (const slot of files.findSlots(path))
        if (columns.lengths[slot]) time = Math.max(time, columns.times[slot] as number);
      latest.set(key, time);
    }
  }
  return (scope) => latest.get(toKey(scope)) ?? 0;
}
