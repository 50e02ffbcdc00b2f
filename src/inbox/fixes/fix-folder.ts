import { join } from 'node:path';
import { recentlyUsed } from '../../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import { compareText } from '../../common/text.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { namesIn, tryStat } from '../../store/files/files.ts';
import { isUnchanged, type Stamp, takeStamp, UNKNOWN_STAMP } from '../../store/files/stamp.ts';
import { readState } from '../../store/files/state-files.ts';
import { FIX, type Fix } from './fix.ts';

/* Each fix is one file in the clone's state folder. Its name holds its revision, so no file is ever read twice. */

export const FIX_FOLDER = 'fixes';
const FILE_NAME = /^fix-[0-9a-f]{10}\.\d+\.json$/;
const ID_LENGTH = 'fix-0123456789'.length;

export const nameFixFile = ({ id, revision }: Fix): string => `${id}.${revision}.json`;

export function oldestFirst(a: Fix, b: Fix): number {
  return compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id) || a.revision - b.revision;
}

/** Something that is derived from all fixes. It is told of each change, so that one costs the same in any inbox. */
export interface FixIndex {
  add: (fix: Fix) => void;
  remove: (fix: Fix) => void;
}

/** What this process knows of one clone's fixes. */
class FixFolder {
  readonly #path: string;
  readonly #byName = new Map<string, Fix>();
  readonly #byId = new Map<string, Fix>();
  readonly #indexes = new Map<() => FixIndex, FixIndex>();
  #stamp: Stamp = UNKNOWN_STAMP;
  #names: string[] = [];
  /** The listing that the maps and indexes reflect. */
  #namesRead = this.#names;

  constructor(path: string) {
    this.#path = path;
  }

  /** The index that `create` makes, up to date. */
  index<Index extends FixIndex>(create: () => Index): Index {
    this.#update();
    const known = this.#indexes.get(create);
    if (known) return known as Index;
    const index = create();
    for (const fix of [...this.#byId.values()].sort(oldestFirst)) index.add(fix);
    this.#indexes.set(create, index);
    return index;
  }

  /** Reads no other file. */
  readSome(ids: readonly string[]): Fix[] {
    const wanted = new Set(ids);
    const names = ids.length > 0 ? this.#list().filter((name) => wanted.has(name.slice(0, ID_LENGTH))) : [];
    return names.flatMap((name) => this.#read(name) ?? []);
  }

  /** Does the work of the next use ahead of time. */
  prepare(): void {
    if (this.#indexes.size > 0) this.#update();
    else this.#list();
  }

  #read(name: string): Fix | undefined {
    return FILE_NAME.test(name) ? readState(join(this.#path, name), FIX) : undefined;
  }

  #list(): string[] {
    const stats = tryStat(this.#path);
    if (stats && isUnchanged(this.#stamp, stats)) return this.#names;
    const stamp = stats ? takeStamp(stats) : UNKNOWN_STAMP;
    this.#names = stats ? namesIn(this.#path) : [];
    this.#stamp = stamp;
    return this.#names;
  }

  #update(): void {
    const names = this.#list();
    if (names === this.#namesRead) return;
    const added = names.filter((name) => !this.#byName.has(name));
    if (names.length - added.length < this.#byName.size) this.#keepOnly(new Set(names));
    for (const name of added) {
      const fix = this.#read(name);
      if (fix) this.#byName.set(name, fix);
    }
    for (const fix of added.flatMap((name) => this.#byName.get(name) ?? []).sort(oldestFirst)) this.#add(fix);
    this.#namesRead = names;
  }

  #keepOnly(names: ReadonlySet<string>): void {
    for (const [name, fix] of this.#byName) {
      if (names.has(name)) continue;
      this.#byName.delete(name);
      if (this.#byId.get(fix.id) === fix) this.#remove(fix);
    }
  }

  /** While a save is under way, a fix has two files. */
  #add(fix: Fix): void {
    const known = this.#byId.get(fix.id);
    if (known && known.revision > fix.revision) return;
    if (known) this.#remove(known);
    this.#byId.set(fix.id, fix);
    for (const index of this.#indexes.values()) index.add(fix);
  }

  #remove(fix: Fix): void {
    this.#byId.delete(fix.id);
    for (const index of this.#indexes.values()) index.remove(fix);
  }
}

const folders = recentlyUsed<FixFolder>(MOST_BOARDS_IN_MEMORY);

export function openFixFolder(checkout: Checkout): FixFolder {
  const path = statePath(checkout, FIX_FOLDER);
  return folders(path, () => new FixFolder(path));
}
