import { memoizeByText } from '../common/collections.ts';
import { foldPath, listScopes } from '../common/paths.ts';
import type { Corpus } from '../search/index/corpus.ts';

/**
 * Gives a function that lists the commits which changed one of these files or folders at or after a time. Paths match
 * as in `isUnder`, and generated files do not count. It is valid for as long as the corpus is.
 */
export function findChangesUnder(
  { files, columns }: Corpus,
  scopes: readonly string[],
): (scope: string, since: number) => string[] {
  const pathsByScope = new Map(scopes.map((scope): [string, string[]] => [foldPath(scope), []]));
  const listWantedAbove = memoizeByText((folder) => listScopes(folder).filter((key) => pathsByScope.has(key)));
  for (const path of scopes.length > 0 ? files.paths : []) {
    const folded = path.toLowerCase();
    pathsByScope.get(folded)?.push(path);
    for (const key of listWantedAbove(folded.slice(0, folded.lastIndexOf('/') + 1))) pathsByScope.get(key)?.push(path);
  }
  const { keys, lengths, times } = columns;
  return (scope, since) =>
    (pathsByScope.get(foldPath(scope)) ?? []).flatMap((path) =>
      Array.from(
        files.findSlots(path).filter((slot) => lengths[slot] !== 0 && (times[slot] as number) >= since),
        (slot) => keys[slot] as string,
      ),
    );
}
