import { normalizeLabel, plural } from '../../common/text.ts';
import { backlogSections } from './backlog-body.ts';
import { readTaskFile, type TaskFile } from './backlog-file.ts';
import { findBacklog, listTaskFiles } from './backlog-folder.ts';
import { type Link, readRows, type Task, type TaskState, type TrackerExport } from './task.ts';
import { convertToUtc, readDates } from './task-dates.ts';
import { meansDone, readTaskState, readTaskStatus } from './vocabulary.ts';

const FOLDERS = ['tasks', 'completed'];
const ARCHIVE = 'archive/tasks';
const SET_ASIDE = ['drafts', ARCHIVE];

/**
 * Reads a custom status by its column. The column named like "Done", or else the last custom one, means resolved, and
 * the column before it means in progress.
 */
function readStatusByColumn(statuses: readonly string[], status = ''): TaskState['status'] {
  const column = statuses.map(normalizeLabel).indexOf(normalizeLabel(status));
  const named = statuses.findIndex(meansDone);
  const done = named >= 0 ? named : statuses.findLastIndex((name) => !readTaskStatus(name));
  const byColumn = column > 0 ? (['resolved', 'in_progress'] as const)[done - column] : undefined;
  return readTaskStatus(status) ?? byColumn ?? 'open';
}

function toTask(task: TaskFile, folder: string, statuses: readonly string[]): Task {
  const status = readStatusByColumn(statuses, task.status);
  const isAbandoned = folder === ARCHIVE && status !== 'resolved';
  // A link may give a bare number, or the prefix that the project had before it chose its own.
  const prefix = /^(?!draft-)\D*/i.exec(task.id)?.[0] ?? 'task-';
  const toKey = (id: string): string => `backlog:${id.toUpperCase()}`;
  const link = (field: Link['field'], id: string): Link => ({
    field,
    key: toKey(id.replace(/^(?:task-)?(?=\d)/i, () => prefix)),
  });
  const references = task.references.map((item) => item.replace(/(?::\d+|#L\d+)[-:L\d]*$/, ''));
  return {
    key: toKey(task.id),
    citedAs: task.id,
    title: task.title,
    kind: task.type,
    standing: isAbandoned
      ? { status: 'resolved', resolution: 'not_planned' }
      : readTaskState(folder === 'completed' ? 'resolved' : status, [task.status, ...task.labels]),
    priority: task.priority,
    ...readDates(task.created_date, [task.updated_date]),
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
      Updated: convertToUtc(task.updated_date),
      Subtasks: task.subtasks.join(', '),
      References: [...task.references, ...task.documentation].join(', '),
    },
    sections: backlogSections(task.body),
  };
}

/** With `all`, drafts and archived tasks are read too. */
export function readBacklog(path: string, all = false): TrackerExport {
  const { folder: root, statuses } = findBacklog(path);
  const readFolders = (folders: readonly string[]): TrackerExport =>
    readRows(
      folders.flatMap((folder) => listTaskFiles(root, folder).map((file) => [file, { folder, file }] as const)),
      ({ folder, file }) => toTask(readTaskFile(root, file), folder, statuses),
    );
  const source = readFolders(all ? [...FOLDERS, ...SET_ASIDE] : FOLDERS);
  for (const folder of all ? [] : SET_ASIDE) {
    const { length } = listTaskFiles(root, folder);
    if (length > 0)
      source.skipped.push({ row: `${folder}/`, reason: `add --all to import its ${plural(length, 'task')}` });
  }
  return { ...source, setAside: all ? [] : readFolders(SET_ASIDE).tasks, folder: root };
}
