import { join } from 'node:path';
import * as z from 'zod';
import { BoardError } from '../../records/board-error.ts';
import { locateFrontmatter } from '../../records/frontmatter-fields.ts';
import { compareText } from '../../records/ids.ts';
import { LIMITS } from '../../records/limits.ts';
import { codeLines, parseFragment } from '../../records/markdown.ts';
import { readFrontmatter } from '../../records/read-frontmatter.ts';
import { linesOf } from '../../records/text.ts';
import { namesIn, readText, statOf } from '../../store/files.ts';
import { date, listOf, readRows, required, type Source, type Task, text } from './task.ts';

const FOLDERS = ['tasks', 'completed'];
const MARKER = /^<!-- (?:SECTION:\w+|AC|DOD|COMMENTS?):(BEGIN|END) -->\s*$/;
const texts = listOf(required);
const taskSchema = z.object({
  id: required,
  title: required,
  status: text,
  type: text,
  priority: text,
  milestone: text,
  reporter: text,
  due_date: text,
  parent_task_id: text,
  created_date: date,
  updated_date: date,
  assignee: texts,
  labels: texts,
  dependencies: texts,
  references: texts,
  documentation: texts,
  modified_files: texts,
});

/** A heading between markers or in code belongs to the text around it. */
function sectionsOf(body: string): Task['sections'] {
  const code = /```|~~~/.test(body) ? codeLines(parseFragment(body)) : undefined;
  const sections: [string, string[]][] = [['Description', []]];
  let isMarked = false;
  for (const [index, line] of linesOf(body).entries()) {
    const marker = MARKER.exec(line)?.[1];
    const title = isMarked || code?.has(index + 1) ? undefined : /^## +(\S.*)/.exec(line)?.[1]?.trim();
    if (marker) isMarked = marker === 'BEGIN';
    else if (title) sections.push([/^acceptance criteria$/i.test(title) ? 'Done when' : title, []]);
    else sections.at(-1)?.[1].push(line);
  }
  return sections.map(([title, lines]) => [title, lines.join('\n')]);
}

function taskOf({ path, isCompleted }: { path: string; isCompleted: boolean }): Task {
  const content = readText(path, LIMITS.recordBytes);
  const span = locateFrontmatter(content);
  const task = taskSchema.parse(readFrontmatter(content, span));
  const keyOf = (id: string): string => `backlog:${id.toUpperCase()}`;
  return {
    key: keyOf(task.id),
    title: task.title,
    kind: task.type,
    status: isCompleted ? 'done' : (task.status ?? 'open'),
    closeReason: task.status,
    priority: task.priority,
    created: task.created_date,
    closed: task.updated_date,
    labels: task.labels,
    paths: [...task.modified_files, ...task.references.filter((item) => !/:\/\/|\s/.test(item) && /[./]/.test(item))],
    links: [
      ...(task.parent_task_id ? [{ field: 'parent' as const, key: keyOf(task.parent_task_id) }] : []),
      ...task.dependencies.map((id) => ({ field: 'blocked_by' as const, key: keyOf(id) })),
    ],
    facts: {
      Author: task.reporter,
      Assignees: task.assignee.join(', '),
      Milestone: task.milestone,
      Due: task.due_date,
      References: [...task.references, ...task.documentation].join(', '),
    },
    sections: sectionsOf(linesOf(content.slice(span.closing)).slice(1).join('\n')),
  };
}

export function readBacklog(path: string): Source {
  const root = [path, join(path, 'backlog'), join(path, '.backlog')]
    .reverse()
    .find((folder) => FOLDERS.some((name) => statOf(join(folder, name))?.isDirectory()));
  if (!root) throw new BoardError(`${path} has no "tasks" or "completed" folder. Name the Backlog.md folder.`);
  const rows = FOLDERS.flatMap((folder) =>
    namesIn(join(root, folder))
      .filter((name) => /\.md$/i.test(name) && !/^readme\.md$/i.test(name))
      .sort(compareText)
      .map((name): [string, Parameters<typeof taskOf>[0]] => [
        `${folder}/${name}`,
        { path: join(root, folder, name), isCompleted: folder === 'completed' },
      ]),
  );
  return readRows(rows, taskOf);
}
