import { isDeepStrictEqual } from 'node:util';
import { load } from 'js-yaml';
import { renewMarks } from '../../knowledge/hypotheses/former-marks.ts';
import { readResolutionDates } from '../../records/archive-rows.ts';
import { fieldName, readFrontmatter } from '../../records/frontmatter/read.ts';
import { fieldSpans, locateFrontmatter } from '../../records/frontmatter/spans.ts';
import { changedFields, type FieldValue, setFields } from '../../records/frontmatter/write.ts';
import { isEntry, isResolved } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { readBoardFile, repoPath } from '../../store/boards.ts';
import { type Migration, planEdit } from './migration.ts';

/** Values that YAML reads as null, a boolean, a number or a date. Only in a title do they need quotes. */
const TYPED_VALUE = /^\s*(?:|null|~|true|false|[\d.]+|\d[\d:TZ-]+)\s*$/;

function isReadAlikeByYaml(raw: string, value: unknown): boolean {
  try {
    return isDeepStrictEqual(load(`key: ${raw}`), { key: value });
  } catch {
    return false;
  }
}

/** Rewrites only the fields that a YAML parser would refuse or read differently. */
export function withValidYaml(text: string): string {
  const span = locateFrontmatter(text);
  const values = readFrontmatter(text, span);
  const fields: Record<string, FieldValue> = {};
  for (const field of fieldSpans(text, span)) {
    const key = fieldName(field.key);
    const raw = text.slice(field.valueStart, field.end);
    const read = values[key];
    // Our frontmatter reader can leave an empty last item in a one-line list.
    const value = Array.isArray(read) ? read.filter((item) => item !== '') : read;
    const isText = [value].flat().every((item) => typeof item === 'string');
    const isTyped = key !== 'title' && TYPED_VALUE.test(raw);
    if (isText && !isTyped && !isReadAlikeByYaml(raw, value)) fields[key] = value as FieldValue;
  }
  return setFields(text, fields);
}

/**
 * Plans valid YAML for each record, a date from the archive for each resolved entry, and current evidence digests for
 * each hypothesis.
 */
export function planRecords(board: Board): Partial<Migration> {
  const { ref } = board;
  const dates = readResolutionDates(
    ['ARCHIVE.md', 'HISTORY.md'].map((file) => readBoardFile(ref, file) ?? '').join('\n'),
  );
  const edits = board.records.flatMap((record) => {
    const lacksDate = isEntry(record) && isResolved(record) && !record.resolved && !board.duplicates.has(record.id);
    const resolved = lacksDate ? dates.get(record.id) : undefined;
    const fields: Record<string, FieldValue> = {};
    if (record.type === 'hypothesis') {
      const cited = record.derived_from.flatMap((id) => board.all(id));
      Object.assign(fields, changedFields(record, { evidence_digests: renewMarks(record, cited) }));
    }
    if (resolved) fields.resolved = resolved;
    return planEdit(ref.checkout, repoPath(ref, record.file), (text) => text && setFields(withValidYaml(text), fields));
  });
  return { edits };
}
