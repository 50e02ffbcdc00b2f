import { unique } from '../collections.ts';
import type { BoardRecord } from '../record.ts';
import { titleOf } from '../record.ts';
import { findSecrets, maskDeep } from '../secrets.ts';
import { linesOf, normalizeLabel, slugOf } from '../text.ts';
import { MASK } from './range.ts';

/** A file is named after its title, in lower case and perhaps cut in the middle of the secret. */
function maskFileName(raw: BoardRecord, masked: BoardRecord, secrets: readonly string[]): string | undefined {
  const [, lead = '', slug = ''] = /^(.*?\/(?:\w\d+[-_. ])?)(.*)\.md$/is.exec(raw.file) ?? [];
  const words = slug.replaceAll('-', ' ');
  const holdsSecret =
    (slug === slugOf(titleOf(raw)) && slug !== slugOf(titleOf(masked))) ||
    secrets.some((secret) => normalizeLabel(slug).includes(slugOf(secret))) ||
    // The title may have been mended by hand.
    (slug !== slugOf(titleOf(raw)) && findSecrets(words).length > 0);
  return holdsSecret ? `${lead}${MASK}.md` : undefined;
}

/** The record as it may be shown, with the places of the secrets that someone typed into its text. */
export function hideSecrets(record: BoardRecord, text: string): BoardRecord {
  const ranges = findSecrets(text);
  const values = ranges.map((range) => text.slice(...range));
  const masked = ranges.length > 0 ? { ...maskDeep(record, values).value, file: record.file } : record;
  const maskedFile = maskFileName(record, masked, values);
  if (ranges.length === 0) return maskedFile ? { ...record, maskedFile } : record;
  let [line, position] = [1, 0];
  const lines = ranges.map(([start]) => {
    line += linesOf(text.slice(position, start)).length - 1;
    position = start;
    return line;
  });
  return { ...masked, maskedFile, secrets: { ranges, lines: unique(lines) } };
}
