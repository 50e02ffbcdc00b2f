/** An ANSI colour code, as in output pasted from a terminal. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with ESC
export const COLOUR_CODE = /\x1b\[[\d;]*[mK]/g;

/** Collapses line breaks, control characters and runs of space, and drops colour codes. */
export function oneLine(text: string): string {
  return text
    .replace(COLOUR_CODE, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** Replaces NUL characters, since one makes git treat the file as binary and refuse to diff or merge it. */
export function asText(text: string): string {
  return text.replaceAll('\0', '\uFFFD');
}

/** Cuts to `length` with an ellipsis, and never through a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** The line ending that a file uses, so that added lines match it. */
export function detectLineEnding(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
}

export function splice(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The first few items, and how many were left out. */
export function joinSome(items: readonly string[], most: number): string {
  const rest = items.length - most;
  return items.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Folds a pattern label or a title to the form in which two spellings are the same. */
export function normalizeLabel(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

/** A recognisable part of a file name that every file system accepts. */
export function slugify(title: string): string {
  return [...normalizeLabel(title)].slice(0, 56).join('').replace(/-$/, '') || 'entry';
}

export function share(count: number, total: number): string {
  return total === 0 ? 'none' : `${Math.round((100 * count) / total)}% (${count} of ${total})`;
}

/** Escapes text for a regular expression, in JavaScript or in git. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Stored text is from strangers, so it is always shown as one quoted string that cannot close a tag. */
export function quoted(text: string, length: number): string {
  const visible = oneLine(text).replace(/[\u{E0000}-\u{E007F}\u202A-\u202E\u2066-\u2069]/gu, '');
  return JSON.stringify(clip(visible, length)).replace(/<(?=\/|system|\|)/gi, '\\u003c');
}

/** The same order in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
