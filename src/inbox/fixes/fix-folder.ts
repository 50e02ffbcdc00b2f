import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { recentlyUsed } from '../../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import { compareText } from '../../common/text.ts';
import { readCache, removeCache, saveCacheLater } from '../../store/cache.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import { namesIn, tryStat, unlessUnreadable } from '../../store/files/files.ts';
import { isUnchanged, type Stamp, TICK_MS, takeStamp, UNKNOWN_STAMP } from '../../store/files/stamp.ts';
import { readState } from '../../store/files/state-files.ts';
import { type Packed, pack, unpack } from '../../store/packing.ts';
import { isServing } from '../../store/serving.ts';
import { FIX, type Fix } from './fix.ts';

/* Each fix is one file in the clone's state folder. Its name holds its revision, so no file is ever read twice. */

export const FIX_FOLDER = 'fixes';
/** These lie among the fixes, since they too hold the user's words and must go when the folder does. */
export const FIX_CACHES = ['keys.cache', 'words.cache'] as const;
const FILE_NAME = /^fix-[0-9a-f]{10}\.\d+\.json$/;
const ID_LENGTH = 'fix-0123456789'.length;
/** A new process reads this many fixes about as fast as a cache. */
const MOST_UNCACHED = 200;

export const nameFixFile = ({ id, revision }: Fix): string => `${id}.${revision}.json`;
const nameCache = (file: string): string => `../${FIX_FOLDER}/${file}`;
const readId = (name: string): string => name.slice(0, ID_LENGTH);
const readRevision = (name: string): number => Number.parseInt(name.slice(ID_LENGTH + 1), 10);

function oldestFirst(a: Fix, b: Fix): number {
  return compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id);
}

/** Something that is derived from all fixes, by file name. It follows each change, so none costs a pass over all. */
export interface FixIndex {
  keys: () => Iterable<string>;
  has: (name: string) => boolean;
  add: (name: string, fix: Fix) => void;
  remove: (name: string) => void;
  /** Plain data, which `create` takes. */
  pack: () => unknown;
}

export interface FixIndexKind<Index extends FixIndex> {
  cache: (typeof FIX_CACHES)[number];
  /** An empty index, or the one that was packed. */
  create: (packed?: never) => Index;
}

/** What this process knows of one clone's fixes. */
class FixFolder {
  readonly #checkout: Checkout;
  readonly #path: string;
  readonly #fixes = new Map<string, Fix>();
  readonly #indexes = new Map<string, FixIndex>();
  #stamp: Stamp = UNKNOWN_STAMP;
  #listed: string[] = [];
  #watcher: FSWatcher | undefined;
  /** The file of each fix, by id. It is the same object for as long as no fix changes. */
  #files: ReadonlyMap<string, string> = new Map();

  constructor(checkout: Checkout, path: string) {
    this.#checkout = checkout;
    this.#path = path;
  }

  /** Looks for changes, and tells the indexes of them. */
  listFiles(): ReadonlyMap<string, string> {
    const stats = tryStat(this.#path);
    if (stats && isUnchanged(this.#stamp, stats)) return this.#files;
    const stamp = stats ? takeStamp(stats) : UNKNOWN_STAMP;
    const listed = stats ? namesIn(this.#path) : [];
    if (listed.length !== this.#listed.length || listed.some((name, at) => name !== this.#listed[at]))
      this.#follow(listed);
    this.#stamp = stamp;
    if (isServing() && listed.length > MOST_UNCACHED) this.#watcher ??= unlessUnreadable(() => this.#listAhead());
    return this.#files;
  }

  /** Those of these files that can be read, oldest first. */
  read(names: Iterable<string>): Fix[] {
    const fixes: Fix[] = [];
    for (const name of names) {
      const fix = this.#fixes.get(name) ?? readState<Fix>(join(this.#path, name), FIX);
      if (!fix) continue;
      this.#fixes.set(name, fix);
      fixes.push(fix);
    }
    return fixes.sort(oldestFirst);
  }

  /** The index of this kind, up to date. */
  index<Index extends FixIndex>(kind: FixIndexKind<Index>): Index {
    this.listFiles();
    const index = (this.#indexes.get(kind.cache) as Index | undefined) ?? this.#restore(kind) ?? this.#build(kind);
    this.#indexes.set(kind.cache, index);
    return index;
  }

  /** Lists a large folder soon after each change, so that the next hook need not. Nothing relies on that. */
  #listAhead(): FSWatcher {
    const timer = setTimeout(() => unlessUnreadable(() => this.listFiles()), TICK_MS + 1).unref();
    return watch(this.#path, { persistent: false }, () => timer.refresh()).on('error', () => undefined);
  }

  #follow(listed: string[]): void {
    const files = new Map<string, string>();
    for (const name of listed) {
      if (!FILE_NAME.test(name)) continue;
      // While a save is under way, a fix has two files.
      const other = files.get(readId(name));
      if (!other || readRevision(other) < readRevision(name)) files.set(readId(name), name);
    }
    const [gone, added] = [listOnlyIn(this.#files, files), listOnlyIn(files, this.#files)];
    for (const name of gone) this.#fixes.delete(name);
    for (const index of this.#indexes.values()) this.#update(index, gone, added);
    this.#files = files;
    this.#listed = listed;
  }

  #update(index: FixIndex, gone: readonly string[], added: Iterable<string>): void {
    for (const name of gone) index.remove(name);
    for (const fix of this.read(added)) index.add(nameFixFile(fix), fix);
  }

  #restore<Index extends FixIndex>({ cache, create }: FixIndexKind<Index>): Index | undefined {
    const index = readCache(this.#checkout, nameCache(cache), (...parts) => create(unpack<never>(...parts)));
    if (!index) return undefined;
    const gone = [...index.keys()].filter((name) => this.#files.get(readId(name)) !== name);
    const added = [...this.#files.values()].filter((name) => !index.has(name));
    if (gone.length + added.length > MOST_UNCACHED) {
      removeCache(this.#checkout, nameCache(cache));
      return undefined;
    }
    this.#update(index, gone, added);
    return index;
  }

  /** Only a new index is saved, since one that has followed changes may keep words of a fix that was forgotten. */
  #build<Index extends FixIndex>({ cache, create }: FixIndexKind<Index>): Index {
    const index = create();
    this.#update(index, [], this.#files.values());
    if (this.#files.size <= MOST_UNCACHED) return index;
    const ids = [...this.#files.keys()];
    // A copy, since the index may change before it is saved.
    const parts = pack(index.pack()).map((part): Uint8Array => Buffer.from(part)) as Packed;
    const hasLostNone = (files: ReadonlyMap<string, string>): boolean => ids.every((id) => files.has(id));
    saveCacheLater(this.#checkout, nameCache(cache), () =>
      hasLostNone(this.listFiles()) ? parts : pack(create().pack()),
    );
    return index;
  }
}

function listOnlyIn(files: ReadonlyMap<string, string>, others: ReadonlyMap<string, string>): string[] {
  const names: string[] = [];
  for (const [id, name] of files) if (others.get(id) !== name) names.push(name);
  return names;
}

const folders = recentlyUsed<FixFolder>(MOST_BOARDS_IN_MEMORY);

export function openFixFolder(checkout: Checkout): FixFolder {
  const path = statePath(checkout, FIX_FOLDER);
  return folders(path, () => new FixFolder(checkout, path));
}
