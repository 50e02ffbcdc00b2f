import { FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { BoardError, getMessage } from '../../common/errors.ts';
import { splitLines } from '../../common/text.ts';
import { FIELD_NAMES } from '../schema.ts';
import { readPlainFields } from './plain-fields.ts';
import {
  type FieldSpan,
  FREE_TEXT,
  type FrontmatterSpan,
  fieldSpans,
  flowListEnd,
  LIST_ITEM,
  QUOTED_SCALAR,
} from './spans.ts';

const BLOCK_SCALAR = /^[|>][+\-\d]{0,2}(?:\s+#\s.*)?$/;

/** Every scalar is a string, so `1.10` and `null` stay as typed. Aliases are capped because they multiply. */
export function loadYaml(yaml: string): unknown {
  return load(yaml, { schema: FAILSAFE_SCHEMA, maxAliases: 8 });
}

export function readFrontmatter(text: string, span: FrontmatterSpan): Record<string, unknown> {
  return readPlainFields(text, span) ?? readAnyFields(text, span);
}

export function readAnyFields(text: string, span: FrontmatterSpan): Record<string, unknown> {
  const fields = fieldSpans(text, span);
  if (fields.length === 0) return {};
  const yaml = fields.map((field) => asYaml(field, text));
  try {
    return loadYaml(yaml.join('\n')) as Record<string, unknown>;
  } catch {
    return readFieldByField(fields, yaml, text);
  }
}

export function fieldName(key: string): string {
  const folded = key.toLowerCase().replace(/[ -]/g, '_');
  return FIELD_NAMES.has(folded) ? folded : key;
}

/** Quotes what people and the Python product write unquoted, so that YAML reads it whole. */
function asYaml(field: FieldSpan, text: string): string {
  const key = fieldName(field.key);
  const raw = text.slice(field.valueStart, field.end);
  const lines = splitLines(raw);
  if (!FIELD_NAMES.has(key)) return `${JSON.stringify(key)}: ${lines.join('\n')}`;
  const value = raw.trim();
  const firstLine = lines[0]?.trim() ?? '';
  if (FREE_TEXT.has(key) && firstLine && !BLOCK_SCALAR.test(firstLine) && !QUOTED_SCALAR.test(value)) {
    return `${key}: ${JSON.stringify(literalText(field, lines))}`;
  }
  const end = lines.length === 1 ? flowListEnd(value) : -1;
  return `${key}: ${end < 0 ? lines.join('\n') : quoteList(value.slice(1, end))}`;
}

/**
 * Joins text that a formatter has wrapped onto indented lines. An indented `key:` there is a typing error, so it
 * throws.
 */
function literalText(field: FieldSpan, lines: string[]): string {
  const parts = lines.map((line) => line.trim());
  const stray = parts.findIndex((part, index) => index > 0 && FIELD_NAMES.has(/^(\w+):/.exec(part)?.[1] ?? ''));
  if (stray > 0) throw new BoardError(`line ${field.line + stray} of its frontmatter is a field but is indented`);
  return parts.filter((part, index) => index === 0 || (part && !part.startsWith('# '))).join(' ');
}

function quoteList(items: string): string {
  const quoted = [...items.matchAll(LIST_ITEM)].flatMap(
    ([, scalar, plain = '']) => scalar ?? (plain.trim() ? JSON.stringify(plain.trim()) : []),
  );
  return `[${quoted.join(', ')}]`;
}

/** Used when the whole frontmatter is not valid YAML. A bad one-line value is kept as text, and a longer one throws. */
function readFieldByField(fields: FieldSpan[], yaml: string[], text: string): Record<string, unknown> {
  const values = new Map<string, unknown>();
  fields.forEach((field, index) => {
    const key = fieldName(field.key);
    const value = readField(field, yaml[index] ?? '', text);
    if (values.has(key) && JSON.stringify(values.get(key)) !== JSON.stringify(value)) {
      throw new BoardError(`line ${field.line} gives "${key}" a second, different value`);
    }
    values.set(key, value);
  });
  return Object.fromEntries(values);
}

function readField(field: FieldSpan, yaml: string, text: string): unknown {
  try {
    return Object.values(loadYaml(yaml) as object)[0];
  } catch (error) {
    if (!yaml.includes('\n')) return text.slice(field.valueStart, field.end).trim();
    const reason = error instanceof YAMLException ? error.reason : getMessage(error);
    throw new BoardError(`"${field.key}" at line ${field.line} is not valid YAML: ${reason}`);
  }
}
