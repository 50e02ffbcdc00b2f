import { join } from 'node:path';
import * as z from 'zod';
import { locateFrontmatter } from '../../records/frontmatter-fields.ts';
import { compareText } from '../../records/ids.ts';
import { LIMITS } from '../../records/limits.ts';
import { readFrontmatter } from '../../records/read-frontmatter.ts';
import { normalizeLabel, plural } from '../../records/text.ts';
import { namesIn, readText, resolveInside } from '../../store/files.ts';
import { backlogSections } from './backlog-body.ts';
import { findBacklog } from './backlog-folder.ts';
import {
  date,
  type Link,
  listOf,
  readRows,
  required,
  type Source,
  type Standing,
  skip,
  type Task,
  word,
} from './task.ts';
import { meaningOf, meansDone, standingOf } from './vocabulary.ts';

const FOLDERS = ['tasks', 'completed'];
const ARCHIVE = 'archive/tasks';
const SET_ASIDE = ['drafts', ARCHIVE];

/** Older files have one value for a list, and `[@a, @b]` is not YAML, so it arrives as text too. */
const list = z.preprocess(
  (value) => (typeof value === 'string' ? value.replace(/^\[|\]$/g, '').split(/\s*,\s*/) : value),
  listOf(required),
);
const taskSchema = z.object({
  id: required,
  title: required,
  status: word,
  type: word,
  priority: word,
  milestone: word,
  due_date: word,
  parent_task_id: word,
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

function readTaskFile(content: string): z.infer<typeof taskSchema> & { body: string } {
  const { bodyStart } = locateFrontmatter(content);
  // Backlog.md accepts `- @name`, which YAML does not.
  const head = content
    .slice(0, bodyStart)
    .replace(/^([ \t]*- +)(@.*)/gm, (_line, dash: string, name: string) => dash + JSON.stringify(name));
  const fields = Object.entries(readFrontmatter(head, locateFrontmatter(head)))
    .filter(([key, value]) => key === 'title' || (value !== 'null' && value !== '~'))
    .map(([key, value]) => [key.toLowerCase(), value]);
  return { ...taskSchema.parse(Object.fromEntries(fields)), body: content.slice(bodyStart) };
}

/** A team's own word is read by its column: work ends in "Done" or else the last one, and is under way just before. */
function statusAmong(statuses: readonly string[], status = ''): Standing['status'] {
  const column = statuses.map(normalizeLabel).indexOf(normalizeLabel(status));
  const named = statuses.findIndex(meansDone);
  const done = named >= 0 ? named : statuses.findLastIndex((name) => !meaningOf(name));
  const byColumn = column > 0 ? (['resolved', 'in_progress'] as const)[done - column] : undefined;
  return meaningOf(status) ?? byColumn ?? 'open';
}

function taskOf(content: string, folder: string, statuses: readonly string[]): Task {
  const task = readTaskFile(content);
  const status = statusAmong(statuses, task.status);
  const isAbandoned = folder === ARCHIVE && status !== 'resolved';
  // A link may give a bare number, or the prefix that the project had before it chose its own.
  const prefix = /^(?!draft-)\D*/i.exec(task.id)?.[0] ?? 'task-';
  const keyOf = (id: string): string => `backlog:${id.toUpperCase()}`;
  const link = (field: Link['field'], id: string): Link => ({
    field,
    key: keyOf(id.replace(/^(?:task-)?(?=\d)/i, () => prefix)),
  });
  const references = task.references.map((item) => item.replace(/(?::\d+|#L\d+)[-:L\d]*$/, ''));
  return {
    key: keyOf(task.id),
    citedAs: task.id,
    title: task.title,
    kind: task.type,
    standing: isAbandoned
      ? { status: 'resolved', resolution: 'not_planned' }
      : standingOf(folder === 'completed' ? 'resolved' : status, [task.status, ...task.labels]),
    priority: task.priority,
    created: task.created_date,
    closed: task.updated_date,
    labels: task.labels,
    paths: [
      ...task.modified_files,
      ...references.filter((item) => !/[:\s]|^www\./.test(item) && /\/|\.[a-z]/i.test(item)),
    ],
    links: [
      ...(task.parent_task_id ? [link('parent', task.parent_task_id)] : []),
      ...task.dependencies.map((id) => link('blocked_by', id)),
    ],
    facts: {
      Status: task.status,
      Author: task.reporter.join(', '),
      Assignees: task.assignee.join(', '),
      Milestone: task.milestone,
      Due: task.due_date,
      Updated: task.updated_date,
      Subtasks: task.subtasks.join(', '),
      References: [...task.references, ...task.documentation].join(', '),
    },
    sections: backlogSections(task.body),
  };
}

/** With `all`, drafts and archived tasks are read too. */
export function readBacklog(path: string, all = false): Source {
  const { folder: root, statuses } = findBacklog(path);
  const filesIn = (folder: string): string[] =>
    namesIn(resolveInside(root, folder))
      .filter((name) => !/^\.|^readme\.md$/i.test(name))
      .sort(compareText);
  const rows = [...FOLDERS, ...(all ? SET_ASIDE : [])].flatMap((folder) =>
    filesIn(folder).map((name) => [`${folder}/${name}`, { folder, name }] as const),
  );
  const source = readRows(rows, ({ folder, name }) => {
    if (!/\.md$/i.test(name)) skip('it is not a Markdown file');
    return taskOf(readText(join(root, folder, name), LIMITS.recordBytes), folder, statuses);
  });
  for (const folder of all ? [] : SET_ASIDE) {
    const { length } = filesIn(folder);
    if (length > 0)
      source.skipped.push({ row: `${folder}/`, reason: `add --all to import its ${plural(length, 'task')}` });
  }
  return { ...source, folder: root };
}
