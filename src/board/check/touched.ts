import { BoardError } from '../../records/board-error.ts';
import { indexBy } from '../../records/collections.ts';
import { leavesRepository, normalizePath, segmentsOf } from '../../records/paths.ts';
import { resolveInside, statOf } from '../../store/files.ts';

/** Gives the changed files that a path in a record stands for. */
export type Touched = (recorded: string) => string[];

export function existsIn(root: string, path: string): boolean {
  try {
    return !leavesRepository(path) && statOf(resolveInside(root, path)) !== undefined;
  } catch (error) {
    if (error instanceof BoardError) return false;
    throw error;
  }
}

/** A record names a file, a folder, or the end of a path. `index.ts` is the one at the root when that exists. */
export function touchedBy(root: string, files: readonly string[]): Touched {
  const byPart = (part: (segments: string[], at: number) => string[]): Map<string, string[]> =>
    indexBy(files, (file) => segmentsOf(normalizePath(file)).map((_, at, all) => part(all, at).join('/')));
  const byStart = byPart((segments, at) => segments.slice(0, at + 1));
  const byEnd = byPart((segments, at) => segments.slice(at));
  return (recorded) => {
    if (leavesRepository(recorded)) return [];
    const key = segmentsOf(recorded).join('/');
    if (key === '') return [...files];
    const endings = byEnd.get(key);
    return byStart.get(key) ?? (endings && !existsIn(root, recorded) ? endings : []);
  };
}
