import { getFamily } from '../terms/paths.ts';
import { InvertedIndex, type PackedIndex, withRoom } from './inverted-index.ts';

export interface PackedFiles {
  slotsByPath: PackedIndex;
  pathIdsByFamily: PackedIndex;
  pathIds: Uint32Array;
  offsets: number[];
}

/** Which documents name a path, and which paths a document names. Documents are numbered in the order added. */
export class FileIndex {
  readonly #slotsByPath: InvertedIndex;
  readonly #pathIdsByFamily: InvertedIndex;
  /** The paths of slot `s` lie in `pathIds` from `offsets[s]` to `offsets[s + 1]`. It has room after the last. */
  #pathIds: Uint32Array;
  readonly #offsets: number[];

  constructor(packed?: PackedFiles) {
    this.#slotsByPath = new InvertedIndex(packed?.slotsByPath);
    this.#pathIdsByFamily = new InvertedIndex(packed?.pathIdsByFamily);
    this.#pathIds = packed?.pathIds ?? new Uint32Array();
    this.#offsets = packed?.offsets ?? [0];
  }

  /** Records the distinct, normalised paths of the next slot. */
  push(paths: Iterable<string>): void {
    const slot = this.#offsets.length - 1;
    let end = this.#offsets[slot] as number;
    for (const path of paths) {
      const id = this.#slotsByPath.intern(path);
      if (this.#slotsByPath.last(id) === undefined) {
        this.#pathIdsByFamily.append(this.#pathIdsByFamily.intern(getFamily(path)), id);
      }
      this.#slotsByPath.append(id, slot);
      if (end === this.#pathIds.length) this.#pathIds = withRoom(this.#pathIds, end + 1);
      this.#pathIds[end++] = id;
    }
    this.#offsets.push(end);
  }

  /** Every path that a document has had. */
  get paths(): readonly string[] {
    return this.#slotsByPath.names;
  }

  findSlots(path: string): Uint32Array {
    return this.#slotsByPath.get(path);
  }

  listPaths(slot: number): string[] {
    const paths: string[] = [];
    for (let at = this.#offsets[slot] as number; at < (this.#offsets[slot + 1] as number); at++)
      paths.push(this.#pathWithId(this.#pathIds[at] as number));
    return paths;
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
      pathIds: this.#pathIds.subarray(0, this.#offsets.at(-1)),
      offsets: this.#offsets,
    };
  }

  #pathWithId(id: number): string {
    return this.#slotsByPath.names[id] as string;
  }
}
