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

/** Outside a title, a null, a flag, a number or a date is meant as one. */
const TYPED_VALUE = /^\s*(?:|null|~|true|false|[\d.]+|\d[\d:TZ-]+)\s*$/;

function yamlReads(raw: string, value: unknown): boolean {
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
    // The reader gives a one-line list an empty last item.
    const value = Array.isArray(read) ? read.filter((item) => item !== '') : read;
    const isText = [value].flat().every((item) => typeof item === 'string');
    const isTyped = key !== 'title' && TYPED_VALUE.test(raw);
    if (isText && !isTyped && !yamlReads(raw, value)) fields[key] = value as FieldValue;
  }
  return setFields(text, fields);
}

/** Gives each record valid YAML, each resolved entry its date from the archive, and each hypothesis today's marks. */
export function planRecords(board: Board): Partial<Migration> {
  const { ref } = board;
  const dates = readResolutionDates(
    ['ARCHIVE.md', 'HISTORY.md'].map((file) => readBoardFile(ref, file) ?? '').join('\n'),
  );
  const edits = board.records.flatMap((record) => {
    const lacksDate = isEntry(record) && isResolved(record) && !record.resolved && !board.duplicates.has(record.id);
    const resolved = lacksDate ? dates.get(record.id) : undefined;
    const marks =
      record.type === 'hypothesis' &&
      changedFields(record, {
        evidence_digests: renewMarks(
          record,
          record.derived_from.flatMap((id) => board.all(id)),
        ),
      });
    return planEdit(
      ref.checkout,
      repoPath(ref, record.file),
      (text) => text && setFields(withValidYaml(text), { ...marks, ...(resolved && { resolved }) }),
    );
  });
  return { edits };
}
