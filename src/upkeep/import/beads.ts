import * as z from 'zod';
import { BoardError } from '../../common/errors.ts';
import { normalizeLabel, splitLines } from '../../common/text.ts';
import { type Bead, BeadWaits, type Wait } from './beads-waits.ts';
import { readClosingNote } from './closing-note.ts';
import {
  formatComments,
  type Link,
  looseDate,
  looseList,
  looseText,
  readRows,
  required,
  skip,
  type Task,
  type TaskState,
  type TrackerExport,
  word,
} from './task.ts';
import { convertToUtc, readDates } from './task-dates.ts';
import { readTaskState, readTaskStatus } from './vocabulary.ts';

/** Issue types that beads and its orchestrators use internally. A label such as `gt:agent` marks them too. */
const NOT_WORK = /^(?:message|molecule|mol|gate|agent|role|rig|merge-request|mr|convoy|slot|event)$/;
const REPLACED = /^(?:duplicates|supersedes)$/;

const issueSchema = z.object({
  id: required,
  title: required,
  status: word,
  priority: word,
  issue_type: word,
  description: looseText,
  design: looseText,
  acceptance_criteria: looseText,
  notes: looseText,
  close_reason: looseText,
  assignee: word,
  created_by: word,
  external_ref: word,
  started_at: word,
  due_at: word,
  defer_until: looseDate,
  duplicate_of: word,
  superseded_by: word,
  pinned: z.unknown().optional(),
  ephemeral: z.unknown().optional(),
  wisp: z.unknown().optional(),
  is_template: z.unknown().optional(),
  created_at: looseDate,
  updated_at: looseDate,
  closed_at: looseDate,
  metadata: z.unknown().optional(),
  labels: looseList(required),
  dependencies: looseList(
    z.object({
      issue_id: word,
      depends_on_id: required,
      type: word.transform((type) => type && normalizeLabel(type)),
      metadata: z.unknown().optional(),
    }),
  ),
  comments: looseList(z.object({ author: word, text: looseText, created_at: word })),
});
type Issue = z.infer<typeof issueSchema>;

function readIssue(line: string): Issue {
  const row = z.record(z.string(), z.unknown()).parse(JSON.parse(line));
  if (row._schema) skip('it is the header');
  if (row._type && row._type !== 'issue') skip(`it is a ${row._type}, not an issue`);
  if (row.status === 'tombstone') skip('it was deleted');
  return issueSchema.parse(row);
}

/** The reason to skip an issue that is not work, or undefined. */
function explainNotWork({ ephemeral, wisp, is_template, issue_type = '', labels }: Issue): string | undefined {
  if (ephemeral || wisp || is_template) return 'it is ephemeral or a template';
  const marks = labels.flatMap((label) => /^gt:(.*)/.exec(label)?.[1] ?? []);
  const type = [issue_type, ...marks].map(normalizeLabel).find((name) => NOT_WORK.test(name));
  return type && `its type is ${type}, which is not work`;
}

function readBeadStatus({ status, closed_at }: Issue): TaskState['status'] {
  return readTaskStatus(status) ?? (convertToUtc(closed_at) ? 'resolved' : 'open');
}

function describeBead(issue: Issue): Bead {
  const status = normalizeLabel(issue.status ?? '');
  // Older exports have fields for these two links.
  const replacements = Object.entries({ duplicates: issue.duplicate_of, supersedes: issue.superseded_by });
  return {
    id: issue.id,
    status,
    isClosed: readBeadStatus(issue) === 'resolved',
    isPinned: Boolean(issue.pinned) || status === 'pinned',
    isPostponed: Date.parse(convertToUtc(issue.defer_until) ?? '') > Date.now(),
    isWork: !explainNotWork(issue),
    dependencies: [
      ...issue.dependencies.filter(({ issue_id = issue.id }) => issue_id === issue.id),
      ...replacements.flatMap(([type, id]) => (id ? { depends_on_id: id, type } : [])),
    ],
  };
}

/** A held bead's blockers become `related`, because resolving the last `blocked_by` would make its entry ready. */
function makeLinks({ dependencies }: Bead, { blockers, isHeld }: Wait): Link[] {
  const others = dependencies.filter(
    ({ depends_on_id: id, type }) => type === 'parent-child' || !blockers.includes(id),
  );
  const link = (field: Link['field'], id: string, relation?: string): Link => ({ field, key: `beads:${id}`, relation });
  return [
    ...blockers.map((id) => link(isHeld ? 'related' : 'blocked_by', id, 'blocked by')),
    ...others.map(({ depends_on_id: id, type }) =>
      type === 'parent-child' ? link('parent', id) : link('related', id, type),
    ),
  ];
}

function readStanding(issue: Issue, { dependencies }: Bead, { isHeld }: Wait): TaskState {
  const status = readBeadStatus(issue);
  if (status !== 'resolved') return { status: isHeld && status === 'open' ? 'blocked' : status };
  // `bd duplicate` and `bd supersede` both put the link on the bead that they close.
  if (dependencies.some(({ type = '' }) => REPLACED.test(type))) return { status, resolution: 'duplicate' };
  const resolution = readClosingNote(issue.close_reason);
  return resolution ? { status, resolution } : readTaskState(status, [issue.status, ...issue.labels]);
}

function toTask(issue: Issue, waits: BeadWaits): Task {
  const bead = describeBead(issue);
  const wait = waits.find(bead);
  return {
    key: `beads:${issue.id}`,
    citedAs: issue.id,
    externalRef: issue.external_ref,
    title: issue.title,
    kind: issue.issue_type,
    standing: readStanding(issue, bead, wait),
    priority: issue.priority,
    ...readDates(issue.created_at, [issue.closed_at, issue.updated_at]),
    labels: issue.labels,
    paths: [],
    links: makeLinks(bead, wait),
    facts: {
      Status: issue.status,
      Author: issue.created_by,
      Assignee: issue.assignee,
      Reference: issue.external_ref,
      Started: issue.started_at,
      Updated: convertToUtc(issue.updated_at),
      Due: issue.due_at,
      'Deferred until': issue.defer_until,
      Pinned: issue.pinned ? 'yes' : undefined,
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
        formatComments(
          issue.comments.map(({ author, created_at, text }) => ({ author, time: created_at, body: text })),
        ),
      ],
    ],
  };
}

export function readBeads(jsonLines: string): TrackerExport {
  if (!jsonLines.trim()) throw new BoardError('it is empty');
  if (/^\s*(?:\[|\{\s*[\r\n])/.test(jsonLines)) {
    throw new BoardError('it does not have one issue on each line, as "bd export" writes them');
  }
  const rows = splitLines(jsonLines).flatMap((line, index) =>
    line.trim() ? [[`line ${index + 1}`, line.trim()] as const] : [],
  );
  const waits = new BeadWaits();
  const { tasks: issues, skipped } = readRows(rows, (line) => {
    const issue = readIssue(line);
    // Add it before skipping: a gate is not imported, but it can still block other beads.
    waits.add(describeBead(issue));
    const reason = explainNotWork(issue);
    return reason ? skip(reason) : issue;
  });
  return { tasks: issues.map((issue) => toTask(issue, waits)), skipped };
}
