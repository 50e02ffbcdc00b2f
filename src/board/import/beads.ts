import * as z from 'zod';
import { BoardError } from '../../records/board-error.ts';
import { linesOf } from '../../records/text.ts';
import {
  commentText,
  date,
  type Link,
  listOf,
  readRows,
  required,
  type Source,
  skip,
  type Task,
  text,
} from './task.ts';

const issueSchema = z.object({
  id: required,
  title: required,
  status: text,
  priority: text,
  issue_type: text,
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  close_reason: text,
  assignee: text,
  created_by: text,
  external_ref: text,
  due_at: text,
  created_at: date,
  closed_at: date,
  labels: listOf(required),
  dependencies: listOf(z.object({ depends_on_id: required, type: text })),
  comments: listOf(z.object({ author: text, text, created_at: text })),
});
const LINK_FIELDS = new Map<unknown, Link['field']>([
  ['blocks', 'blocked_by'],
  ['parent-child', 'parent'],
]);

function taskOf(line: string): Task {
  const row = z.record(z.string(), z.unknown()).parse(JSON.parse(line));
  if (row._schema) skip('it is the header');
  if (row._type && row._type !== 'issue') skip(`it is a ${row._type}, not an issue`);
  if (row.status === 'tombstone') skip('it was deleted');
  if (row.ephemeral || row.is_template) skip('it is ephemeral or a template');
  if (/^(?:message|molecule|gate)$/.test(String(row.issue_type))) skip(`it is a ${row.issue_type}, not a task`);
  const issue = issueSchema.parse(row);
  return {
    key: `beads:${issue.id}`,
    alias: issue.external_ref,
    title: issue.title,
    kind: issue.issue_type,
    status: issue.status ?? 'open',
    closeReason: issue.dependencies.some(({ type }) => type === 'duplicates') ? 'duplicate' : issue.close_reason,
    priority: issue.priority,
    created: issue.created_at,
    closed: issue.closed_at,
    labels: issue.labels,
    paths: [],
    links: issue.dependencies.map((link) => ({
      field: LINK_FIELDS.get(link.type) ?? 'related',
      key: `beads:${link.depends_on_id}`,
    })),
    facts: { Author: issue.created_by, Assignee: issue.assignee, Reference: issue.external_ref, Due: issue.due_at },
    sections: [
      ['Done when', issue.acceptance_criteria],
      ['Description', issue.description],
      ['Design', issue.design],
      ['Notes', issue.notes],
      ['Resolution', issue.close_reason],
      ['Comments', issue.comments.map((one) => commentText(one.author, one.created_at, one.text)).join('\n\n')],
    ],
  };
}

export function readBeads(jsonLines: string): Source {
  if (/^\s*\[/.test(jsonLines)) throw new BoardError('it is a JSON array, not the lines that "bd export" writes');
  const rows = linesOf(jsonLines).map((line, index): [string, string] => [`line ${index + 1}`, line.trim()]);
  return readRows(
    rows.filter(([, line]) => line),
    taskOf,
  );
}
