import { unique } from '../../common/collections.ts';
import { normalizeLabel, slugify, splitLines } from '../../common/text.ts';
import { idInFileName } from '../ids.ts';
import { type BoardRecord, getTitle } from '../record.ts';
import { findSecrets, maskDeep } from './mask.ts';
import { MASK, type Range } from './range.ts';

/**
 * The path to show when the file's name holds a secret. The name is a slug of the title, so the secret may be in lower
 * case or cut short.
 */
function maskFileName(raw: BoardRecord, masked: BoardRecord, secrets: readonly string[]): string | undefined {
  const [folder, name = ''] = raw.file.split('/');
  const idLength = idInFileName(name) ? name.search(/[-_. ]/) + 1 : 0;
  const slug = name.slice(idLength, -'.md'.length);
  const isOfTitle = slug === slugify(getTitle(raw));
  const holdsSecret =
    (isOfTitle && masked !== raw && slug !== slugify(getTitle(masked))) ||
    secrets.some((secret) => normalizeLabel(slug).includes(slugify(secret))) ||
    // Someone may have removed the secret from the title and left it in the name.
    (!isOfTitle && findSecrets(slug.replaceAll('-', ' ')).length > 0);
  return holdsSecret ? `${folder}/${name.slice(0, idLength)}${MASK}.md` : undefined;
}

/** A label in one field of the frontmatter says nothing about the next field, which may hold an id or a digest. */
function findSecretsOfRecord(text: string): Range[] {
  const ranges = findSecrets(text);
  if (ranges.length === 0) return ranges;
  const [head = ''] = /^\s*---.*?\n---/s.exec(text) ?? [];
  const parts = [...head.split(/\n(?=\w+:)/), text.slice(head.length)];
  const values = parts.flatMap((part) => findSecrets(part).map((range) => part.slice(...range)));
  // The whole text's ranges are kept, since they also have each place that repeats a value.
  return ranges.filter((range) =>
    values.some((value) => text.slice(...range).includes(value) || value.includes(text.slice(...range))),
  );
}

/** The record as it may be shown, with the places of the secrets that someone typed into its text. */
export function hideSecrets(record: BoardRecord, text: string): BoardRecord {
  const ranges = findSecretsOfRecord(text);
  const values = ranges.map((range) => text.slice(...range));
  const masked = ranges.length > 0 ? { ...maskDeep(record, values).value, file: record.file } : record;
  const maskedFile = maskFileName(record, masked, values);
  if (ranges.length === 0) return maskedFile ? { ...record, maskedFile } : record;
  let [line, position] = [1, 0];
  const lines = ranges.map(([start]) => {
    line += splitLines(text.slice(position, start)).length - 1;
    position = start;
    return line;
  });
  return { ...masked, maskedFile, secrets: { ranges, lines: unique(lines) } };
}
