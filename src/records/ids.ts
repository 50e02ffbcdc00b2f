import { compareText } from '../common/text.ts';
import { KINDS, RECORD_TYPES, type RecordType } from './kinds.ts';

const LETTERS = RECORD_TYPES.map((type) => KINDS[type].letter).join('');
/** The source of a pattern for an id as people may type it. */
export const ID_SOURCE = String.raw`[${LETTERS}]\d{1,9}`;
/** In prose an id has three digits or more, since `P1` there is a priority. */
export const ID_IN_PROSE_SOURCE = String.raw`[${LETTERS}]\d{3,9}`;
const ID = new RegExp(`^${ID_SOURCE}$`, 'i');
const ID_IN_PROSE = new RegExp(String.raw`\b${ID_IN_PROSE_SOURCE}\b`, 'g');
const ID_IN_FILE_NAME = new RegExp(`^${ID_SOURCE}(?=[-_. ])`, 'i');

export function formatId(letter: string, number: number): string {
  return `${letter}${String(number).padStart(3, '0')}`;
}

/** `b1` and `B001` are one id. Text that is no id comes back trimmed. */
export function normalizeId(text: string): string {
  const trimmed = text.trim();
  return ID.test(trimmed) ? formatId(trimmed.charAt(0).toUpperCase(), Number(trimmed.slice(1))) : trimmed;
}

/** Whatever in a text looks like an id. So does "H100", so callers must look each one up. */
export function findIdsIn(text: string): string[] {
  return (text.match(ID_IN_PROSE) ?? []).map(normalizeId);
}

export function typeOfId(id: string): RecordType | undefined {
  return ID.test(id) ? RECORD_TYPES[LETTERS.indexOf(id.charAt(0).toUpperCase())] : undefined;
}

/** The id that a record's file name starts with. The frontmatter decides identity; this only reserves it. */
export function idInFileName(name: string): string | undefined {
  const id = ID_IN_FILE_NAME.exec(name)?.[0];
  return id && normalizeId(id);
}

/** A record's path with another id at the start of its name. */
export function withIdInFileName(path: string, id: string): string {
  return path.replace(/[^/]*$/, (name) =>
    ID_IN_FILE_NAME.test(name) ? name.replace(ID_IN_FILE_NAME, id) : `${id}-${name}`,
  );
}

/** By kind, then as numbers, so that B999 precedes B1000. */
export function compareIds(a: string, b: string): number {
  if (a[0] !== b[0]) return LETTERS.indexOf(a.charAt(0)) - LETTERS.indexOf(b.charAt(0)) || compareText(a, b);
  return a.length - b.length || compareText(a, b);
}

export function sortedIds(ids: Iterable<string>): string[] {
  return [...new Set(ids)].sort(compareIds);
}

export function listIds(records: readonly { id: string }[]): string[] {
  return records.map((record) => record.id);
}

export function isCommitHash(text: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(text);
}

export function shortHash(hash: string): string {
  return hash.slice(0, 12);
}
