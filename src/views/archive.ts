import { compareText, detectLineEnding, splice } from '../common/text.ts';
import { readArchiveRows } from '../records/archive-rows.ts';
import { compareIds, listIds } from '../records/ids.ts';
import { inlineText } from '../records/markdown/compose.ts';
import { type Entry, isResolved } from '../records/record.ts';
import type { Board } from '../store/board.ts';

function writeRow({ id, title, pattern, resolved, resolution }: Entry): string {
  const labels = pattern.length > 0 ? ` | pattern: ${inlineText(pattern.join(', '))}` : '';
  return `- ${id} | ${inlineText(title)}${labels} | ${resolution ? 'closed' : 'resolved'}: ${inlineText(resolved ?? 'date unknown')}`;
}

/** Adds a row for each resolved entry that has none. All other text stays: an older board has history only here. */
export function archiveText(board: Board, existing: string | undefined): string {
  const text = existing ?? `# ${board.project} — Archive\n\nResolved entries, newest first.\n\n`;
  const rows = readArchiveRows(text).filter(({ hasColumns }) => hasColumns);
  const listed = new Set(listIds(rows));
  const eol = detectLineEnding(text);
  const added = board.entries
    .filter((entry) => isResolved(entry) && !listed.has(entry.id))
    .sort((a, b) => compareText(b.resolved ?? '', a.resolved ?? '') || compareIds(b.id, a.id))
    .map((entry) => writeRow(entry) + eol)
    .join('');
  if (!added) return text;
  if (rows[0]) return splice(text, rows[0].start, rows[0].start, added);
  return text + (/(?:^|[\r\n])$/.test(text) ? '' : eol) + added;
}

/** The archive with an entry's new title in its row. */
export function retitleArchiveRow(archive: string, id: string, title: string): string {
  const row = new RegExp(`^(-[ \\t]+${id}(?:[ \\t]+P[0-3])?[ \\t]+\\| ).*?(?= \\| (?:pattern|resolved|closed):)`, 'gm');
  return archive.replace(row, (_row, lead: string) => lead + inlineText(title));
}
