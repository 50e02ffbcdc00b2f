import { unique } from '../../records/collections.ts';
import { contained, section, textBullets } from '../../records/compose.ts';
import { parseDate } from '../../records/dates.ts';
import { type EntryType, isWork } from '../../records/kinds.ts';
import { leavesRepository, normalizePath } from '../../records/paths.ts';
import { normalizeLabel, oneLine } from '../../records/text.ts';
import { type NewEntry, pathFields } from '../add-entry.ts';
import type { Link, Task } from './task.ts';

const NOT_PLANNED =
  /^(?:not-planned|won-?t-?(?:do|fix)|will-not|cancell?ed|rejected|declined|obsolete|abandoned|invalid$)/;
const DUPLICATE = /^(?:duplicate|dupe?)(?:$|-of-)/;
const PRIORITIES = [/^(?:p?0|critical|urgent)$/, /^(?:p?1|high)$/, /^(?:p?2|medium)$/, /^(?:p?[34]|low)$/];
const PATH_IN_TEXT = /(?<=^|[\s`(])(?:[\w@-][\w.@-]{0,80}\/){1,12}[\w.-]{1,80}\.[a-z]\w{0,7}\b/g;
const MOST_MENTIONED = 20;

function typeOf({ kind, labels, title }: Task): EntryType {
  const words = [kind ?? '', ...labels].map(normalizeLabel);
  if (words.some((word) => /(?:^|-)(?:bug|defect|regression)s?$/.test(word))) return 'bug';
  if (words.some((word) => /(?:^|-)question$/.test(word))) return 'question';
  if (words.some((word) => /(?:^|-)(?:feature|enhancement)$/.test(word))) return 'feature';
  return /\b(?:fix|bug|crash|fail|broken|error)/i.test(title) ? 'bug' : 'feature';
}

function standingOf(task: Task): { status: string; resolution?: string } {
  const status = normalizeLabel(task.status);
  const isClosed = [/^(?:done|closed|completed?|resolved|fixed)$/, NOT_PLANNED, DUPLICATE].some((form) =>
    form.test(status),
  );
  if (!isClosed) return { status: status === 'in-progress' ? 'in_progress' : status === 'blocked' ? status : 'open' };
  const reasons = [status, task.closeReason ?? '', ...task.labels].map(normalizeLabel);
  if (reasons.some((reason) => DUPLICATE.test(reason))) return { status: 'resolved', resolution: 'duplicate' };
  return {
    status: 'resolved',
    resolution: reasons.some((reason) => NOT_PLANNED.test(reason)) ? 'not_planned' : undefined,
  };
}

function priorityOf({ priority, labels }: Task): string | undefined {
  const words = [priority ?? '', ...labels.filter((label) => /\D/.test(label))].map((word) =>
    normalizeLabel(word).replace(/^prio(?:rity)?-|-priority$/, ''),
  );
  const level = words.map((word) => PRIORITIES.findIndex((form) => form.test(word))).find((index) => index >= 0);
  return level === undefined ? undefined : `P${level}`;
}

/** `idOf` gives the entry that a source key became. Links without one are kept as text. */
export function entryOf(task: Task, idOf: (key: string) => string | undefined): NewEntry {
  const type = typeOf(task);
  const standing = standingOf(task);
  const linked = (field: Link['field']): string[] =>
    unique(task.links.flatMap((link) => (link.field === field && idOf(link.key)) || []));
  const mentioned = unique(task.sections.flatMap(([, text]) => text?.match(PATH_IN_TEXT) ?? []));
  const paths = (task.paths.length > 0 ? task.paths : mentioned.slice(0, MOST_MENTIONED)).map(normalizePath);
  const facts = [
    ...Object.entries({ Status: task.status, Type: task.kind, ...task.facts }),
    ...task.links.map(({ field, key }) => [field.replace('_', ' '), key]),
  ].flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return {
    type,
    title: oneLine(task.title),
    fields: {
      ...standing,
      discovered: parseDate(task.created ?? ''),
      resolved: standing.status === 'resolved' ? parseDate(task.closed ?? task.created ?? '') : undefined,
      priority: isWork(type) ? priorityOf(task) : undefined,
      ...pathFields(paths.filter((path) => !leavesRepository(path))),
      tags: unique(task.labels.map(oneLine)),
      parent: linked('parent')[0],
      blocked_by: linked('blocked_by'),
      related: linked('related'),
      imported_from: task.key,
    },
    blocks: [
      ...task.sections.map(([title, text]) => section(title, text && contained(text))),
      section('In the tracker', textBullets(facts)),
    ],
  };
}
