import { parseDate } from '../common/dates.ts';
import { ID_SOURCE, normalizeId } from './ids.ts';

const ROW = new RegExp(String.raw`^-[ \t]+(${ID_SOURCE})\b(.*)`, 'gm');

/** The rows of `ARCHIVE.md`: `- B001 | title | resolved: DATE`, or in the older style `- B001 title — resolved` and a note. */
export function readArchiveRows(archive: string): { id: string; start: number; rest: string; hasColumns: boolean }[] {
  return [...archive.matchAll(ROW)].map(({ 1: id = '', 2: rest = '', index: start }) => ({
    id: normalizeId(id),
    start,
    rest,
    hasColumns: /^(?:[ \t]+P[0-3])?[ \t]+\|/.test(rest),
  }));
}

/** When each entry was last resolved, by id. An older board says so only in its archive. */
export function readResolutionDates(archive: string): Map<string, string> {
  const dates = new Map<string, string>();
  for (const { id, rest } of readArchiveRows(archive)) {
    const date = parseDate(/.*[|—–-] *resolved\b.*?(\d{4}-\d\d-\d\d)/i.exec(rest)?.[1] ?? '');
    if (date && date > (dates.get(id) ?? '')) dates.set(id, date);
  }
  return dates;
}
