import { getFamily } from '../terms/paths.ts';
import { InvertedIndex, type PackedIndex } from './inverted-index.ts';

export interface PackedFiles {
  slotsByPath: PackedIndex;
  pathIdsByFamily: PackedIndex;
  pathIds: number[];
  offsets: number[];
}

/** Which documents name a path, and which paths a document names. Documents are numbered in the order added. */
export class FileIndex {
  readonly #slotsByPath: InvertedIndex;
  readonly #pathIdsByFamily: InvertedIndex;
  /** The paths of slot `s` lie in `pathIds` from `offsets[s]` to `offsets[s + 1]`. */
  readonly #pathIds: number[];
  readonly #offsets: number[];

  constructor(packed?: PackedFiles) {
    this.#slotsByPath = new InvertedIndex(packed?.slotsByPath);
    this.#pathIdsByFamily = new InvertedIndex(packed?.pathIdsByFamily);
    this.#pathIds = packed?.pathIds ?? [];
    this.#offsets = packed?.offsets ?? [0];
  }

  /** Records the distinct, normalised paths of the next slot. */
  push(paths: Iterable<string>): void {
    const slot = this.#offsets.length - 1;
    for (const path of paths) {
      const id = this.#slotsByPath.intern(path);
      if (this.#slotsByPath.last(id) === undefined) {
        this.#pathIdsByFamily.append(this.#pathIdsByFamily.intern(getFamily(path)), id);
      }
      this.#slotsByPath.append(id, slot);
      this.#pathIds.push(id);
    }
    this.#offsets.push(this.#pathIds.length);
  }

  findSlots(path: string): Uint32Array {
    return this.#slotsByPath.get(path);
  }

  listPaths(slot: number): string[] {
    return this.#pathIds.slice(this.#offsets[slot], this.#offsets[slot + 1]).map((id) => this.#pathWithId(id));
  }

  countPaths(slot: number): number {
    return (this.#offsets[slot + 1] as number) - (this.#offsets[slot] as number);
  }

  pathsInFamily(family: string): string[] {
    return Array.from(this.#pathIdsByFamily.get(family), (id) => this.#pathWithId(id));
  }

  pack(): PackedFiles {
    return {
      slotsByPath: this.#slotsByPath.pack(),
      pathIdsByFamily: this.#pathIdsByFamily.pack(),
      pathIds: this.#pathIds,
      offsets: this.#offsets,
    };
  }

  #pathWithId(id: number): string {
    return this.#slotsByPath.names[id] as string;
  }
}
