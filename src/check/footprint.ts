import { indexBy, memoizeByText } from '../common/collections.ts';
import { foldPath, leavesRepository, normalizePath, splitPath } from '../common/paths.ts';

/** Matches the paths that records name against a change's files. */
export interface Footprint {
  files: readonly string[];
  /** The changed files that a recorded path stands for. */
  touched: (recorded: string) => string[];
  exists: (recorded: string) => boolean;
}

/** The files and their folders. Git's list is used, since a sparse checkout lacks files on disk. */
function withFolders(files: readonly string[]): Set<string> {
  const paths = new Set<string>();
  for (const file of files) {
    let path = file.normalize('NFC').toLowerCase();
    for (; path && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) paths.add(path);
  }
  return paths;
}

/**
 * A recorded path may be a file, a folder or a path's ending. `index.ts` means the file at the root if there is one,
 * and otherwise any `index.ts`.
 */
export function createFootprint(files: readonly string[], allFiles: readonly string[]): Footprint {
  const byPart = (part: (segments: string[], at: number) => string[]): Map<string, string[]> =>
    indexBy(files, (file) => splitPath(normalizePath(file)).map((_, at, all) => part(all, at).join('/')));
  const byStart = byPart((segments, at) => segments.slice(0, at + 1)).set('', [...files]);
  const byEnd = byPart((segments, at) => segments.slice(at));
  const existing = withFolders(allFiles);
  const toKey = memoizeByText((recorded) => (leavesRepository(recorded) ? '..' : foldPath(recorded)));
  return {
    files,
    exists: (recorded) => existing.has(toKey(recorded)),
    touched: (recorded) => {
      const key = toKey(recorded);
      return byStart.get(key) ?? (existing.has(key) ? [] : (byEnd.get(key) ?? []));
    },
  };
}
