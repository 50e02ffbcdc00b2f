import { closeSync, openSync, readSync } from 'node:fs';

export interface Line {
  /** Valid only until the next line is read. */
  bytes: Buffer;
  /** Where it starts in the file. */
  offset: number;
}

const [FIRST_CHUNK, FULL_CHUNK] = [1 << 15, 1 << 18];
/** A longer line is an image or a dump, and is passed over. */
const LONGEST_LINE = 1 << 24;
const HEAD_BYTES = 800;
const NEWLINE = 10;

/** Lines as bytes. `readline` would decode them all, and that costs more than the rest of an import. */
export function* readLines(path: string, start = 0, end = Number.POSITIVE_INFINITY): Generator<Line> {
  const file = openSync(path, 'r');
  try {
    let buffer = Buffer.allocUnsafe(FIRST_CHUNK);
    let [offset, held, isTooLong] = [start, 0, false];
    for (;;) {
      const count = readSync(file, buffer, held, Math.min(buffer.length - held, end - offset - held), offset + held);
      const chunk = buffer.subarray(0, held + count);
      let from = 0;
      for (let to = chunk.indexOf(NEWLINE, held); to >= 0; to = chunk.indexOf(NEWLINE, from)) {
        if (!isTooLong) yield { bytes: chunk.subarray(from, to), offset: offset + from };
        [from, isTooLong] = [to + 1, false];
      }
      if (count === 0) {
        if (held > 0 && !isTooLong) yield { bytes: chunk, offset };
        return;
      }
      if (chunk.length - from >= LONGEST_LINE) [from, isTooLong] = [chunk.length, true];
      [offset, held] = [offset + from, chunk.length - from];
      const isSmall = chunk.length === buffer.length && (buffer.length < FULL_CHUNK || held === buffer.length);
      if (isSmall) buffer = Buffer.allocUnsafe(2 * buffer.length);
      chunk.copy(buffer, 0, from);
    }
  } finally {
    closeSync(file);
  }
}

/** The start of a line, which tells most rows apart. Quotes in a text are escaped, so no text looks like a key. */
export function peekAt({ bytes }: Line): string {
  return bytes.toString('latin1', 0, HEAD_BYTES);
}

/** A torn line gives an empty object. */
export function parseRow<Row>(json: Buffer | string): Partial<Row> {
  try {
    // A BOM counts as white space.
    return Object(JSON.parse(json.toString().trimStart()));
  } catch {
    return {};
  }
}
