import { detached } from '../terms/tokenize.ts';

/** An index as it is stored: the lists lie end to end in `values`, in the order of `names`. */
export interface PackedIndex {
  names: string[];
  lengths: Uint32Array;
  values: Uint32Array;
}

const EMPTY = new Uint32Array(0);
const GROWTH = 1.5;

/**
 * Maps each name to a list of integers that only grows. The lists that it was loaded with stay where they were read.
 * A full list moves to the end of one other typed array, so the index is small.
 */
export class InvertedIndex {
  readonly #ids = new Map<string, number>();
  readonly #names: string[];
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  /** 0 for a list that is still among the loaded ones. */
  readonly #limits: number[] = [];
  readonly #loaded: Uint32Array;
  #values: Uint32Array = EMPTY;
  #used = 0;

  constructor({ names, lengths, values }: PackedIndex = { names: [], lengths: EMPTY, values: EMPTY }) {
    this.#names = names;
    this.#loaded = values;
    for (let id = 0, end = 0; id < names.length; id++) {
      this.#ids.set(names[id] as string, id);
      this.#starts.push(end);
      end += lengths[id] as number;
      this.#ends.push(end);
      this.#limits.push(0);
    }
  }

  /** Every name, at the position of its id. */
  get names(): readonly string[] {
    return this.#names;
  }

  /** A view of the name's list, valid until the next change. */
  get(name: string): Uint32Array {
    const id = this.#ids.get(name);
    return id === undefined ? EMPTY : this.#list(id);
  }

  /** The id of a name, which is added with an empty list when it is new. */
  intern(name: string): number {
    const known = this.#ids.get(name);
    if (known !== undefined) return known;
    const ownCopy = detached(name);
    this.#ids.set(ownCopy, this.#names.length);
    this.#starts.push(0);
    this.#ends.push(0);
    this.#limits.push(0);
    return this.#names.push(ownCopy) - 1;
  }

  last(id: number): number | undefined {
    const end = this.#ends[id] as number;
    return end === this.#starts[id] ? undefined : this.#home(id)[end - 1];
  }

  replaceLast(id: number, value: number): void {
    this.#home(id)[(this.#ends[id] as number) - 1] = value;
  }

  append(id: number, value: number): void {
    if ((this.#ends[id] as number) >= (this.#limits[id] as number)) this.#moveToEnd(id);
    this.#values[(this.#ends[id] as number)++] = value;
  }

  /** The index without gaps. `rewrite` changes each value or drops it with -1; a name left with none goes too. */
  pack(rewrite: (value: number) => number = (value) => value): PackedIndex {
    const names: string[] = [];
    const lengths: number[] = [];
    const values = new Uint32Array(this.#loaded.length + this.#used);
    let count = 0;
    this.#names.forEach((name, id) => {
      const start = count;
      const home = this.#home(id);
      for (let at = this.#starts[id] as number; at < (this.#ends[id] as number); at++) {
        const value = rewrite(home[at] as number);
        if (value >= 0) values[count++] = value;
      }
      if (count === start) return;
      names.push(name);
      lengths.push(count - start);
    });
    return { names, lengths: Uint32Array.from(lengths), values: values.subarray(0, count) };
  }

  #home(id: number): Uint32Array {
    return this.#limits[id] === 0 ? this.#loaded : this.#values;
  }

  #list(id: number): Uint32Array {
    return this.#home(id).subarray(this.#starts[id], this.#ends[id]);
  }

  #moveToEnd(id: number): void {
    const list = this.#list(id);
    const { length } = list;
    // A loaded list most often gains only a few values.
    const capacity = this.#limits[id] === 0 ? length + 1 + (length >> 4) : 2 * length + 1;
    if (this.#used + capacity > this.#values.length) {
      this.#values = withRoom(this.#values.subarray(0, this.#used), this.#used + capacity);
    }
    this.#values.set(list, this.#used);
    this.#starts[id] = this.#used;
    this.#ends[id] = this.#used + length;
    this.#used += capacity;
    this.#limits[id] = this.#used;
  }
}

export function withRoom(values: Uint32Array, needed: number): Uint32Array {
  const larger = new Uint32Array(Math.ceil(needed * GROWTH));
  larger.set(values);
  return larger;
}
