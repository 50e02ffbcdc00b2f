import * as z from 'zod';
import { BoardError, getMessage } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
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
import { readTaskState } from './vocabulary.ts';

/** gh exports no more than this many of an issue's comments. */
const MOST_COMMENTS = 100;

const person = z.object({ login: word });
const linked = z.object({ url: required }).transform(({ url }) => url);
/** The shapes of the newer fields differ between versions of gh. */
const urls = z
  .union([z.object({ nodes: z.array(linked) }).transform(({ nodes }) => nodes), looseList(linked)])
  .catch([]);
const issueSchema = z.object({
  url: required,
  title: required,
  state: required.transform((state) => state.toUpperCase()).pipe(z.enum(['OPEN', 'CLOSED'], 'must be OPEN or CLOSED')),
  body: looseText,
  stateReason: word,
  createdAt: looseDate,
  updatedAt: looseDate,
  closedAt: looseDate,
  labels: looseList(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  author: person.nullish(),
  assignees: looseList(person),
  milestone: z.object({ title: word }).nullish(),
  comments: looseList(z.object({ author: person.nullish(), body: looseText, createdAt: word })),
  issueType: z.object({ name: word }).nullish().catch(undefined),
  parent: urls,
  blockedBy: urls,
  closedByPullRequestsReferences: urls,
});
/** What `gh issue list --json` must be asked for. */
export const GITHUB_FIELDS: string[] = Object.keys(issueSchema.shape);
type Issue = z.infer<typeof issueSchema>;

function readStanding({ state, stateReason, labels, closedByPullRequestsReferences: fixes }: Issue): TaskState {
  if (state === 'OPEN') return { status: 'open' };
  const standing = readTaskState('resolved', [stateReason, ...labels]);
  const isFixed = stateReason?.toUpperCase() === 'COMPLETED' || fixes.length > 0;
  return standing.resolution || isFixed ? standing : { ...standing, resolution: 'unknown' };
}

function toTask(row: unknown): Task {
  // The REST API names dates and reasons differently, so they would be lost without a warning.
  if (row instanceof Object && 'html_url' in row)
    skip('it comes from the REST API: export with "gh issue list --json"');
  const issue = issueSchema.parse(row);
  const comments = issue.comments.map(({ author, createdAt, body }) => ({
    author: author?.login,
    time: createdAt,
    body,
  }));
  return {
    key: issue.url,
    title: issue.title,
    kind: issue.issueType?.name,
    standing: readStanding(issue),
    ...readDates(issue.createdAt, [issue.closedAt, issue.updatedAt]),
    labels: issue.labels,
    paths: [],
    links: [
      ...issue.parent.map((key): Link => ({ field: 'parent', key })),
      ...issue.blockedBy.map((key): Link => ({ field: 'blocked_by', key })),
    ],
    facts: {
      Status: [issue.state, issue.stateReason].filter(Boolean).join(', '),
      Author: issue.author?.login,
      Assignees: issue.assignees.map(({ login }) => login).join(', '),
      Milestone: issue.milestone?.title,
      Updated: convertToUtc(issue.updatedAt),
      'Closed by': issue.closedByPullRequestsReferences.join(', '),
      Comments: comments.length === MOST_COMMENTS ? `the first ${MOST_COMMENTS}; GitHub may have more` : undefined,
    },
    sections: [
      ['Description', issue.body],
      ['Comments', formatComments(comments)],
    ],
  };
}

export function readGithub(json: string): TrackerExport {
  let rows: unknown[];
  try {
    rows = [JSON.parse(json)].flat();
  } catch (error) {
    throw new BoardError(`it is not the JSON of "gh issue list --json": ${oneLine(getMessage(error))}`);
  }
  return readRows(
    rows.map((row, index) => [`row ${index + 1}`, row] as const),
    toTask,
  );
}
