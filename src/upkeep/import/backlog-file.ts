import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { LIMITS } from '../../common/limits.ts';
import { loadYaml, readFrontmatter } from '../../records/frontmatter/read.ts';
import { locateFrontmatter } from '../../records/frontmatter/spans.ts';
import { resolveInside, tryStat } from '../../store/files/files.ts';
import { looseList, required, skip, word } from './task.ts';

/** As in Backlog.md, the first `---` that starts a line closes the frontmatter, or else the end of the file does. */
const FRONTMATTER = /^\s*---(?!-)[^\r\n]*([\s\S]*?)(?:[\r\n]---|$)/;
/** Backlog.md accepts a name that starts with `@` without quotes, which YAML does not. */
const BARE_NAME = /^([ \t]*(?:- +|(?:assignee|reporter):[ \t]*))(@.*|\[(?:.*,)?[ \t]*@.*)/gm;
const FILE_NAME = /^([a-z]+-\d+(?:\.\d+)*)(?: - (.*))?\.md$/i;
const NULL = /^(?:null|Null|NULL|~)$/;

/** Backlog.md turns a value of any shape into text. */
function flatten(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(flatten).join(',');
  return value instanceof Object
    ? Object.entries(value)
        .map(([key, item]) => `${key}: ${flatten(item)}`)
        .join(', ')
    : value;
}

/** Older files have one value for a list, and `[@a, @b]` arrives as text too. */
function splitList(value: unknown): unknown[] {
  if (typeof value !== 'string') return [value].flat().map(flatten);
  return value
    .replace(/^\[|\](?:\s+#.*)?\s*$/g, '')
    .split(',')
    .map((item) => item.trim().replace(/^(['"])(.*)\1$/, '$2'));
}

const scalar = z.preprocess(flatten, word);
const list = z.preprocess((value) => splitList(value).filter((item) => String(item).trim()), looseList(required));
/** Backlog.md reads three pairs of digits as day, month and year. */
const date = scalar.transform((value) =>
  value?.replace(/^['"]|['"]$/g, '').replace(/^(\d\d)([-/.])(\d\d)\2(\d\d)$/, '20$4-$3-$1'),
);
const taskSchema = z.object({
  id: scalar,
  title: scalar,
  status: scalar,
  type: scalar,
  priority: scalar,
  milestone: scalar,
  due_date: scalar,
  parent_task_id: scalar,
  created_date: date,
  updated_date: date,
  reporter: list,
  assignee: list,
  labels: list,
  dependencies: list,
  subtasks: list,
  references: list,
  documentation: list,
  modified_files: list,
});
export type TaskFile = z.infer<typeof taskSchema> & { id: string; title: string; body: string };

/** Parses YAML as Backlog.md does, and falls back to our lenient frontmatter reader when it is invalid. */
function parseFields(head: string): object {
  const yaml = head.replace(BARE_NAME, (_line, lead: string, name: string) => lead + JSON.stringify(name));
  try {
    const fields = loadYaml(yaml);
    if (fields instanceof Object) return fields;
  } catch {
    // The lenient reader names the line at fault if it fails too.
  }
  const fenced = `---${yaml}\n---\n`;
  return readFrontmatter(fenced, locateFrontmatter(fenced));
}

/** Like Backlog.md, this follows a link and replaces bytes that are not UTF-8. */
function readContent(root: string, file: string): string {
  const path = resolveInside(root, file);
  const stats = tryStat(path);
  if (!stats?.isFile()) skip('it is not a file');
  if (stats.size > LIMITS.recordBytes) skip(`it has ${stats.size} bytes, and the limit is ${LIMITS.recordBytes}`);
  return readFileSync(path, 'utf8');
}

/** `file` is relative to the Backlog.md folder. Its name stands in for a missing id or title. */
export function readTaskFile(root: string, file: string): TaskFile {
  if (!/\.md$/i.test(file)) skip('it is not a Markdown file');
  const content = readContent(root, file);
  if (!content.trim()) skip('the file is empty');
  const [fenced = '', head = ''] = FRONTMATTER.exec(content) ?? [];
  const fields = Object.entries(parseFields(head))
    .filter(([key, value]) => key === 'title' || !(typeof value === 'string' && NULL.test(value)))
    .map(([key, value]) => [key.toLowerCase(), value]);
  const task = taskSchema.parse(Object.fromEntries(fields));
  const [, idInName, slug] = FILE_NAME.exec(basename(file)) ?? [];
  const id = task.id ?? idInName ?? skip('it has no id, in its frontmatter or its name');
  const title = task.title ?? (slug?.replaceAll('-', ' ').trim() || id);
  return { ...task, id, title, body: content.slice(fenced.length).replace(/^[ \t]*(?:\r\n|\r|\n)/, '') };
}
