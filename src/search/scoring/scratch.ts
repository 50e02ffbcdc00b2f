type NumberArray = Float32Array | Float64Array | Uint32Array | Uint8Array;

interface ArrayKind<Numbers> {
  new (buffer: ArrayBuffer, offset: number, length: number): Numbers;
  BYTES_PER_ELEMENT: number;
}

/** Gives an array of zeros, with one for each position of a collection. */
export type Scratch = <Numbers extends NumberArray>(kind: ArrayKind<Numbers>) => Numbers;

/** A history that gains a commit then needs no new buffers. */
const SPARE_POSITIONS = 1024;

const buffersByKind = new Map<object, ArrayBuffer[]>();
let latest: Scratch | undefined;

/**
 * Takes back the arrays of the last query. On a long history they are megabytes, and to allocate and collect them
 * took a fifth of each query's time.
 */
export function openScratch(positions: number): Scratch {
  const taken = new Map<object, number>();
  const scratch: Scratch = (kind) => {
    if (latest !== scratch) throw new Error('The scores of a query were used after the next query began.');
    const buffers = buffersByKind.get(kind) ?? [];
    const at = taken.get(kind) ?? 0;
    let buffer = buffers[at];
    if (!buffer || buffer.byteLength < positions * kind.BYTES_PER_ELEMENT)
      buffer = new ArrayBuffer((positions + SPARE_POSITIONS) * kind.BYTES_PER_ELEMENT);
    buffers[at] = buffer;
    buffersByKind.set(kind, buffers);
    taken.set(kind, at + 1);
    const numbers = new kind(buffer, 0, positions);
    numbers.fill(0);
    return numbers;
  };
  latest = scratch;
  return scratch;
}
