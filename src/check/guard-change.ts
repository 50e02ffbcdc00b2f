import { indexBy, unique } from '../common/collections.ts';
import { isSourceFile } from '../common/file-kinds.ts';
import { splitLines } from '../common/text.ts';
import { findSetbacks, type Setback } from '../guard/setbacks.ts';
import { collectChangedLines } from '../guard/undoing.ts';
import { listReplacements, readWorkingPatch } from '../history/diffs/patches.ts';
import { loadAftermath, loadHistory } from '../history/history.ts';
import { isSameCommit } from '../history/reverts.ts';
import { readFixes } from '../inbox/fixes/fix-store.ts';
import type { Replacement } from '../reading/patch.ts';
import type { Checkout } from '../store/checkout.ts';
import { readCode } from '../store/files/source-file.ts';
import { GitError } from '../store/git/run.ts';
import { findUncorrected, listMadeCorrections, type Place } from '../trouble/uncorrected.ts';
import type { Change } from './change.ts';

/** A correction that the change makes, and the copies of a corrected line that it leaves. */
export interface Unfinished {
  before: string;
  after: string;
  files: string[];
  places: Place[];
}

export interface GuardReview {
  setbacks: Setback[];
  still_needed: Unfinished[];
}

const MOST_NEW_FILES = 200;
/** Each costs a search of the whole source. */
const MOST_CORRECTIONS = 10;

async function readReplacements(checkout: Checkout, change: Change, files: readonly string[]): Promise<Replacement[]> {
  const patches = await readWorkingPatch(checkout, change.forkCommit);
  const wanted = new Set(files);
  const untracked = change.untracked.filter((path) => wanted.has(path) && isSourceFile(path)).slice(0, MOST_NEW_FILES);
  return [
    ...patches.filter(({ path }) => wanted.has(path)).flatMap(listReplacements),
    ...untracked.map((path) => ({ path, removed: [], added: splitLines(readCode(checkout.root, path)) })),
  ];
}

async function findUnfinished(checkout: Checkout, replacements: readonly Replacement[]): Promise<Unfinished[]> {
  const { maskSecrets } = await import('../records/secrets/mask.ts');
  const sources = replacements.filter(({ path }) => isSourceFile(path));
  // One change is too little evidence against a call: the uses that it leaves are mostly meant.
  const made = listMadeCorrections(sources).filter(({ line, newCall }) => line && !newCall);
  const written = new Set(replacements.flatMap(({ path, added }) => added.map((text) => `${path}\0${text.trim()}`)));
  const isWrittenHere = ({ path, line }: Place): boolean =>
    written.has(`${path}\0${splitLines(readCode(checkout.root, path))[line - 1]?.trim()}`);
  const unfinished: Unfinished[] = [];
  for (const same of [...indexBy(made, ({ key }) => [key]).values()].slice(0, MOST_CORRECTIONS)) {
    const places = (await findUncorrected(checkout, same)).filter((place) => !isWrittenHere(place));
    if (!same[0] || places.length === 0) continue;
    const [before, after] = [maskSecrets(same[0].before), maskSecrets(same[0].after)];
    unfinished.push({ before, after, files: unique(same.map(({ path }) => path)), places });
  }
  return unfinished;
}

/** What history and the inbox say about the changed lines of `files`. A failure of git is only a warning. */
export async function guardChange(
  checkout: Checkout,
  change: Change,
  files: readonly string[],
): Promise<GuardReview & { warnings: string[] }> {
  let replacements: Replacement[];
  try {
    replacements = await readReplacements(checkout, change, files);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { setbacks: [], still_needed: [], warnings: [`The changed lines were not read: ${error.message}`] };
  }
  if (replacements.length === 0) return { setbacks: [], still_needed: [], warnings: [] };
  const { index, warnings } = await loadHistory(checkout, { wait: true, whole: true });
  const isOwn = (hash: string): boolean => change.commits.some((own) => isSameCommit(own.hash, hash));
  const setbacks = findSetbacks(collectChangedLines(replacements), {
    index,
    aftermath: loadAftermath(checkout),
    fixes: readFixes(checkout),
    skipsCommit: ({ hash }) => isOwn(hash),
    skipsFix: ({ commits }) => commits.some(isOwn),
  });
  return { setbacks, still_needed: await findUnfinished(checkout, replacements), warnings: index ? [] : warnings };
}
