import { splitLines } from '../common/text.ts';

/** Lines that replaced others in one place of a file. */
export interface Replacement {
  /** As the patch or the tool gave it. */
  path: string;
  removed: string[];
  added: string[];
  /** What names the function around it, where that is known. */
  within?: string;
}

/** A header of git's diff without prefixes, or of Codex's apply_patch. */
const FILE_HEADER = /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |diff --git (?=(.+) \1$).+ (?=\1$))(.+)$/;

/** The changes in a patch, one for each hunk. A file that it only names gets an empty one. */
export function readPatch(patch: string): Replacement[] {
  const replacements: Replacement[] = [];
  let isInHeader = false;
  for (const line of splitLines(patch)) {
    const current = replacements.at(-1);
    const path = FILE_HEADER.exec(line)?.[2];
    if (path || line.startsWith('diff --git ')) {
      replacements.push({ path: path?.trim() ?? '', removed: [], added: [] });
      isInHeader = line.startsWith('diff');
    } else if (current && line.startsWith('@@')) {
      if (current.added.length + current.removed.length > 0) replacements.push({ ...current, removed: [], added: [] });
      isInHeader = false;
    } else if (current && !isInHeader && line.startsWith('+')) current.added.push(line.slice(1));
    else if (current && !isInHeader && line.startsWith('-')) current.removed.push(line.slice(1));
  }
  return replacements.filter(({ path }) => path);
}

/** An edit that gives whole texts, without the lines that stayed as they were. */
export function compareTexts(path: string, before: string, after: string): Replacement {
  const [old, fresh] = [splitLines(before), splitLines(after)];
  const subtract = (lines: string[], others: string[]): string[] => {
    const counts = new Map<string, number>();
    for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
    return lines.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) as number) < 0);
  };
  return { path, removed: subtract(old, fresh), added: subtract(fresh, old) };
}
