import { existsSync, readFileSync } from 'node:fs';
import { DAY_MS } from '../records/dates.ts';
import { type Checkout, statePath, writableStatePath } from './checkout.ts';
import { replaceFile } from './files.ts';
import { removeOlderThan } from './plans.ts';

/** The build replaces this with a digest of the bundle, so a cache is only ever read by the code that wrote it. */
const HEADER = Buffer.from('@BUILD_ID______@');
const QUIET_MS = 2000;
/** Each worktree has its own caches, which outlive it. */
const KEPT_MS = 30 * DAY_MS;

const unsaved = new Map<string, () => void>();
let timer: NodeJS.Timeout | undefined;

/** A cache is disposable: one that is missing, damaged or another build's gives undefined. */
export function readCache<Value>(
  checkout: Checkout,
  name: string,
  decode: (bytes: Buffer) => Value,
): Value | undefined {
  try {
    const bytes = readFileSync(statePath(checkout, 'cache', name));
    return bytes.subarray(0, HEADER.length).equals(HEADER) ? decode(bytes.subarray(HEADER.length)) : undefined;
  } catch {
    return undefined;
  }
}

/** Saves when the process is next quiet or ends, so that no call waits for it. */
export function saveCacheLater(checkout: Checkout, name: string, encode: () => Uint8Array): void {
  unsaved.set(`${checkout.stateDir}\0${name}`, () => {
    // A checkout that was deleted meanwhile must not come back as a folder of caches.
    if (!existsSync(checkout.root)) return;
    replaceFile(writableStatePath(checkout, 'cache', name), Buffer.concat([HEADER, encode()]));
    removeOlderThan(statePath(checkout, 'cache'), KEPT_MS);
  });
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
