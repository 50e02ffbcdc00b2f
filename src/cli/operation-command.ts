import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { getMessage, UsageError } from '../common/errors.ts';
import { itemsIn } from '../tools/arguments.ts';
import { describeNeeds } from '../tools/describe.ts';
import { type Arguments, hasPlans, mergeFields, type Operation, withoutOptional } from '../tools/operation.ts';
import type { ToolName, ToolResult } from '../tools/table.ts';
import { applyTool, callTool, requireOperation } from './call-tool.ts';
import { type Command, EXIT, type Flag, type Invocation } from './command.ts';
import { renderResult } from './render/result.ts';
import { paragraphs } from './terminal.ts';

const SINGULAR_FLAGS: Record<string, string> = { files: 'file', entry_ids: 'entry', session_id: 'session' };

/** Plain forms of the arguments that are objects in JSON. */
const SHORTHANDS: Record<string, { help: string; read: (text: string) => unknown }> = {
  comment: { help: 'Text, or JSON with author and text', read: (text) => ({ author: 'user', text }) },
  supporting_evidence: {
    help: '"ID: reason", for at least two cluster members',
    read: (text) => ({ id: text.split(':')[0], reason: text.split(':').slice(1).join(':') }),
  },
};

const dashed = (name: string): string => name.replaceAll('_', '-');

function describeForm(item: z.core.$ZodType): string {
  if (item instanceof z.ZodEnum) return item.options.join(' | ');
  return item instanceof z.ZodObject ? `JSON with ${Object.keys(item.shape).join(', ')}` : '';
}

function toFlag(name: string, field: z.ZodType): Flag {
  const schema = withoutOptional(field) as z.ZodType;
  const item = schema instanceof z.ZodArray ? schema.element : schema;
  const form = describeForm(item);
  const described = [field.description ?? schema.description, form, !(field instanceof z.ZodOptional) && 'Required']
    .filter(Boolean)
    .join('. ');
  return {
    type: schema instanceof z.ZodBoolean ? 'boolean' : 'string',
    multiple: schema instanceof z.ZodArray,
    help: SHORTHANDS[name]?.help ?? described,
  };
}

function buildFlags(operation: Operation, fields: Record<string, z.ZodType>): Record<string, Flag> {
  const flags: Record<string, Flag> = {};
  for (const [name, field] of Object.entries(fields)) {
    const flag = toFlag(name, field);
    flags[dashed(name)] = flag;
    const singular = SINGULAR_FLAGS[name];
    if (singular) flags[singular] = { ...flag, help: `Same as --${dashed(name)}` };
    if (name === 'agents_md') flags['no-agents-md'] = { type: 'boolean', help: 'Leave AGENTS.md alone' };
  }
  if (hasPlans(operation)) flags.yes = { type: 'boolean', help: 'Apply the plan at once' };
  return { ...flags, input: { type: 'string', help: 'A JSON file of arguments, or - for standard input' } };
}

function fromFlag(name: string, value: string | boolean | string[]): unknown {
  const read = (text: string): unknown[] => {
    if (/^\s*\[\s*["{\]]/.test(text) && Array.isArray(value)) return readJson(text, `--${dashed(name)}`) as unknown[];
    if (SHORTHANDS[name] && !/^\s*\{\s*"/.test(text)) return [SHORTHANDS[name].read(text)];
    return Array.isArray(value) ? itemsIn(name, text) : [text];
  };
  if (typeof value === 'boolean') return value;
  return Array.isArray(value) ? value.flatMap(read) : read(value)[0];
}

function readJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${source} is not JSON: ${getMessage(error)}`);
  }
}

function readInput(file: string): Arguments {
  const args = readJson(new TextDecoder().decode(readFileSync(file === '-' ? 0 : file)), '--input');
  if (args && typeof args === 'object' && !Array.isArray(args)) return args as Arguments;
  throw new UsageError('--input must hold one JSON object of arguments.');
}

function readArguments(operation: Operation, names: string[], { flags, words }: Invocation): Arguments {
  const args = flags.input ? readInput(String(flags.input)) : {};
  const give = (name: string, value: unknown): void => {
    if (name in args && !Array.isArray(value)) throw new UsageError(`${name} is given twice.`);
    args[name] = name in args ? [args[name], value].flat() : value;
  };
  for (const name of names) {
    for (const value of [flags[dashed(name)], flags[SINGULAR_FLAGS[name] ?? '']])
      if (value !== undefined) give(name, fromFlag(name, value));
  }
  if (flags['no-agents-md']) give('agents_md', false);
  // The last positional argument takes all remaining words, so a title or a task needs no quotes.
  const open = (operation.positional ?? []).filter((name) => !(name in args));
  if (words.length > 0 && open.length === 0) throw new UsageError(`${JSON.stringify(words[0])} cannot be used.`);
  for (const [index, name] of open.slice(0, words.length).entries())
    give(name, index === open.length - 1 ? words.slice(index).join(' ') : words[index]);
  return args;
}

function isRefusal(result: ToolResult<ToolName>): boolean {
  if ('acquired' in result) return !result.acquired;
  if ('released' in result) return result.released === false;
  return 'disposition' in result && result.disposition === 'blocked_by_negative_memory';
}

export function createToolCommand(name: ToolName): Command {
  const operation = requireOperation(name);
  const { root, ...fields } = mergeFields(operation);
  const needs =
    operation.selector?.name === 'action' &&
    `Each action needs:\n  ${describeNeeds(operation).map(dashed).join('\n  ')}`;
  return {
    words: operation.positional
      ?.map((word) => (fields[word] instanceof z.ZodOptional ? `[${dashed(word)}]` : `<${dashed(word)}>`))
      .join(' '),
    description: paragraphs(operation.description, needs),
    flags: buildFlags(operation, fields),
    run: async (invocation) => {
      const args = readArguments(operation, Object.keys(fields), invocation);
      const result = await (invocation.flags.yes && !args.apply ? applyTool : callTool)(invocation.folder, name, args);
      return { result, text: renderResult(name, result), exitCode: isRefusal(result) ? EXIT.refused : EXIT.ok };
    },
  };
}
