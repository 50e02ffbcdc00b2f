import { deflateRawSync, inflateRawSync } from 'node:zlib';

export interface SavedLines {
  blocks: Uint8Array[];
  /** The lines after the last whole block. */
  rest: string[];
}

/** More would pack better, and make each single line slower to get. */
const LINES_IN_A_BLOCK = 16;

/** A list of lines that only grows. It is held compressed, since few of them are ever asked for. */
export class PackedLines {
  readonly saved: SavedLines;
  #opened = { block: -1, lines: [] as string[] };

  constructor(saved: SavedLines = { blocks: [], rest: [] }) {
    this.saved = saved;
  }

  /** Gives the line's number. */
  push(line: string): number {
    const { blocks, rest } = this.saved;
    const at = blocks.length * LINES_IN_A_BLOCK + rest.length;
    // The copy lets go of the larger buffer that zlib wrote into.
    if (rest.push(line) === LINES_IN_A_BLOCK) blocks.push(new Uint8Array(deflateRawSync(rest.splice(0).join('\n'))));
    return at;
  }

  get(at: number): string | undefined {
    const block = Math.floor(at / LINES_IN_A_BLOCK);
    const packed = this.saved.blocks[block];
    if (packed && this.#opened.block !== block)
      this.#opened = { block, lines: inflateRawSync(packed).toString().split('\n') };
    return (packed ? this.#opened.lines : this.saved.rest)[at % LINES_IN_A_BLOCK];
  }
}
