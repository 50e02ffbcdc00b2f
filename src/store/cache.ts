import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../common/dates.ts';
import { sha256 } from '../common/digest.ts';
import type { BoardRef } from './boards.ts';
import { type Checkout, listSiblings, statePath, writableStatePath } from './checkout.ts';
import { deleteFile, removeOlderThan, replaceFile, unlessUnreadable } from './files/files.ts';

/** The build replaces this with a digest of the bundle, so a cache is only ever read by the code that wrote it. */
const BUILD_ID = '@BUILD_ID______@';
const CHECKSUM_BYTES = 20;
const QUIET_MS = 2000;
/** Old caches are deleted, because nothing removes those of a deleted worktree. */
const KEPT_MS = 30 * DAY_MS;

/** A large one comes in parts, which are never joined in memory. */
type Payload = Uint8Array | Uint8Array[];

const unsaved = new Map<string, () => void>();
let timer: NodeJS.Timeout | undefined;

function computeChecksum(name: string, parts: readonly Uint8Array[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha1').update(BUILD_ID).update(name)).digest();
}

/** A cache is disposable: one that is missing, damaged or another build's gives undefined. */
export function readCache<Value>(
  checkout: Checkout,
  name: string,
  decode: (bytes: Buffer) => Value,
): Value | undefined {
  try {
    const bytes = readFileSync(statePath(checkout, 'cache', name));
    const payload = bytes.subarray(CHECKSUM_BYTES);
    return computeChecksum(name, [payload]).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? decode(payload) : undefined;
  } catch {
    return undefined;
  }
}

export function cacheName({ dir }: Pick<BoardRef, 'dir'>, what: string): string {
  return `${what}-${sha256(dir, 12)}`;
}

/** A board's cache. A new worktree has none and borrows a sibling's, so callers must check it against the files. */
export function readBoardCache<Value>(
  ref: BoardRef,
  what: string,
  decode: (bytes: Buffer) => Value,
): Value | undefined {
  const read = (dir: string): Value | undefined => readCache(ref.checkout, cacheName({ dir }, what), decode);
  const fromSibling = (found: Value | undefined, { root }: Checkout) => found ?? read(join(root, ref.path));
  return read(ref.dir) ?? listSiblings(ref.checkout).reduce(fromSibling, undefined);
}

export function saveCache(checkout: Checkout, name: string, payload: Payload): void {
  // A checkout that was deleted meanwhile must not come back as a folder of caches.
  if (!existsSync(checkout.root)) return;
  const parts = [payload].flat();
  replaceFile(writableStatePath(checkout, 'cache', name), [computeChecksum(name, parts), ...parts]);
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
