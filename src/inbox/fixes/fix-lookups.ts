import type { Checkout } from '../../store/checkout.ts';
import type { Fix } from './fix.ts';
import { type FixIndex, type FixIndexKind, openFixFolder } from './fix-folder.ts';
import { type Fixes, toFixes } from './fix-store.ts';

/* Hooks look fixes up here, since a pass over all would make them slower as the inbox grows. */

const KEYS = {
  error: ({ errorKey }: Fix) => (errorKey ? [errorKey] : []),
  commit: ({ commits }: Fix) => commits,
  finding: ({ findingId }: Fix) => (findingId ? [findingId] : []),
  edit: ({ edits }: Fix) => edits.map(({ path }) => path),
};

class KeyIndex implements FixIndex {
  readonly namesByKey = new Map<string, Set<string>>();
  readonly #keysByName = new Map<string, string[]>();

  constructor(json = '[]') {
    const saved: [string, string[]][] = JSON.parse(json);
    for (const entry of saved) this.#put(entry[0], entry[1]);
  }

  keys(): Iterable<string> {
    return this.#keysByName.keys();
  }

  has(name: string): boolean {
    return this.#keysByName.has(name);
  }

  add(name: string, fix: Fix): void {
    const keys = Object.entries(KEYS).flatMap(([kind, list]) => list(fix).map((key) => `${kind} ${key}`));
    this.#put(name, keys);
  }

  remove(name: string): void {
    for (const key of this.#keysByName.get(name) ?? []) this.namesByKey.get(key)?.delete(name);
    this.#keysByName.delete(name);
  }

  pack(): string {
    return JSON.stringify([...this.#keysByName]);
  }

  #put(name: string, keys: string[]): void {
    this.#keysByName.set(name, keys);
    for (const key of keys) this.namesByKey.set(key, (this.namesByKey.get(key) ?? new Set<string>()).add(name));
  }
}

const KEY_INDEX: FixIndexKind<KeyIndex> = { cache: 'keys.cache', create: (json) => new KeyIndex(json) };

/** The fixes that have one of these error keys, commits, findings or edited paths. */
export function findFixesBy(kind: keyof typeof KEYS, checkout: Checkout, keys: Iterable<string>): Fixes {
  const folder = openFixFolder(checkout);
  const { namesByKey } = folder.index(KEY_INDEX);
  return toFixes(folder.read([...keys].flatMap((key) => [...(namesByKey.get(`${kind} ${key}`) ?? [])])));
}
