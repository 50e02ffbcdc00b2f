import * as z from 'zod';
import { BoardError } from '../../records/board-error.ts';
import { linesOf, normalizeLabel } from '../../records/text.ts';
import {
  commentsText,
  date,
  type Link,
  listOf,
  readRows,
  required,
  type Source,
  skip,
  type Task,
  text,
  word,
} from './task.ts';
import { convertToUtc, readDates } from './task-dates.ts';
import { meaningOf, standingOf } from './vocabulary.ts';

const issueSchema = z.object({
  id: required,
  title: required,
  status: word,
  priority: word,
  issue_type: word,
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  close_reason: text,
  assignee: word,
  created_by: word,
  external_ref: word,
  started_at: word,
  due_at: word,
  defer_until: word,
  created_at: date,
  updated_at: date,
  closed_at: date,
  metadata: z.unknown().optional(),
  labels: listOf(required),
  dependencies: listOf(
    z.object({ issue_id: word, depends_on_id: required, type: word.transform((type) => type && normalizeLabel(type)) }),
  ),
  comments: listOf(z.object({ author: word, text, created_at: word })),
});
type Issue = z.infer<typeof issueSchema>;

function linkOf({ depends_on_id, type }: Issue['dependencies'][number]): Link {
  const key = `beads:${depends_on_id}`;
  if (type === 'blocks') return { field: 'blocked_by', key };
  return type === 'parent-child' ? { field: 'parent', key } : { field: 'related', key, relation: type };
}

function readIssue(line: string): Issue {
  const row = z.record(z.string(), z.unknown()).parse(JSON.parse(line));
  if (row._schema) skip('it is the header');
  if (row._type && row._type !== 'issue') skip(`it is a ${row._type}, not an issue`);
  if (row.status === 'tombstone') skip('it was deleted');
  if (row.ephemeral || row.is_template) skip('it is ephemeral or a template');
  if (/^(?:message|molecule|gate)$/.test(String(row.issue_type))) skip(`it is a ${row.issue_type}, not a task`);
  return issueSchema.parse(row);
}

function taskOf(issue: Issue): Task {
  const links = issue.dependencies.filter(({ issue_id = issue.id }) => issue_id === issue.id).map(linkOf);
  const status = meaningOf(issue.status) ?? (convertToUtc(issue.closed_at) ? 'resolved' : 'open');
  const duplicate = links.some(({ relation }) => relation === 'duplicates') ? 'duplicate' : undefined;
  return {
    key: `beads:${issue.id}`,
    citedAs: issue.id,
    externalRef: issue.external_ref,
    title: issue.title,
    kind: issue.issue_type,
    standing: standingOf(status, [duplicate, issue.status, issue.close_reason, ...issue.labels]),
    priority: issue.priority,
    ...readDates(issue.created_at, [issue.closed_at, issue.updated_at]),
    labels: issue.labels,
    paths: [],
    links,
    facts: {
      Status: issue.status,
      Author: issue.created_by,
      Assignee: issue.assignee,
      Reference: issue.external_ref,
      Started: issue.started_at,
      Updated: convertToUtc(issue.updated_at),
      Due: issue.due_at,
      'Deferred until': issue.defer_until,
      Metadata: issue.metadata ? JSON.stringify(issue.metadata) : undefined,
    },
    sections: [
      ['Done when', issue.acceptance_criteria],
      ['Description', issue.description],
      ['Design', issue.design],
      ['Notes', issue.notes],
      ['Resolution', issue.close_reason],
      [
        'Comments',
        commentsText(issue.comments.map(({ author, created_at, text }) => ({ author, time: created_at, body: text }))),
      ],
    ],
  };
}

export function readBeads(jsonLines: string): Source {
  if (!jsonLines.trim()) throw new BoardError('it is empty');
  if (/^\s*(?:\[|\{\s*[\r\n])/.test(jsonLines)) {
    throw new BoardError('it does not have one issue on each line, as "bd export" writes them');
  }
  const rows = linesOf(jsonLines).flatMap((line, index) =>
    line.trim() ? [[`line ${index + 1}`, line.trim()] as const] : [],
  );
  return readRows(rows, (line) => taskOf(readIssue(line)));
}
