import { unique } from '../common/collections.ts';
import { findDefinedName } from '../common/definitions.ts';
import { splitLines } from '../common/text.ts';

/** The innermost definition that holds line `at`, going by indentation. */
export function findEnclosingFunction(lines: readonly string[], at: number): string | undefined {
  let depth = Number.POSITIVE_INFINITY;
  for (let index = at; index >= 0 && depth > 0; index--) {
    const line = lines[index] ?? '';
    const indent = line.search(/\S/);
    // The line that closes a long list of parameters is as far left as the name.
    if (indent < 0 || indent >= depth || /^\s*[)\]{]/.test(line)) continue;
    const name = findDefinedName(line);
    if (name) return name;
    if (!/^\s*\}/.test(line)) depth = indent;
  }
  return undefined;
}

/** A longer range is a look at the file, and not at a function. */
const LONGEST_RANGE = 150;

/** The functions that lie in a range of lines, counted from 1. */
export function listFunctionsIn(text: string, [first, last]: readonly [number, number]): string[] {
  if (last - first > LONGEST_RANGE) return [];
  const lines = splitLines(text);
  const middle = findEnclosingFunction(lines, Math.min(lines.length, Math.floor((first + last) / 2)) - 1);
  return unique([middle, ...lines.slice(first - 1, last).map(findDefinedName)].filter((name) => name !== undefined));
}

const COMMENT_OR_IMPORT =
  /^\s*(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|(?:import|use|using|#include)\s|from \S+ import\b)/;

/** False for a blank line, a comment or an import, which only follow what the code does. */
export function isStatement(line: string): boolean {
  return /\S/.test(line) && !COMMENT_OR_IMPORT.test(line);
}
