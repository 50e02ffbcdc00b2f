import { FIELD_NAMES } from '../schema.ts';
import { FREE_TEXT, type FrontmatterSpan } from './spans.ts';

/*
 * A quick path for frontmatter as we write it: one of our fields on each line, with a value that can mean one thing
 * only. The YAML library takes ten times as long in a new process, and reads everything else.
 */

/** Neither a control character, an odd space or line break, nor half of a surrogate pair. */
const PRINTABLE = String.raw`[ -~\u00a1-\u167f\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\ud7ff\uff01-\uffef]`;
const LINE = new RegExp(String.raw`([a-z_]+): (?! )(${PRINTABLE}+)(?<! )\r?\n`, 'y');
const WORD = /^\w(?:[\w./:@+-]*\w)?$/;
const QUOTED = /^"(?:[^"\\]|\\["\\])*"$/;
/** With no quote or bracket in it, every comma separates two items. */
const LIST = /^\[[^"'[\]]+\]$/;

function readValue(key: string, value: string): string | string[] | undefined {
  if (value.startsWith('"')) return QUOTED.test(value) ? JSON.parse(value) : undefined;
  if (FREE_TEXT.has(key)) return /^['|>]/.test(value) ? undefined : value;
  if (!LIST.test(value)) return WORD.test(value) ? value : undefined;
  const items = value.slice(1, -1).split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

/** The fields as YAML would give them, or undefined when any line is not that plain. */
export function readPlainFields(text: string, { start, closing }: FrontmatterSpan) {
  const opening = /---\r?\n/y;
  opening.lastIndex = start;
  if (!opening.test(text)) return undefined;
  const fields: Record<string, string | string[]> = {};
  for (LINE.lastIndex = opening.lastIndex; LINE.lastIndex < closing; ) {
    const line = LINE.exec(text);
    const key = line?.[1] ?? '';
    const value = FIELD_NAMES.has(key) && !(key in fields) ? readValue(key, line?.[2] ?? '') : undefined;
    if (value === undefined) return undefined;
    fields[key] = value;
  }
  return fields;
}
