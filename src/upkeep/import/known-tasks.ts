import { addTo } from '../../common/collections.ts';
import { oneLine } from '../../common/text.ts';
import type { Entry } from '../../records/record.ts';
import { mayShareId, type Origin, pairTasks } from './same-task.ts';
import type { Task } from './task.ts';

/** A task that has become an entry. */
export interface Known extends Origin {
  id: string;
  externalRef?: string;
  /** The sibling worktree that holds the entry, when this one does not. */
  worktree?: string;
}

/** Backlog.md takes `BACK-07` and `back-7` for one task. */
export function foldId(id: string): string {
  return id.toLowerCase().replace(/(?<=[-.])0+(?=\d+(?:\.|$))/g, '');
}

/** To Backlog.md, an id that is only a number has the prefix `task-`. */
export function foldKey(key: string): string {
  return mayShareId(key) ? foldId(key.replace(/^backlog:(?=\d)/i, '$&task-')) : oneLine(key).toLowerCase();
}

export function toKnown(entry: Entry, worktree?: string): Known[] {
  const { id, title, file, imported_from: key, discovered, discovered_at: created = discovered, extra } = entry;
  const [externalRef, digest] = [extra?.external_ref, extra?.imported_digest].map((value) =>
    typeof value === 'string' ? value : undefined,
  );
  return key ? [{ id, key, title, file, created, digest, externalRef, worktree }] : [];
}

/** How another tracker may refer to a task: by its key, and to a GitHub issue also as `gh-9`. */
function listNames(key: string): string[] {
  const number = /\/issues\/(\d+)$/.exec(key)?.[1];
  return number ? [foldKey(key), `gh-${number}`] : [foldKey(key)];
}

/** Finds the entry that a task, or the same task in another tracker, has become. */
export class KnownTasks {
  readonly #byName = new Map<string, Known[]>();
  readonly #byExternalRef = new Map<string, Known[]>();

  add(known: Known): void {
    // Several worktrees may hold one entry.
    if (this.#byName.get(foldKey(known.key))?.some(({ id }) => id === known.id)) return;
    for (const name of listNames(known.key)) addTo(this.#byName, name, known);
    if (known.externalRef) addTo(this.#byExternalRef, foldKey(known.externalRef), known);
  }

  /** The entries of `holders`, which are all the tasks that have the folded `key`. */
  pair(key: string, holders: readonly Task[]): Map<Task, Known> {
    return pairTasks(holders, this.#byName.get(key) ?? []);
  }

  /**
   * The entry that another tracker's copy of this task became. None if several fit, as `gh-9` may with two
   * repositories.
   */
  findTwin(task: Task): Known | undefined {
    const twins = task.externalRef
      ? (this.#byName.get(foldKey(task.externalRef)) ?? [])
      : listNames(task.key).flatMap((name) => this.#byExternalRef.get(name) ?? []);
    return twins.length === 1 ? twins[0] : undefined;
  }

  /** The id of the entry in this worktree that a link to `key` points to. If several tasks had that key, the latest. */
  findId(key: string): string | undefined {
    const holder = this.#byName.get(foldKey(key))?.findLast(({ worktree }) => !worktree);
    return holder?.id;
  }
}
