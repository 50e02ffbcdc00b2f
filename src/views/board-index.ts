import { indexBy, memoize } from '../common/collections.ts';
import { ENTRY_TYPES } from '../records/kinds.ts';
import { inlineText } from '../records/markdown/compose.ts';
import { byPriority, type Entry, isEntry, isResolved, type Learning } from '../records/record.ts';
import type { Board } from '../store/board.ts';

function linkTo({ title, file, maskedFile }: Entry | Learning): string {
  if (maskedFile) return inlineText(title);
  const target = file.replace(/[ ()<>#?%\\]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return `[${inlineText(title).replace(/(?<!\\)((?:\\\\)*)\]/g, '$1\\]')}](${target})`;
}

const writeRow = memoize((record: Entry | Learning): string => {
  if (!isEntry(record)) return `${record.id} | ${linkTo(record)}`;
  const { id, priority, blocked_by, status } = record;
  const blockers = blocked_by.length > 0 ? ` ⊘ ${inlineText(blocked_by.join(', '))}` : '';
  const state = status === 'blocked' || status === 'in_progress' ? ` (${status})` : '';
  return `${id}${priority ? ` ${inlineText(priority)}` : ''} | ${linkTo(record)}${blockers}${state}`;
});

/** Children follow a listed parent of their type, one level deep. */
function writeRows(entries: Entry[]): string[] {
  const tops = new Set(entries.filter(({ parent }) => !parent).map(({ id }) => id));
  const children = indexBy(entries, ({ parent }) => (parent && tops.has(parent) ? [parent] : []));
  return entries
    .filter(({ parent }) => !parent || !tops.has(parent))
    .flatMap((entry) => [
      `- ${writeRow(entry)}`,
      ...(children.get(entry.id) ?? []).map((child) => `  ↳ ${writeRow(child)}`),
    ]);
}

/** The text of BOARD.md. */
export function writeBoardIndex(board: Board): string {
  const open = board.entries.filter((entry) => !isResolved(entry));
  const ofEntries = ENTRY_TYPES.flatMap((type) =>
    writeRows(open.filter((entry) => entry.type === type).sort(byPriority)),
  );
  const ofLearnings = board.learnings.filter((item) => !isResolved(item)).map((item) => `- ${writeRow(item)}`);
  const rows = [...ofEntries, ...ofLearnings].join('\n') || '(none)';
  return `# ${board.project} — Board\n\nGenerated from the records: edit those, not this file.\n\n## Open\n\n${rows}\n`;
}
