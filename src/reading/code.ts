import { findDefinedName } from '../common/definitions.ts';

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
