import { unique } from '../../common/collections.ts';
import { LIMITS } from '../../common/limits.ts';
import { leavesRepository, normalizePath } from '../../common/paths.ts';
import { findFileNames } from '../../common/paths-in-text.ts';
import { clip, oneLine } from '../../common/text.ts';
import { type NewEntry, pathFields } from '../../entries/add-entry.ts';
import { isWork } from '../../records/kinds.ts';
import { contained, section, textBullets } from '../../records/markdown/compose.ts';
import type { CitingCommit } from './citing-commits.ts';
import { digestDescription } from './same-task.ts';
import type { Task } from './task.ts';
import { inferEntryType, readPriority } from './vocabulary.ts';

const MOST_INFERRED_PATHS = 20;

function keepUsablePaths(paths: readonly string[]): string[] {
  return unique(paths.map(normalizePath)).filter((path) => !leavesRepository(path) && path.length <= LIMITS.path);
}

/** The paths that a task lists, or else those that its commits changed and its text names. */
function choosePaths(task: Task, commits: readonly CitingCommit[]): string[] {
  const listed = keepUsablePaths(task.paths);
  if (listed.length > 0) return listed;
  const named = [task.title, ...task.sections.map(([, text]) => text)]
    .flatMap((text) => findFileNames(text ?? ''))
    .filter((path) => path.includes('/'));
  return keepUsablePaths([...commits.flatMap(({ files }) => files), ...named]).slice(0, MOST_INFERRED_PATHS);
}

function listFacts(task: Task): string[] {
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

/** The entry for a task, without its link fields, which `Linker` adds. */
export function toEntry(task: Task, commits: readonly CitingCommit[]): NewEntry {
  const type = inferEntryType(task);
  const { standing, created, closed = created } = task;
  return {
    type,
    title: clip(oneLine(task.title), LIMITS.title),
    fields: {
      ...standing,
      discovered: (created ?? closed)?.slice(0, 10),
      discovered_at: created?.includes('T') ? created : undefined,
      resolved: standing.status === 'resolved' ? closed?.slice(0, 10) : undefined,
      priority: isWork(type) ? readPriority(task) : undefined,
      ...pathFields(choosePaths(task, commits)),
      commits: commits.slice(-LIMITS.list).map(({ hash }) => hash),
      tags: unique(task.labels.map(oneLine).filter(Boolean)),
      imported_from: task.key,
      imported_digest: digestDescription(task),
      external_ref: task.externalRef,
    },
    blocks: [
      ...task.sections.map(([title, text]) => section(title, text && contained(text))),
      section('In the tracker', textBullets(listFacts(task))),
    ],
  };
}
