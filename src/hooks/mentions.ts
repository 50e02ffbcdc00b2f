import { resolve } from 'node:path';
import { findPossiblePaths } from '../common/paths-in-text.ts';
import { findMentioned, type Vantage } from '../inbox/fixes/named-files.ts';
import { isInWorkTree, repoPath } from '../store/boards.ts';
import { realPath, relativeInside } from '../store/files/files.ts';
import type { Hook } from './hook-context.ts';

const MOST_PATHS = 20;

/** A path that a tool was given, relative to the repository or as its board shows it. Undefined when it lies elsewhere. */
export function toolPath({ workspace, event, refs }: Hook, typed: string): string | undefined {
  const { root } = workspace.checkout;
  const absolute = resolve(event.cwd || root, typed);
  for (const ref of refs.filter((one) => !isInWorkTree(one))) {
    const file = relativeInside(ref.dir, realPath(absolute));
    if (file) return repoPath(ref, file);
  }
  return (relativeInside(root, absolute) ?? relativeInside(root, realPath(absolute))) || undefined;
}

export function getVantage(hook: Hook): Vantage {
  return { root: hook.workspace.checkout.root, fromCwd: (typed) => toolPath(hook, typed) };
}

export function mentionedPath(hook: Hook, typed: string): string | undefined {
  return findMentioned(getVantage(hook), typed);
}

/** The first few words of a prompt or command that may be paths in the repository. */
export function pathWords(text: string): string[] {
  return findPossiblePaths(text)
    .filter((word) => !word.startsWith('//'))
    .slice(0, MOST_PATHS);
}
