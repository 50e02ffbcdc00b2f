import { addTo } from '../../records/collections.ts';
import type { Entry } from '../../records/record.ts';
import { oneLine } from '../../records/text.ts';
import type { Task } from './task.ts';

/** A task that has become an entry. */
export interface Known {
  id: string;
  key: string;
  title: string;
  created?: string;
  externalRef?: string;
  /** The sibling worktree that holds the entry, when this one does not. */
  worktree?: string;
}

/** Backlog.md takes `BACK-07` and `back-7` for one task. */
export function foldId(id: string): string {
  return id.toLowerCase().replace(/(?<=[-.])0+(?=\d+(?:\.|$))/g, '');
}

export function foldKey(key: string): string {
  return /^backlog:/i.test(key) ? foldId(key) : oneLine(key).toLowerCase();
}

/** Backlog.md hands an id out again, but a task is not both renamed and created anew. */
export function isSameTask(a: Pick<Task, 'title' | 'created'>, b: Pick<Task, 'title' | 'created'>): boolean {
  const areTimed = a.created?.includes('T') && b.created?.includes('T');
  return !areTimed || a.created === b.created || oneLine(a.title) === oneLine(b.title);
}

export function knownOf(entry: Entry, worktree?: string): Known[] {
  const { id, title, imported_from: key, discovered_at: created, extra } = entry;
  const externalRef = typeof extra?.external_ref === 'string' ? extra.external_ref : undefined;
  return key ? [{ id, key, title, created, externalRef, worktree }] : [];
}

/** How another tracker may refer to a task: by its key, and to a GitHub issue also as `gh-9`. */
function namesOf(key: string): string[] {
  const number = /\/issues\/(\d+)$/.exec(key)?.[1];
  return number ? [foldKey(key), `gh-${number}`] : [foldKey(key)];
}

/** Finds the entry that a task, or the same task in another tracker, has become. */
export class KnownTasks {
  readonly #byName = new Map<string, Known[]>();
  readonly #byExternalRef = new Map<string, Known[]>();

  add(known: Known): void {
    for (const name of namesOf(known.key)) addTo(this.#byName, name, known);
    if (known.externalRef) addTo(this.#byExternalRef, foldKey(known.externalRef), known);
  }

  find(task: Task): Known | undefined {
    return this.#byName.get(foldKey(task.key))?.find((known) => isSameTask(known, task));
  }

  /** A reference that fits several entries, as `gh-9` may with two repositories, names none. */
  twinOf(task: Task): Known | undefined {
    const twins = task.externalRef
      ? (this.#byName.get(foldKey(task.externalRef)) ?? [])
      : namesOf(task.key).flatMap((name) => this.#byExternalRef.get(name) ?? []);
    return twins.length === 1 ? twins[0] : undefined;
  }

  /** The entry on this board that a link to `key` means: of an id's holders, the latest. */
  idOf(key: string): string | undefined {
    const holder = this.#byName.get(foldKey(key))?.findLast(({ worktree }) => !worktree);
    return holder?.id;
  }
}
