import { tally, unique } from '../../common/collections.ts';
import { clip } from '../../common/text.ts';
import { maskPatch } from '../../history/diffs/mask-patch.ts';
import { type Patch, readPatches } from '../../history/diffs/patches.ts';
import { splitWords } from '../../search/terms/tokenize.ts';
import type { Checkout } from '../../store/checkout.ts';
import { GitError } from '../../store/git/run.ts';
import type { TroubleGroup } from '../../trouble/groups.ts';
import type { PageHunk } from '../model.ts';

const CONTEXT_LINES = 2;
const MOST_HUNKS = 8;
const MOST_LINES = 40;
const LONGEST_LINE = 200;
/** A word that the group is named for says more than one that its fixes happen to share. */
const WEIGHT_OF_A_NAME = 3;
const IMPORT = /^.\s*(?:import\b|from \S+ import\b|$)/;

function listHunks({ files }: Patch): PageHunk[] {
  return maskPatch(files.filter(({ kind }) => kind === 'source')).flatMap(({ path, hunks }) =>
    hunks.map(({ header, lines }) => ({
      path,
      within: clip(header.replace(/^@@.*?@@/, '').trim(), LONGEST_LINE),
      lines: lines.slice(0, MOST_LINES).map((line) => clip(line.trimEnd() || ' ', LONGEST_LINE)),
      linesLeft: Math.max(0, lines.length - MOST_LINES),
    })),
  );
}

function listChangedWords({ lines }: PageHunk): string[] {
  return unique(splitWords(lines.filter((line) => line[0] !== ' ' && !IMPORT.test(line)).join('\n')));
}

/** Orders each fix's hunks by how well they show what the group's fixes have in common. */
function orderWithin(group: TroubleGroup, hunksByFix: Map<string, PageHunk[]>): [string, PageHunk[]][] {
  const ofGroup = group.commits.map(({ hash }) => [hash, hunksByFix.get(hash) ?? []] as const);
  const holders = new Map(
    Object.entries(tally(ofGroup.flatMap(([, hunks]) => unique(hunks.flatMap(listChangedWords))))),
  );
  const named = new Set(splitWords(`${group.label} ${group.why}`));
  const weigh = (word: string): number => ((holders.get(word) ?? 1) - 1) * (named.has(word) ? WEIGHT_OF_A_NAME : 1);
  const score = (hunk: PageHunk): number => {
    const words = listChangedWords(hunk);
    const shared = words.reduce((sum, word) => sum + weigh(word), 0) / Math.sqrt(words.length || 1);
    return group.why.includes(hunk.path) ? 2 * shared + 1 : shared;
  };
  return ofGroup.map(([hash, hunks]) => [hash, hunks.toSorted((a, b) => score(b) - score(a)).slice(0, MOST_HUNKS)]);
}

/** The masked hunks of each fix in these groups, by hash. A fix that git cannot read has none. */
export async function readTellingHunks(
  checkout: Checkout,
  groups: readonly TroubleGroup[],
): Promise<Map<string, PageHunk[]>> {
  const hashes = groups.flatMap(({ commits }) => commits.map(({ hash }) => hash));
  const hunksByFix = new Map<string, PageHunk[]>();
  if (hashes.length === 0) return hunksByFix;
  try {
    for await (const patch of readPatches(checkout, hashes, CONTEXT_LINES))
      hunksByFix.set(patch.hash, listHunks(patch));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
  return new Map(groups.flatMap((group) => orderWithin(group, hunksByFix)));
}
