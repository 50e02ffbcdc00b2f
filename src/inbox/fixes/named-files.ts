import { resolve } from 'node:path';
import { unique } from '../../common/collections.ts';
import { leavesRepository, normalizePath } from '../../common/paths.ts';
import { findFileNames } from '../../common/paths-in-text.ts';
import { tryStat, unlessUnreadable } from '../../store/files/files.ts';

/** Where a text was written. */
export interface Vantage {
  root: string;
  /** A path typed in the working directory, as a path from `root`. Undefined when it lies elsewhere. */
  fromCwd: (typed: string) => string | undefined;
}

export function isFileIn(root: string, path: string | undefined): path is string {
  return path !== undefined && Boolean(unlessUnreadable(() => tryStat(resolve(root, path)))?.isFile());
}

/** A path in prose may be written from the working directory or from the top of the repository. */
export function findMentioned({ root, fromCwd }: Vantage, typed: string): string | undefined {
  const [asWritten, nearby] = [normalizePath(typed), fromCwd(typed)];
  return leavesRepository(asWritten) || (!isFileIn(root, asWritten) && isFileIn(root, nearby)) ? nearby : asWritten;
}

/** A cause often gives a file's bare name, which a file that the session touched completes. */
export function listNamedFiles(vantage: Vantage, cause: string | undefined, touched: readonly string[]): string[] {
  const complete = (name: string): string | undefined => {
    const path = findMentioned(vantage, name);
    return isFileIn(vantage.root, path) ? path : touched.findLast((known) => `/${known}`.endsWith(`/${name}`));
  };
  return unique(findFileNames(cause ?? '').flatMap((name) => complete(name) ?? []));
}
