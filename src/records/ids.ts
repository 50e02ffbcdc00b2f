import { KINDS, RECORD_TYPES, type RecordType } from './kinds.ts';

const ID = /^([BFQOLPH])(\d{1,9})$/i;
const LETTERS = RECORD_TYPES.map((type) => KINDS[type].letter).join('');

export function formatId(letter: string, number: number): string {
  return `${letter}${String(number).padStart(3, '0')}`;
}

/** `b1` and `B001` are one id. Text that is no id comes back trimmed. */
export function normalizeId(text: string): string {
  const trimmed = text.trim();
  const [, letter, digits] = ID.exec(trimmed) ?? [];
  return letter ? formatId(letter.toUpperCase(), Number(digits)) : trimmed;
}

export function typeOfId(id: string): RecordType | undefined {
  return ID.test(id) ? RECORD_TYPES[LETTERS.indexOf(id.charAt(0).toUpperCase())] : undefined;
}

/** The id that a record's file name starts with. The frontmatter decides identity; this only reserves it. */
export function idInFileName(name: string): string | undefined {
  const id = /^[BFQOLPH]\d{1,9}(?=[-_. ])/i.exec(name)?.[0];
  return id && normalizeId(id);
}

/** By kind, then as numbers, so that B999 precedes B1000. */
export function compareIds(a: string, b: string): number {
  if (a[0] !== b[0]) return LETTERS.indexOf(a.charAt(0)) - LETTERS.indexOf(b.charAt(0)) || compareText(a, b);
  return a.length - b.length || compareText(a, b);
}

/** The same order in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function sortedIds(ids: Iterable<string>): string[] {
  return [...new Set(ids)].sort(compareIds);
}

export function idsOf(records: readonly { id: string }[]): string[] {
  return records.map((record) => record.id);
}

export function isCommitHash(text: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(text);
}

export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}
