import { resolve } from 'node:path';
import { unique } from '../../records/collections.ts';
import { leavesRepository, normalizePath } from '../../records/paths.ts';
import { realPath, relativeInside, statOf } from '../../store/files.ts';
import type { Hook } from './hook-context.ts';

const MOST_PATHS = 20;

/** A path that a tool was given, relative to the repository. Undefined when it lies elsewhere. */
export function toolPath({ call, event }: Hook, typed: string): string | undefined {
  const { root } = call.checkout;
  const absolute = resolve(event.cwd || root, typed);
  return (relativeInside(root, absolute) ?? relativeInside(root, realPath(absolute))) || undefined;
}

export function isFile({ call }: Hook, path: string | undefined): path is string {
  try {
    return path !== undefined && Boolean(statOf(resolve(call.checkout.root, path))?.isFile());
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

/** The words of a text that look like the path of a file. */
export function pathWords(text: string): string[] {
  const words = text.split(/[^\w@./\\[\]~+-]+/).map((word) => word.replace(/^@(?=.*\/)|\.$/g, ''));
  return unique(
    words.filter((word) => word.length < 300 && /\w\.[A-Za-z]\w{0,9}$|\w\/\w/.test(word) && !word.startsWith('//')),
  ).slice(0, MOST_PATHS);
}
