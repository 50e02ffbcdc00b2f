import { isAbsolute, posix } from 'node:path';
import * as z from 'zod';
import { UsageError } from '../common/errors.ts';
import { leavesRepository, normalizePath } from '../common/paths.ts';
import { clip } from '../common/text.ts';
import type { Checkout } from '../store/checkout.ts';
import { realPath, relativeInside } from '../store/files/files.ts';
import { type Arguments, withoutOptional } from './operation.ts';

const PATH_FIELDS = new Set(['affects', 'files', 'applies_to', 'cwd']);

/** Lists whose items hold no commas, so that one string can give several. */
const COMMA_LISTS = /(?:_ids|_keys|_by|_of|_from|^commits|^patterns?|^aliases|^supersedes|^files|^applies_to)$/;

/** The items that one string gives for a list: `B001, B002` and `[B001, B002]` are two ids, and a sentence is one. */
export function itemsIn(name: string, text: string): string[] {
  if (!COMMA_LISTS.test(name)) return [text];
  return (/^\s*\[([^[\]]*)\]\s*$/.exec(text)?.[1] ?? text).split(',').filter((item) => item.trim());
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Turns a value into a list. Undefined for broken JSON such as `["a",`, which must not be taken as one item. */
function asList(name: string, value: unknown): unknown[] | undefined {
  if (typeof value !== 'string') return Array.isArray(value) ? value : [value];
  const parsed = /^\s*\[/.test(value) ? parseJson(value) : undefined;
  if (Array.isArray(parsed)) return parsed;
  return /^\s*\[\s*["'{]/.test(value) ? undefined : itemsIn(name, value);
}

/** Hosts and shells hand over numbers, lists and objects as strings. What does not convert is left for the schema to refuse. */
function coerce(name: string, field: z.core.$ZodType, value: unknown): unknown {
  const schema = withoutOptional(field);
  if (schema instanceof z.ZodArray)
    return asList(name, value)?.map((item) => coerce(name, schema.element, item)) ?? value;
  if (schema instanceof z.ZodObject) {
    const parsed = typeof value === 'string' ? (parseJson(value) ?? value) : value;
    return parsed && typeof parsed === 'object' && !Array.isArray(parsed)
      ? coerceAll(schema.shape, parsed as Arguments)
      : parsed;
  }
  if (typeof value !== 'string') return value;
  if (schema instanceof z.ZodEnum)
    return schema.options.find((option) => String(option).toLowerCase() === value.toLowerCase()) ?? value;
  return schema instanceof z.ZodNumber || schema instanceof z.ZodBoolean ? (parseJson(value) ?? value) : value;
}

/** Drops null, and "" unless the field accepts it, because models send both for an argument that they mean to omit. */
function coerceAll(shape: z.ZodRawShape, args: Arguments): Arguments {
  return Object.fromEntries(
    Object.entries(args).flatMap(([name, value]) => {
      const field = Object.hasOwn(shape, name) ? shape[name] : undefined;
      const isAbsent =
        value === null || value === undefined || (value === '' && !(field && z.safeParse(field, '').success));
      return isAbsent ? [] : [[name, field ? coerce(name, field, value) : value]];
    }),
  );
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as ["a", "b"]',
  object: 'a JSON object',
};

/** The fields of the object at `path`, which is an argument or an item of one. */
function listFields(shape: z.ZodRawShape, [name]: readonly PropertyKey[]): string[] {
  const field = shape[String(name)];
  if (!field) return Object.keys(shape);
  const schema = withoutOptional(field);
  const item = schema instanceof z.ZodArray ? schema.element : schema;
  return item instanceof z.ZodObject ? Object.keys(item.shape) : [];
}

function explainIssue(issue: z.core.$ZodIssue, shape: z.ZodRawShape): string {
  const where = issue.path.join('.');
  if (issue.code === 'unrecognized_keys') {
    const names = issue.keys.map((key) => (where ? `${where}.${key}` : key)).join(', ');
    const [isOne, known] = [issue.keys.length === 1, listFields(shape, issue.path).join(', ')];
    const instead = known && `, or use one of these: ${known}`;
    return `This call has no ${isOne ? 'argument' : 'arguments'} ${names}. Leave ${isOne ? 'it' : 'them'} out${instead}.`;
  }
  if (issue.input === undefined) return `${where} is required.`;
  const unit = 'origin' in issue ? ({ string: ' characters', array: ' items' }[String(issue.origin)] ?? '') : '';
  if (issue.code === 'too_big')
    return `${where} is over the limit of ${issue.maximum}${unit}.${unit && ' Shorten it.'}`;
  if (issue.code === 'too_small' && issue.origin !== 'string')
    return `${where} must be at least ${issue.minimum}${unit}.`;
  if (issue.code === 'invalid_value')
    return `${where} must be one of ${issue.values.join(', ')}, not ${clip(JSON.stringify(issue.input), 40)}.`;
  if (issue.code === 'invalid_type') return `${where} must be ${KINDS[issue.expected] ?? `of type ${issue.expected}`}.`;
  return `${where} ${issue.message}.`;
}

const strictSchemas = new WeakMap<z.ZodRawShape, z.ZodObject>();

/** Validates the arguments. An unknown one is an error, so that a typo is never silently ignored. */
export function parseArguments(shape: z.ZodRawShape, args: Arguments): Arguments {
  const schema = strictSchemas.get(shape) ?? z.strictObject(shape);
  strictSchemas.set(shape, schema);
  const { data, error } = schema.safeParse(coerceAll(shape, args), { reportInput: true, jitless: true });
  if (!error) return data;
  const explanations = error.issues.slice(0, 8).map((issue) => explainIssue(issue, shape));
  throw new UsageError(explanations.join(' '));
}

/** The path relative to the repository's root, as records store it. Undefined if it lies outside. */
function repositoryPath({ root }: Checkout, typed: string): string | undefined {
  const relative = isAbsolute(typed)
    ? (relativeInside(root, typed) ?? relativeInside(root, realPath(typed)))
    : posix.normalize(normalizePath(typed));
  if (relative === undefined) return undefined;
  const path = normalizePath(relative);
  return leavesRepository(path) ? undefined : path || '.';
}

export function withRepositoryPaths(checkout: Checkout, args: Arguments): Arguments {
  const convert = (name: string, value: unknown): unknown => {
    if (Array.isArray(value)) return value.map((item) => convert(name, item));
    if (value && typeof value === 'object') return withRepositoryPaths(checkout, value as Arguments);
    if (typeof value !== 'string' || !PATH_FIELDS.has(name)) return value;
    const path = repositoryPath(checkout, value);
    if (!path)
      throw new UsageError(
        `${name}: ${JSON.stringify(value)} is not inside the repository at ${checkout.root}. Give a path in it.`,
      );
    return path;
  };
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [name, convert(name, value)]));
}
