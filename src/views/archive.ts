import { inlineText } from '../records/compose.ts';
import { compareIds, compareText } from '../records/ids.ts';
import { type Entry, isResolved } from '../records/record.ts';
import { lineEndingOf, splice } from '../records/text.ts';
import type { Board } from '../store/board.ts';

export const ARCHIVE_ROW = /^-[ \t]+([BFQOL]\d+)(?:[ \t]+P[0-3])?[ \t]+\|/gm;

function rowOf({ id, title, pattern, resolved, resolution }: Entry): string {
  const labels = pattern.length > 0 ? ` | pattern: ${inlineText(pattern.join(', '))}` : '';
  return `- ${id} | ${inlineText(title)}${labels} | ${resolution ? 'closed' : 'resolved'}: ${inlineText(resolved ?? 'date unknown')}`;
}

/** Adds a row for each resolved entry that has none. All other text stays: an older board has history only here. */
export function archiveText(board: Board, existing: string | undefined): string {
  const text = existing ?? `# ${board.project} — Archive\n\nResolved entries, newest first.\n\n`;
  const rows = [...text.matchAll(ARCHIVE_ROW)];
  const listed = new Set(rows.map(([, id]) => id));
  const eol = lineEndingOf(text);
  const added = board.entries
    .filter((entry) => isResolved(entry) && !listed.has(entry.id))
    .sort((a, b) => compareText(b.resolved ?? '', a.resolved ?? '') || compareIds(b.id, a.id))
    .map((entry) => rowOf(entry) + eol)
    .join('');
  if (!added) return text;
  if (rows[0]) return splice(text, rows[0].index, rows[0].index, added);
  return text + (/(?:^|[\r\n])$/.test(text) ? '' : eol) + added;
}

/** The archive with an entry's new title in its row. */
export function retitleArchiveRow(archive: string, id: string, title: string): string {
  const row = new RegExp(`^(-[ \\t]+${id}(?:[ \\t]+P[0-3])?[ \\t]+\\| ).*?(?= \\| (?:pattern|resolved|closed):)`, 'gm');
  return archive.replace(row, (_row, lead: string) => lead + inlineText(title));
}
