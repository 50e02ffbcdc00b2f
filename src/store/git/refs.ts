import { join } from 'node:path';
import { sha256 } from '../../common/digest.ts';
import type { GitPlaces } from '../checkout.ts';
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

/** Git moves a ref by renaming a file, which changes the stamp of its folder. */
function listRefPlaces(common: string): string[] {
  const places = ['refs/heads', 'refs/remotes', 'reftable', 'packed-refs'];
  return places.flatMap((name) => withSubfolders(join(common, name)));
}

/** Changes whenever a branch moves. */
export function stampRefs(common: string): string | undefined {
  return stampPaths(listRefPlaces(common));
}

/** Whether any branch, or this worktree's HEAD, may have moved since then. */
export function hasRefMovedSince({ dir, common }: GitPlaces, time: number): boolean {
  const places = [join(dir, 'HEAD'), join(dir, 'reftable'), ...listRefPlaces(common)];
  return places.some((path) => (tryStat(path)?.ctimeMs ?? 0) >= time);
}
