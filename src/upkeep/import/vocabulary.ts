import { normalizeLabel } from '../../common/text.ts';
import type { EntryType } from '../../records/kinds.ts';
import type { Task, TaskState } from './task.ts';

const DONE = /^(?:done|closed|completed?|resolved|fixed|finished|shipped|released|deployed|merged)$/;
const STATUS_WORDS: [RegExp, TaskState['status']][] = [
  [DONE, 'resolved'],
  [/^(?:in-?progress|doing|wip|started|hooked|(?:in-|code-)?review|testing|qa)$/, 'in_progress'],
  [/^(?:blocked|on-hold|waiting)$/, 'blocked'],
  [/^(?:open|to-?do|new|backlog|ready|next|planned|draft|deferred|later|icebox|someday)$/, 'open'],
];
/** A phrase may begin a sentence. A single word must stand alone: "Rejected promises are caught" reports a fix. */
const NOT_PLANNED = [
  /^(?:not-planned|(?:won-?t|will-not)-?(?:do|fix|implement)|not-a-bug|no-longer-(?:needed|relevant)|out-of-scope)(?:$|-)/,
  /^(?:(?:can-?not|can-?t|could-not)-reproduce|not-reproducible|work(?:s|ing)-as-(?:intended|designed))(?:$|-)/,
  /^(?:cancell?ed|rejected|declined|dropped|obsolete|abandoned|invalid|stale|not-needed|false-positive)$/,
];
const DUPLICATE = /^(?:duplicate|dupe?|superseded)(?:$|-(?:of|by)-)/;
const TYPE_WORDS: [RegExp, EntryType][] = [
  [/^(?!not-)(?:.*-)?(?:bug|defect|regression)(?:s|-report)?$/, 'bug'],
  [/(?:^|-)question$/, 'question'],
  [/(?:^|-)(?:feature|enhancement|epic|story)(?:-request)?$/, 'feature'],
];
const PRIORITY_WORDS = [
  /^(?:p?0|critical|urgent|highest)$/,
  /^(?:p?1|high)$/,
  /^(?:p?2|medium)$/,
  /^(?:p?[34]|low|lowest)$/,
];

export function readResolution(phrase: string): TaskState['resolution'] {
  const words = normalizeLabel(phrase).replace(/^(?:closed-as|closed|status|resolution)-/, '');
  if (DUPLICATE.test(words)) return 'duplicate';
  return NOT_PLANNED.some((form) => form.test(words)) ? 'not_planned' : undefined;
}

/** What a status means, or undefined for a custom status. */
export function readTaskStatus(status = ''): TaskState['status'] | undefined {
  if (readResolution(status)) return 'resolved';
  return STATUS_WORDS.find(([form]) => form.test(normalizeLabel(status)))?.[1];
}

export const meansDone = (status: string): boolean => DONE.test(normalizeLabel(status));

/** `reasons` are whatever may say why a task was closed: its status, a reason's name, its labels. */
export function readTaskState(status: TaskState['status'], reasons: readonly (string | undefined)[]): TaskState {
  if (status !== 'resolved') return { status };
  const phrases = reasons.flatMap((reason = '') => [reason, reason.split(/[:;,.(\n]| [-–—] /, 1).join('')]);
  return { status, resolution: phrases.map(readResolution).find(Boolean) };
}

export function inferEntryType({ kind = '', labels, title }: Task): EntryType {
  const words = [kind, ...labels].map(normalizeLabel);
  const stated = TYPE_WORDS.find(([form]) => words.some((word) => form.test(word)));
  if (stated) return stated[1];
  if (/^(?:add|implement|support|document)\b/i.test(title)) return 'feature';
  return /\b(?:(?:hot)?fix(?:e[sd])?|bug|crash(?:e[sd])?|fail(?:s|ed|ing)?|broken|error|regression)\b/i.test(title)
    ? 'bug'
    : 'feature';
}

export function readPriority({ priority = '', labels }: Task): string | undefined {
  // A label that is only a number is a version or a sprint.
  const words = [priority, ...labels.filter((label) => /\p{L}/u.test(label))].map((word) =>
    normalizeLabel(word).replace(/^(?:priority|prio|p)-|-priority$/, ''),
  );
  const level = words.map((word) => PRIORITY_WORDS.findIndex((form) => form.test(word))).find((index) => index >= 0);
  return level === undefined ? undefined : `P${level}`;
}
