import { join } from 'node:path';
import { sha256 } from '../../common/digest.ts';
import { listTree, tryStat } from '../files/files.ts';
import { takeStamp, UNKNOWN_STAMP } from '../files/stamp.ts';

function withSubfolders(folder: string): string[] {
  return [folder, ...listTree(folder).flatMap(([path, item]) => (item.isDirectory() ? join(folder, path) : []))];
}

/** Changes whenever one of these files or folders does. Undefined when one changed too recently to tell. */
export function stampPaths(paths: readonly string[]): string | undefined {
  const stamps = paths.map(tryStat).map((stats) => stats && takeStamp(stats));
  return stamps.includes(UNKNOWN_STAMP) ? undefined : sha256(stamps.join(), 12);
}

/** Changes whenever a branch moves. */
export function stampRefs(common: string): string | undefined {
  // Git moves a ref by renaming a file, which changes the stamp of its folder.
  const places = ['refs/heads', 'refs/remotes', 'reftable', 'packed-refs'];
  return stampPaths(places.flatMap((name) => withSubfolders(join(common, name))));
}
