import { findSecrets } from '../../records/secrets/mask.ts';
import { MASK } from '../../records/secrets/range.ts';
import type { FilePatch } from './patches.ts';

/** A hunk can show the middle of a key, without the lines that would give it away. */
const ENCODED_LINE =
  /^(?=[ \t"']*[A-Za-z\d+/]{40})(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[ \t"']*[A-Za-z\d+/]{40,}={0,2}(?:\\n)?[ \t"',+\r]*$/gm;

/** Masks the files as one text, so that a secret which one line gives away is masked in all. Lines keep their places. */
export function maskPatch(files: readonly FilePatch[]): FilePatch[] {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap(({ header, lines }) => [header, ...lines]));
  // The first character is git's mark, which would hide the start of a line from the rules.
  const text = lines.map((line) => line.slice(1)).join('\n');
  let masked = '';
  let position = 0;
  for (const [start, end] of findSecrets(text)) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/[^\n]+/g, MASK);
    position = end;
  }
  masked = (masked + text.slice(position)).replace(ENCODED_LINE, MASK);
  if (masked === text) return [...files];
  const rest = masked.split('\n').reverse();
  const take = (line: string): string => line.charAt(0) + rest.pop();
  return files.map((file) => ({
    ...file,
    hunks: file.hunks.map(({ header, lines }) => ({ header: take(header), lines: lines.map(take) })),
  }));
}
