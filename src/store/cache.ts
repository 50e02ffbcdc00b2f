import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../common/dates.ts';
import { sha256 } from '../common/digest.ts';
import type { BoardRef } from './boards.ts';
import { type Checkout, listSiblings, statePath, writableStatePath } from './checkout.ts';
import { deleteFile, removeOlderThan, replaceFile, unlessUnreadable } from './files/files.ts';
import type { Packed } from './packing.ts';

/** The build replaces this with a digest of the bundle, so a cache is only ever read by the code that wrote it. */
const BUILD_ID = '@BUILD_ID______@';
const CHECKSUM_BYTES = 20;
const LENGTH_BYTES = 4;
const QUIET_MS = 2000;
/** Old caches are deleted, because nothing removes those of a deleted worktree. */
const KEPT_MS = 30 * DAY_MS;

/** Bytes to decode, and then any arrays that are used as they are. Those are read apart, so the rest can be freed. */
type Payload = Uint8Array | Packed;
type Decode<Value> = (bytes: Buffer, arrays: Buffer) => Value;

const unsaved = new Map<string, () => void>();
let timer: NodeJS.Timeout | undefined;

function computeChecksum(name: string, parts: readonly Uint8Array[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha1').update(BUILD_ID).update(name)).digest();
}

function readParts(path: string): [checksum: Buffer, bytes: Buffer, arrays: Buffer] {
  const file = openSync(path, 'r');
  try {
    let left = fstatSync(file).size;
    const read = (most: number): Buffer => {
      const part = Buffer.allocUnsafe(Math.min(most, left));
      left -= readSync(file, part);
      return part;
    };
    return [read(CHECKSUM_BYTES), read(read(LENGTH_BYTES).readUInt32LE()), read(left)];
  } finally {
    closeSync(file);
  }
}

/** A cache is disposable: one that is missing, damaged or another build's gives undefined. */
export function readCache<Value>(checkout: Checkout, name: string, decode: Decode<Value>): Value | undefined {
  try {
    const [checksum, bytes, arrays] = readParts(statePath(checkout, 'cache', name));
    return computeChecksum(name, [bytes, arrays]).equals(checksum) ? decode(bytes, arrays) : undefined;
  } catch {
    return undefined;
  }
}

export function cacheName({ dir }: Pick<BoardRef, 'dir'>, what: string): string {
  return `${what}-${sha256(dir, 12)}`;
}

/** A board's cache. A new worktree has none and borrows a sibling's, so callers must check it against the files. */
export function readBoardCache<Value>(ref: BoardRef, what: string, decode: Decode<Value>): Value | undefined {
  const read = (dir: string): Value | undefined => readCache(ref.checkout, cacheName({ dir }, what), decode);
  const fromSibling = (found: Value | undefined, { root }: Checkout) => found ?? read(join(root, ref.path));
  return read(ref.dir) ?? listSiblings(ref.checkout).reduce(fromSibling, undefined);
}

export function saveCache(checkout: Checkout, name: string, payload: Payload): void {
  // A checkout that was deleted meanwhile must not come back as a folder of caches.
  if (!existsSync(checkout.root)) return;
  const parts = [payload].flat();
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32LE(parts[0]?.length ?? 0);
  replaceFile(writableStatePath(checkout, 'cache', name), [computeChecksum(name, parts), length, ...parts]);
  removeOlderThan(statePath(checkout, 'cache'), KEPT_MS);
}

export function removeCache(checkout: Checkout, name: string): void {
  unlessUnreadable(() => deleteFile(statePath(checkout, 'cache', name)));
}

/** Saves when the process is next quiet or ends, so that no call waits for it. */
export function saveCacheLater(checkout: Checkout, name: string, encode: () => Payload): void {
  const key = `${checkout.stateDir}\0${name}`;
  // Caches are saved in the order last asked for, since one may refer to another.
  unsaved.delete(key);
  unsaved.set(key, () => saveCache(checkout, name, encode()));
  clearTimeout(timer);
  timer = setTimeout(saveCaches, QUIET_MS).unref();
}

export function saveCaches(): void {
  for (const save of unsaved.values()) {
    try {
      save();
    } catch {
      // A sandbox may forbid the write. The next process rebuilds what it needs.
    }
  }
  unsaved.clear();
}
