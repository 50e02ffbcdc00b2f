import * as z from 'zod';
import { BoardError, messageOf } from '../../records/board-error.ts';
import { commentText, date, listOf, readRows, required, type Source, type Task, text } from './task.ts';

const person = z.object({ login: text });
const linked = z.object({ url: text });
const linkedList = z.union([z.object({ nodes: z.array(linked) }).transform(({ nodes }) => nodes), listOf(linked)]);
const issueSchema = z.object({
  url: required,
  title: required,
  state: required,
  body: text,
  stateReason: text,
  createdAt: date,
  closedAt: date,
  labels: listOf(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  author: person.nullish(),
  assignees: listOf(person),
  milestone: z.object({ title: text }).nullish(),
  comments: listOf(z.object({ author: person.nullish(), body: text, createdAt: text })),
  issueType: z.object({ name: text }).nullish().catch(undefined),
  parent: linkedList.catch([]),
  blockedBy: linkedList.catch([]),
  closedByPullRequestsReferences: linkedList.catch([]),
});

function taskOf(row: unknown): Task {
  const issue = issueSchema.parse(row);
  const urls = (items: { url?: string }[]): string[] => items.flatMap(({ url }) => url ?? []);
  return {
    key: issue.url,
    title: issue.title,
    kind: issue.issueType?.name,
    status: issue.state,
    closeReason: issue.stateReason,
    created: issue.createdAt,
    closed: issue.closedAt,
    labels: issue.labels,
    paths: [],
    links: [
      ...urls(issue.parent).map((key) => ({ field: 'parent' as const, key })),
      ...urls(issue.blockedBy).map((key) => ({ field: 'blocked_by' as const, key })),
    ],
    facts: {
      Author: issue.author?.login,
      Assignees: issue.assignees.map(({ login }) => login).join(', '),
      Milestone: issue.milestone?.title,
      'Closed by': urls(issue.closedByPullRequestsReferences).join(', '),
    },
    sections: [
      ['Description', issue.body],
      ['Comments', issue.comments.map((one) => commentText(one.author?.login, one.createdAt, one.body)).join('\n\n')],
    ],
  };
}

export function readGithub(json: string): Source {
  let rows: unknown[];
  try {
    rows = [JSON.parse(json)].flat();
  } catch (error) {
    throw new BoardError(`it is not the JSON of "gh issue list --json": ${messageOf(error)}`);
  }
  return readRows(
    rows.map((row, index): [string, unknown] => [`row ${index + 1}`, row]),
    taskOf,
  );
}
