import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../common/digest.ts';
import { tryStat, unlessMissing } from '../files/files.ts';
import { takeStamp, UNKNOWN_STAMP } from '../files/stamp.ts';

/** Git moves a ref by renaming a file, so one of these changes whenever a branch does. */
function listRefPlaces(common: string): string[] {
  const withSubfolders = (folder: string): string[] => [
    folder,
    ...(unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [])
      .filter((item) => item.isDirectory())
      .flatMap((item) => withSubfolders(join(folder, item.name))),
  ];
  return ['refs/heads', 'refs/remotes', 'reftable', 'packed-refs'].flatMap((name) =>
    withSubfolders(join(common, name)),
  );
}

/** Changes whenever one of these files or folders does. Undefined when one changed too recently to tell. */
export function stampPaths(paths: readonly string[]): string | undefined {
  const stamps = paths.map(tryStat).map((stats) => stats && takeStamp(stats));
  return stamps.includes(UNKNOWN_STAMP) ? undefined : sha256(stamps.join(), 12);
}

/** Changes whenever a branch moves. */
export function stampRefs(common: string): string | undefined {
  return stampPaths(listRefPlaces(common));
}
