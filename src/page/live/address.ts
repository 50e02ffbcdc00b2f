import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { sha256 } from '../../common/digest.ts';
import type { BoardRef } from '../../store/boards.ts';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { readTrimmed } from '../../store/files/files.ts';

/* A board is served at the same address each time, so that an open tab or a bookmark outlives the server. */

/** Below the range that systems hand out for outgoing connections. */
const [LOWEST_PORT, PORTS] = [20_000, 10_000];
const PORTS_TRIED = 20;
const KEY_FILE = 'page-key';

/** The board's own port, then those to try if it is taken. */
export function listUsualPorts({ dir }: BoardRef): number[] {
  const own = LOWEST_PORT + (Number.parseInt(sha256(dir, 8), 16) % PORTS);
  return Array.from({ length: PORTS_TRIED }, (_, step) => own + step);
}

/** Every user of a machine can reach loopback, so fixes and journals go only to a reader who knows this key. */
export function loadPageKey(checkout: Checkout): string {
  const saved = readTrimmed(statePath(checkout, KEY_FILE));
  if (/^[0-9a-f]{32}$/.test(saved)) return saved;
  const key = randomBytes(16).toString('hex');
  try {
    writeFileSync(writableStatePath(checkout, KEY_FILE), key, { mode: 0o600 });
  } catch {
    // On a read-only disk the key lasts for one run.
  }
  return key;
}
