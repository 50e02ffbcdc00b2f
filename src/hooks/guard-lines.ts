import { unique } from '../common/collections.ts';
import { splitLines } from '../common/text.ts';
import { listReplacements, readWorkingPatch } from '../history/diffs/patches.ts';
import { loadAftermath, peekHistory } from '../history/history.ts';
import { findFixesBy } from '../inbox/fixes/fix-lookups.ts';
import { digestLine } from '../reading/line-marks.ts';
import type { Replacement } from '../reading/patch.ts';
import type { Checkout } from '../store/checkout.ts';
import { readCode } from '../store/files/source-file.ts';
import { GitError, git } from '../store/git/run.ts';

/* Finds the changed lines where a tool's input does not give them. */

const MOST_OTHER_FILES = 20;
const MOST_PLACES_TRIED = 10_000;
const LONGEST_CUT = 1000;

/** For each earlier change to a file, its marks with spaces between them. */
function listEarlierMarks(checkout: Checkout, path: string): string[] {
  const names = new Set([path, ...loadAftermath(checkout).withOtherNames([path])]);
  const ofCommits = [...(peekHistory(checkout)?.findMarks(names).values() ?? [])]
    .flat()
    .filter((file) => names.has(file.path));
  const ofFixes = [...findFixesBy('edit', checkout, [path]).values()].flatMap(({ edits }) =>
    edits.filter((edit) => edit.path === path),
  );
  return [...ofCommits.map(({ marks }) => marks), ...ofFixes.map(({ marks }) => marks.join(' '))];
}

/**
 * The whole lines around text that was cut from a file, which now holds `text`. Nothing says where it stood, so this
 * looks for a line that an earlier change swapped with that line plus the cut text.
 */
export function placeCut(
  checkout: Checkout,
  path: string,
  cut: string,
  text: string,
): [before: string, after: string] | undefined {
  if (cut.length > LONGEST_CUT || !cut.trim()) return undefined;
  const lines = new Map(splitLines(text).map((line) => [digestLine(line), line]));
  let tries = 0;
  for (const marks of listEarlierMarks(checkout, path).reverse()) {
    for (const mark of marks.split(' ')) {
      const line = lines.get(mark.slice(1));
      const otherSign = mark[0] === '+' ? '-' : '+';
      if (!line || !marks.includes(otherSign)) continue;
      for (let at = 0; at <= line.length; at++) {
        if (++tries > MOST_PLACES_TRIED) return undefined;
        const before = line.slice(0, at) + cut + line.slice(at);
        const digests = splitLines(before).flatMap((one) => digestLine(one) ?? []);
        if (digests.length > 0 && digests.every((digest) => marks.includes(otherSign + digest))) return [before, line];
      }
    }
  }
  return undefined;
}

/** How a file that was written whole differs from HEAD. The session's other files show where lines were moved to. */
export async function readWrittenLines(checkout: Checkout, path: string, others: string[]): Promise<Replacement[]> {
  // Git is not started for a file that has no past.
  if (listEarlierMarks(checkout, path).length === 0) return [];
  const pathspecs = unique([path, ...others.slice(-MOST_OTHER_FILES)]).map((one) => `:(literal)${one}`);
  try {
    const [patches, untracked] = await Promise.all([
      readWorkingPatch(checkout, 'HEAD', pathspecs),
      git(checkout, ['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs]),
    ]);
    const readNew = (one: string): Replacement => ({
      path: one,
      removed: [],
      added: splitLines(readCode(checkout.root, one)),
    });
    return [...patches.flatMap(listReplacements), ...untracked.split('\0').filter(Boolean).map(readNew)];
  } catch (error) {
    if (error instanceof GitError) return [];
    throw error;
  }
}
