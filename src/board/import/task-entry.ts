import { unique } from '../../records/collections.ts';
import { contained, section, textBullets } from '../../records/compose.ts';
import { isWork } from '../../records/kinds.ts';
import { LIMITS } from '../../records/limits.ts';
import { leavesRepository, normalizePath } from '../../records/paths.ts';
import { clip, oneLine } from '../../records/text.ts';
import { type NewEntry, pathFields } from '../add-entry.ts';
import type { CitingCommit } from './citing-commits.ts';
import { digestDescription } from './same-task.ts';
import type { Task } from './task.ts';
import { entryTypeOf, priorityOf } from './vocabulary.ts';

const PATH_IN_TEXT = /(?<=^|[\s`("'])(?:[\w.@-]{1,80}\/){1,12}[\w.-]{1,80}\.[a-z]\w{0,7}\b/g;
const WEB_ADDRESS = /^[\w.-]+\.(?:com|org|net|io|dev)\//;
const MOST_INFERRED_PATHS = 20;

function usablePaths(paths: readonly string[]): string[] {
  return unique(paths.map(normalizePath)).filter((path) => !leavesRepository(path) && path.length <= LIMITS.path);
}

/** The paths that a task lists, or else those that its commits changed and its text names. */
function pathsOf(task: Task, commits: readonly CitingCommit[]): string[] {
  const listed = usablePaths(task.paths);
  if (listed.length > 0) return listed;
  const named = [task.title, ...task.sections.map(([, text]) => text)]
    .flatMap((text) => text?.match(PATH_IN_TEXT) ?? [])
    .filter((path) => !WEB_ADDRESS.test(path));
  return usablePaths([...commits.flatMap(({ files }) => files), ...named]).slice(0, MOST_INFERRED_PATHS);
}

function factsOf(task: Task): string[] {
  const facts = {
    Title: task.title.length > LIMITS.title ? task.title : undefined,
    Type: task.kind,
    Priority: task.priority,
    ...task.facts,
    'Dates not understood': task.unusableDates.join(', '),
    'Paths elsewhere': task.paths.filter((path) => leavesRepository(normalizePath(path))).join(', '),
  };
  return [
    ...Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${value}` : [])),
    ...task.links.map(({ field, key, relation }) => `Link: ${relation ?? field.replace('_', ' ')} ${key}`),
  ];
}

/** The entry that a task becomes, but for its links. */
export function entryOf(task: Task, commits: readonly CitingCommit[]): NewEntry {
  const type = entryTypeOf(task);
  const { standing, created, closed = created } = task;
  return {
    type,
    title: clip(oneLine(task.title), LIMITS.title),
    fields: {
      ...standing,
      discovered: (created ?? closed)?.slice(0, 10),
      discovered_at: created?.includes('T') ? created : undefined,
      resolved: standing.status === 'resolved' ? closed?.slice(0, 10) : undefined,
      priority: isWork(type) ? priorityOf(task) : undefined,
      ...pathFields(pathsOf(task, commits)),
      commits: commits.slice(-LIMITS.list).map(({ hash }) => hash),
      tags: unique(task.labels.map(oneLine).filter(Boolean)),
      imported_from: task.key,
      imported_digest: digestDescription(task),
      external_ref: task.externalRef,
    },
    blocks: [
      ...task.sections.map(([title, text]) => section(title, text && contained(text))),
      section('In the tracker', textBullets(factsOf(task))),
    ],
  };
}
