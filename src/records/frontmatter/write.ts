import { dump } from 'js-yaml';
import { recentlyUsed } from '../../common/collections.ts';
import { detectLineEnding, splice, splitLines } from '../../common/text.ts';
import { type BoardRecord, getFrontmatter } from '../record.ts';
import { fieldName, loadYaml } from './read.ts';
import { type FieldSpan, FREE_TEXT, fieldSpans, flowListEnd, locateFrontmatter, QUOTED_SCALAR } from './spans.ts';

/** `undefined` and an empty list both mean that the field is absent. */
export type FieldValue = string | number | readonly string[] | undefined;
export type Fields = Record<string, FieldValue>;

const DATE_FIELDS = new Set(['discovered', 'discovered_at', 'resolved', 'created', 'last_evaluated']);
const YAML_STYLE = { lineWidth: -1, flowLevel: 0, quoteStyle: 'double' } as const;
/** Most values, such as `bug` and `open`, are in every record, and the library sets itself up anew for each. */
const getScalar = recentlyUsed<string>(50);

export function newRecord(fields: Fields, blocks: readonly (string | undefined)[]): string {
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    isPresent(value) ? [`${key}: ${yamlValue(key, value)}\n`] : [],
  );
  return `${[`---\n${lines.join('')}---`, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}

/** Sets or removes fields, and leaves every other byte as it is. */
export function setFields(text: string, fields: Fields): string {
  return Object.entries(fields).reduce((edited, [key, value]) => setField(edited, key, value), text);
}

/** Leaves out the fields that already have their value, so that their lines keep their style. */
export function changedFields(record: BoardRecord, fields: Fields): Fields {
  const stored = getFrontmatter(record);
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => String(value ?? '') !== String(stored[key] ?? '')),
  );
}

function isPresent(value: FieldValue): value is NonNullable<FieldValue> {
  return value !== undefined && (typeof value !== 'object' || value.length > 0);
}

function yamlValue(key: string, value: NonNullable<FieldValue>): string {
  if (DATE_FIELDS.has(key) && /^\d[\d:TZ-]+$/.test(String(value))) return String(value);
  if (typeof value === 'object') return dump(value, YAML_STYLE).trimEnd();
  // Dumped inside a list, a scalar is always one line and never a document marker.
  return getScalar(JSON.stringify(value), () => dump([value], YAML_STYLE).trimEnd().slice(1, -1));
}

function setField(text: string, key: string, value: FieldValue): string {
  const span = locateFrontmatter(text);
  const eol = detectLineEnding(text);
  const existing = fieldSpans(text, span).filter((field) => fieldName(field.key) === key);
  if (existing.length === 0) {
    return isPresent(value) ? splice(text, span.closing, span.closing, `${key}: ${yamlValue(key, value)}${eol}`) : text;
  }
  return existing.reduceRight((edited, field) => {
    if (isPresent(value)) return splice(edited, field.valueStart, field.end, rewriteValue(edited, field, key, value));
    return splice(edited, field.start, field.end + (edited.startsWith('\r\n', field.end) ? 2 : 1), '');
  }, text);
}

function rewriteValue(text: string, field: FieldSpan, key: string, value: NonNullable<FieldValue>): string {
  const old = text.slice(field.valueStart, field.end);
  const dash = /[\r\n]([ \t]*- )/.exec(old)?.[1];
  if (dash && typeof value === 'object') return rewriteDashList(old, dash, value).join(detectLineEnding(text));
  const gap = /^[ \t]+(?=\S)/.exec(old)?.[0] ?? ' ';
  return gap + yamlValue(key, value) + trailingComment(key, old.trimStart());
}

function trailingComment(key: string, old: string): string {
  const quoted = QUOTED_SCALAR.exec(old.trimEnd());
  if (quoted) return old.slice(quoted[0].length);
  if (FREE_TEXT.has(key) || /[\r\n]/.test(old)) return '';
  const rest = old.slice(Math.max(0, flowListEnd(old)));
  return /(?<![ \t])[ \t]+#.*$/.exec(rest)?.[0] ?? '';
}

/** Keeps the lines of the items that stay, with their comments, and adds the new ones below. */
function rewriteDashList(old: string, dash: string, items: readonly string[]): string[] {
  const missing = new Set(items);
  const kept = splitLines(old).filter(
    (line) => !line.startsWith(dash) || missing.delete(String((loadYaml(line) as unknown[])[0])),
  );
  return [...kept, ...[...missing].map((item) => dash + yamlValue('', item))];
}
