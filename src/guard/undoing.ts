import { indexBy } from '../common/collections.ts';
import type { FileMarks } from '../history/diffs/commit-marks.ts';
import { isStatement } from '../reading/code.ts';
import { invertMark, type MarkedLine, mapChangedLines, mapMovedLines, stripLayout } from '../reading/line-marks.ts';
import type { Replacement } from '../reading/patch.ts';

/** The change in hand: its changed lines by path, then by mark. */
export type ChangedLines = ReadonlyMap<string, ReadonlyMap<string, MarkedLine>>;

/** What the earlier change was. It decides how much of it must be taken back to be worth a word. */
export type EarlierKind = 'fix' | 'revert' | 'other';

/** The lines that take an earlier change back. */
export interface Undoing {
  files: string[];
  lines: MarkedLine[];
}

/** Of the earlier change's lines in the files that both touch, how many there are and how many are taken back. */
interface Counts {
  added: number;
  removed: number;
  takenOut: number;
  putBack: number;
}

/** `ofCommit` is the share of all its lines that are taken back. `ofHunks` is the share of the hunks that do so. */
const LEAST_SHARE: Record<EarlierKind, { ofCommit: number; ofHunks: number }> = {
  fix: { ofCommit: 0.3, ofHunks: 0.5 },
  revert: { ofCommit: 0.25, ofHunks: 0.2 },
  other: { ofCommit: 0.9, ofHunks: 0.8 },
};
const NEARLY_ALL = 0.8;
/** Less text than this, such as `return null`, comes and goes by chance. */
const LEAST_CHARACTERS = 20;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0);
const countCharacters = (lines: readonly MarkedLine[]): number =>
  sum(lines.map(({ text }) => stripLayout(text).length));

export function collectChangedLines(replacements: readonly Replacement[]): ChangedLines {
  const files = [...indexBy(replacements, ({ path }) => [path])];
  return new Map(files.map(([path, all]) => [path, new Map([...mapChangedLines(all), ...mapMovedLines(all)])]));
}

function listOtherLines(change: ChangedLines, undoing: ReadonlySet<MarkedLine>): [string, MarkedLine][] {
  return [...change.values()].flatMap((file) => [...file].filter(([, line]) => !undoing.has(line) && !line.isMoved));
}

/** Whether much of the lines' text is also on the other side of the change, as when code is moved or wrapped. */
function isMoved(lines: readonly MarkedLine[], others: readonly [string, MarkedLine][], sign: string): boolean {
  const text = stripLayout(others.map(([mark, line]) => (mark[0] === sign ? line.text : '')).join(''));
  const found = lines.filter((line) => text.includes(stripLayout(line.text)));
  return 2 * countCharacters(found) >= countCharacters(lines);
}

function findShape(
  { added, removed, takenOut, putBack }: Counts,
  kind: EarlierKind,
): 'swaps back' | 'takes out' | 'puts back' | undefined {
  if (takenOut > 0 && putBack > 0 && 2 * takenOut >= added && 2 * putBack >= removed) return 'swaps back';
  // A second attempt rewrites some of what was reverted, but replaces the same code.
  if (kind === 'revert' && putBack > 0 && takenOut > 0 && 2 * takenOut >= added) return 'swaps back';
  if (added >= 2 * removed && takenOut >= NEARLY_ALL * added) return 'takes out';
  return removed >= 2 * added && 2 * putBack >= removed ? 'puts back' : undefined;
}

/** How a change takes an earlier one back. Undefined when it only moves, rewrites or builds on those lines. */
export function findUndoing(
  earlier: readonly FileMarks[],
  kind: EarlierKind,
  change: ChangedLines,
): Undoing | undefined {
  const edited = earlier.filter(({ isWhole }) => !isWhole);
  const ofEdits = compareFiles(edited, kind, change);
  if (ofEdits || kind === 'other' || edited.length === earlier.length) return ofEdits;
  // A file that a revert deleted tells enough alone. One that a fix added counts as a part of the fix.
  const ofFiles =
    kind === 'revert'
      ? compareFiles(
          earlier.filter(({ isWhole }) => isWhole),
          kind,
          change,
        )
      : undefined;
  return ofFiles ?? compareFiles(earlier, kind, change);
}

function compareFiles(earlier: readonly FileMarks[], kind: EarlierKind, change: ChangedLines): Undoing | undefined {
  const counts: Counts = { added: 0, removed: 0, takenOut: 0, putBack: 0 };
  const lines: MarkedLine[] = [];
  for (const { path, size, marks } of earlier) {
    const changed = change.get(path);
    const sample = changed ? marks.split(' ') : [];
    for (const mark of sample) {
      const line = changed?.get(invertMark(mark));
      counts[mark[0] === '+' ? 'added' : 'removed'] += size / sample.length;
      if (!line || (line.isMoved && kind === 'other')) continue;
      counts[mark[0] === '+' ? 'takenOut' : 'putBack'] += size / sample.length;
      lines.push(line);
    }
  }
  const shape = lines.length > 0 && findShape(counts, kind);
  const undone = counts.takenOut + counts.putBack;
  const least = LEAST_SHARE[kind];
  if (!shape || undone < least.ofCommit * sum(earlier.map(({ size }) => size))) return undefined;

  const hunks = new Set(lines.map(({ replacement }) => replacement));
  const others = listOtherLines(change, new Set(lines));
  const beside = others.filter(([, { replacement, text }]) => hunks.has(replacement) && isStatement(text));
  const written = beside.filter(([mark]) => mark[0] === '+');
  // Once all the old code is back, what else goes is later work on the same lines.
  const isRestored = kind !== 'other' && shape === 'swaps back' && counts.putBack >= counts.removed;
  if (undone < least.ofHunks * (lines.length + (isRestored ? written : beside).length)) return undefined;
  if (shape !== 'swaps back') {
    if (countCharacters(lines) < LEAST_CHARACTERS) return undefined;
    // To comment a fix out is to take it back. Other lines are often switched off and on that way.
    const live = kind === 'other' ? others : others.filter(([, { text }]) => isStatement(text));
    if (isMoved(lines, live, shape === 'takes out' ? '+' : '-')) return undefined;
    // Lines that give way to as many new ones were rewritten, and may well do the same job.
    if (shape === 'takes out' && written.length - counts.putBack > (1 - NEARLY_ALL) * counts.takenOut) return undefined;
  }
  return { files: [...new Set([...hunks].map(({ path }) => path))], lines };
}
