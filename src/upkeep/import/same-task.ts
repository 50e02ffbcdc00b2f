import { sha256 } from '../../common/digest.ts';
import { LIMITS } from '../../common/limits.ts';
import { clip, oneLine, slugify } from '../../common/text.ts';
import type { Task } from './task.ts';

/** What an entry records about the task that it was imported from. */
export interface Origin {
  key: string;
  title: string;
  /** The entry's file, whose name keeps the imported title when the entry is retitled. */
  file: string;
  created?: string;
  digest?: string;
}

/** Only Backlog.md gives one id to several tasks: on two branches, and again after archiving. */
export function mayShareId(key: string): boolean {
  return /^backlog:/i.test(key);
}

/** A hash of the description, which tells tasks with the same id apart even after a rename. */
export function digestDescription({ key, sections }: Task): string | undefined {
  const description = oneLine(sections.find(([title]) => title === 'Description')?.[1] ?? '');
  return mayShareId(key) && description ? sha256(description, 8) : undefined;
}

function hasTime(created?: string): boolean {
  return Boolean(created?.includes('T'));
}

/**
 * Whether the creation dates show two different tasks. An entry's bare date may be only the day of its import, while a
 * time always comes from its task.
 */
function areCreatedApart(task: Task, created?: string): boolean {
  if (task.created === created) return false;
  if (mayShareId(task.key)) return Boolean(task.created) || hasTime(created);
  return hasTime(task.created) && hasTime(created);
}

/** Whether two rows of one source, with one id, are one task. */
export function isCopy(a: Task, b: Task): boolean {
  const isTitledAlike = oneLine(a.title) === oneLine(b.title);
  if (!mayShareId(a.key)) return isTitledAlike || !areCreatedApart(a, b.created);
  return isTitledAlike && a.created === b.created && digestDescription(a) === digestDescription(b);
}

/** How well an entry fits a task of its id, or 0 when it was made from another task. */
function rateFit(task: Task, origin: Origin): number {
  const title = clip(oneLine(task.title), LIMITS.title);
  const hasTitle = title === oneLine(origin.title);
  const hadTitle = origin.file.replace(/^.*\/[^-]*-/, '') === `${slugify(title)}.md`;
  const hasText = Boolean(origin.digest) && origin.digest === digestDescription(task);
  const hasSpelling = task.key === origin.key;
  const fitsDate = !areCreatedApart(task, origin.created);
  // Many tasks are created on the same day, so a date without a time needs one more thing to match.
  const hasMoreThanDay = hasTime(origin.created) || hasSpelling || hasText || !mayShareId(task.key);
  const isRenamed = fitsDate && hasMoreThanDay;
  if (!hasTitle && !hadTitle && !isRenamed) return 0;
  // Each sign outweighs all that follow it.
  const signs = [fitsDate, hadTitle, hasTitle, hasText, task.created === origin.created, hasSpelling];
  return signs.reduce((rating, sign) => rating * 2 + Number(sign), 0);
}

/** Pairs the tasks of one id with its entries, best fit first. An entry stands for one task only. */
export function pairTasks<Entry extends Origin>(tasks: readonly Task[], entries: readonly Entry[]): Map<Task, Entry> {
  const fits = tasks
    .flatMap((task) => entries.map((entry) => ({ task, entry, rating: rateFit(task, entry) })))
    .filter(({ rating }) => rating > 0)
    .sort((a, b) => b.rating - a.rating);
  const pairs = new Map<Task, Entry>();
  const taken = new Set<Entry>();
  for (const { task, entry } of fits) {
    if (pairs.has(task) || taken.has(entry)) continue;
    pairs.set(task, entry);
    taken.add(entry);
  }
  return pairs;
}
