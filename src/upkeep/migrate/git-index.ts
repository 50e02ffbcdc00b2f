import type { Checkout } from '../../store/checkout.ts';
import { git } from '../../store/git/run.ts';

/** One file in git's index. The path is relative to the checkout's root. */
export interface IndexEntry {
  /** Its mode, blob hash and merge number, as `git ls-files --stage` prints them. */
  state: string;
  path: string;
}

/** What `git ls-files` lists at or under some paths. Outside git that is nothing. */
export async function listFiles(
  checkout: Checkout,
  flags: readonly string[],
  paths: readonly string[],
): Promise<string[]> {
  if (!checkout.git || paths.length === 0) return [];
  const listed = await git(checkout, ['--literal-pathspecs', 'ls-files', '-z', ...flags, '--', ...paths]);
  return listed.split('\0').filter(Boolean);
}

/** Reads the whole index and filters it, because the wanted paths may not fit on a command line. */
export async function readIndexEntries(checkout: Checkout, isWanted: (path: string) => boolean): Promise<IndexEntry[]> {
  return (await listFiles(checkout, ['--stage'], ['.']))
    .map((line) => ({ state: line.slice(0, line.indexOf('\t')), path: line.slice(line.indexOf('\t') + 1) }))
    .filter(({ path }) => isWanted(path));
}

async function runWithInput(checkout: Checkout, args: readonly string[], lines: readonly string[]): Promise<void> {
  if (checkout.git && lines.length > 0) await git(checkout, args, { input: `${lines.join('\0')}\0` });
}

export function track(checkout: Checkout, paths: readonly string[]): Promise<void> {
  return runWithInput(checkout, ['update-index', '--add', '--remove', '-z', '--stdin'], paths);
}

export function untrack(checkout: Checkout, paths: readonly string[]): Promise<void> {
  return runWithInput(checkout, ['update-index', '--force-remove', '-z', '--stdin'], paths);
}

export function putInIndex(checkout: Checkout, entries: readonly IndexEntry[]): Promise<void> {
  const lines = entries.map(({ state, path }) => `${state}\t${checkout.git?.prefix}${path}`);
  return runWithInput(checkout, ['update-index', '-z', '--index-info'], lines);
}

export function restoreFromIndex(checkout: Checkout, paths: readonly string[]): Promise<void> {
  return runWithInput(checkout, ['checkout-index', '-z', '--stdin'], paths);
}
