import { resolve } from 'node:path';
import { leavesRepository, normalizePath } from '../common/paths.ts';
import { findPossiblePaths } from '../common/paths-in-text.ts';
import { realPath, relativeInside, tryStat } from '../store/files/files.ts';
import type { Hook } from './hook-context.ts';

const MOST_PATHS = 20;

/** A path that a tool was given, relative to the repository. Undefined when it lies elsewhere. */
export function toolPath({ workspace, event }: Hook, typed: string): string | undefined {
  const { root } = workspace.checkout;
  const absolute = resolve(event.cwd || root, typed);
  return (relativeInside(root, absolute) ?? relativeInside(root, realPath(absolute))) || undefined;
}

export function isFile({ workspace }: Hook, path: string | undefined): path is string {
  try {
    return path !== undefined && Boolean(tryStat(resolve(workspace.checkout.root, path))?.isFile());
  } catch {
    return false;
  }
}

/** A path in prose may be written from the working directory or from the top of the repository. */
export function mentionedPath(hook: Hook, typed: string): string | undefined {
  const asWritten = normalizePath(typed);
  const fromCwd = toolPath(hook, typed);
  return leavesRepository(asWritten) || (!isFile(hook, asWritten) && isFile(hook, fromCwd)) ? fromCwd : asWritten;
}

/** The first few words of a prompt or command that may be paths in the repository. */
export function pathWords(text: string): string[] {
  return findPossiblePaths(text)
    .filter((word) => !word.startsWith('//'))
    .slice(0, MOST_PATHS);
}
