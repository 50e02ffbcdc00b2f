import { splice } from '../../common/text.ts';
import { setFields } from '../../records/frontmatter/write.ts';
import { withIdInFileName } from '../../records/ids.ts';
import { codeLines, parseBlocks } from '../../records/markdown/blocks.ts';
import { parseRecord } from '../../records/parse-record.ts';
import { getFrontmatter } from '../../records/record.ts';
import { boardFilePath } from '../../store/boards.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { refreshFingerprints } from './fingerprints.ts';
import { ID_LISTS, type Mention } from './mentions.ts';
import type { Rewrite, Source } from './sources.ts';

/** Something that `doctor --fix` did, or leaves for a person to check. */
export interface Note {
  /** Relative to the board, until `repairBoards` makes it relative to the repository. */
  file: string;
  line?: number;
  message: string;
}

export interface Repairs {
  fixed: Note[];
  check: Note[];
}

/** A mention, with what to write in its place. */
export interface Reading extends Mention {
  /** The final ids of the records that it refers to. Empty when that is unknown. */
  meant: string[];
  /** The ids to suggest when a person has to decide. */
  choices: string[];
}

/** Replaces the ids that changed, and no other byte. `newId` is for a record that is itself renumbered. */
export function rewrite(before: Source, readings: readonly Reading[], newId?: string): Rewrite {
  if (readings.length === 0) return { before, after: before, doubts: [] };
  const file = newId ? withIdInFileName(before.record.file, newId) : before.record.file;
  const code = codeLines(parseBlocks(before.text));
  const fields = getFrontmatter(before.record);
  const additions: [field: string, id: string][] = [];
  const doubts = new Map<string, Rewrite['doubts'][number]>();
  let { text } = before;
  for (const { id, field = '', line, start, end, meant, choices } of readings.toReversed()) {
    const [first, ...others] = meant;
    const isList = ID_LISTS.includes(field) && Array.isArray(fields[field]);
    const isAmbiguous = others.length > 0 && !isList;
    // Code blocks are never edited, because other tools have codes such as B008 too.
    const wouldEditCode = code.has(line) && first !== id;
    if (!first || isAmbiguous || wouldEditCode) {
      doubts.set(`${line} ${id}`, { line, message: `${id} was left as it is, and may mean ${choices.join(' or ')}` });
      continue;
    }
    if (first !== id) text = splice(text, start, end, first);
    for (const other of others) additions.push([field, other]);
  }
  for (const [field, id] of additions) {
    const ids = getFrontmatter(parseRecord(text, file))[field] as string[];
    if (!ids.includes(id)) text = setFields(text, { [field]: [...ids, id] });
  }
  const after = text === before.text ? before : { record: parseRecord(text, file), text };
  return { before, after, doubts: [...doubts.values()].reverse() };
}

function describeChange({ record, side }: Source, id: string): string {
  if (id !== record.id) return `renumbered from ${record.id} to ${id}`;
  return side ? 'conflict resolved: each side is now a record of its own' : 'references repaired';
}

/**
 * Adds the changed records to the draft. Pass every record of the board: one that names no changed id may still store
 * the digest of one that does.
 */
export function putInDraft(draft: Draft, rewrites: readonly Rewrite[]): Repairs {
  const { ref } = draft.board;
  const repairs: Repairs = { fixed: [], check: [] };
  for (const { before, after, doubts } of refreshFingerprints(ref, rewrites)) {
    const { file } = after.record;
    repairs.check.push(...doubts.map((doubt) => ({ file, ...doubt })));
    if (after.text === before.text && !before.side) continue;
    draft.replace(file, after.text);
    if (file !== before.record.file && !before.side) draft.write(boardFilePath(ref, before.record.file), null);
    repairs.fixed.push({ file, message: describeChange(before, after.record.id) });
  }
  return repairs;
}
