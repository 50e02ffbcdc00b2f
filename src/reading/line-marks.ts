import { indexBy } from '../common/collections.ts';
import { sha256 } from '../common/digest.ts';
import type { Replacement } from './patch.ts';

/* A mark is the digest of a changed line, led by + or -. It finds the change again, and holds none of its text. */

const LEAST_CHARACTERS = 4;

/** A formatter may change spaces, quotes and separators. */
export function stripLayout(text: string): string {
  return text.replace(/[\s'"`;,]+/g, '');
}

export function digestLine(line: string): string | undefined {
  const bare = stripLayout(line);
  return bare.length >= LEAST_CHARACTERS ? sha256(bare, 8) : undefined;
}

/** A line that was added and then removed, or only moved, is no change. */
export function cancelOut(marks: readonly string[]): string[] {
  const sums = new Map<string, number>();
  for (const mark of marks) sums.set(mark.slice(1), (sums.get(mark.slice(1)) ?? 0) + (mark[0] === '+' ? 1 : -1));
  return [...sums].flatMap(([digest, sum]) => (sum === 0 ? [] : `${sum > 0 ? '+' : '-'}${digest}`));
}

export function markLines({ added, removed }: Pick<Replacement, 'added' | 'removed'>): string[] {
  const mark = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) => digestLine(line)?.replace(/^/, sign) ?? []);
  return cancelOut([...mark('+', added), ...mark('-', removed)]);
}

/** The mark of the change that takes this one back. */
export function invertMark(mark: string): string {
  return (mark[0] === '+' ? '-' : '+') + mark.slice(1);
}

/** A changed line, and the replacement that it is part of. */
export interface MarkedLine {
  text: string;
  replacement: Replacement;
  /** It only changed its place. */
  isMoved?: true;
}

/** The changed lines of one file, by mark. Lines that were only moved or wrapped anew are left out. */
export function mapChangedLines(replacements: readonly Replacement[]): Map<string, MarkedLine> {
  const flatten = (lines: string[]): string => stripLayout(lines.join(''));
  const lines = replacements
    .filter(({ added, removed }) => flatten(added) !== flatten(removed))
    .flatMap((replacement) =>
      (['added', 'removed'] as const).flatMap((side) =>
        replacement[side].flatMap((text): [string, MarkedLine][] => {
          const digest = digestLine(text);
          return digest ? [[(side === 'added' ? '+' : '-') + digest, { text, replacement }]] : [];
        }),
      ),
    );
  const changed = new Set(cancelOut(lines.map(([mark]) => mark)));
  return new Map(lines.filter(([mark]) => changed.has(mark)));
}

/** Lines that changed their place within one function. The sign is `+` for a move up, so a move back inverts it. */
export function mapMovedLines(replacements: readonly Replacement[]): Map<string, MarkedLine> {
  const sightings = replacements.flatMap((replacement) =>
    (['added', 'removed'] as const).flatMap((side) => replacement[side].map((text) => ({ text, replacement, side }))),
  );
  const moved = new Map<string, MarkedLine>();
  for (const [first, second, third] of indexBy(sightings, ({ text }) => [stripLayout(text)]).values()) {
    if (!first || !second || third || first.side === second.side || first.replacement === second.replacement) continue;
    const { text, replacement, side } = first;
    const isLocal = replacement.within && replacement.within === second.replacement.within;
    const digest = isLocal && digestLine(text) && digestLine(`moved\0${text}`);
    if (digest) moved.set((side === 'added' ? '+' : '-') + digest, { text, replacement, isMoved: true });
  }
  return moved;
}
