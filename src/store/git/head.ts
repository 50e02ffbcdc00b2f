import { join } from 'node:path';
import { indexBy, recentlyUsed } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import { MOST_BOARDS_IN_MEMORY } from '../../common/limits.ts';
import type { GitPlaces } from '../checkout.ts';
import { readTrimmed, tryStat } from '../files/files.ts';

/** Where a worktree stands, as far as git's own files tell without starting git. */
export interface Head {
  /** Differs whenever the history may differ. */
  mark: string;
  /** Absent on a branch without commits, and where refs are not kept in plain files. */
  hash?: string;
  /** The commits at which a shallow clone ends. Empty for a whole one. */
  shallow: string;
}

const HASH = /^[0-9a-f]{40,64}$/;
const FORWARD_MOVE =
  /^(\w+) (\w+) [^\t]*\t(?:commit(?: \(merge\))?:|cherry-pick|revert:|(?:merge|pull)[^:]*: (?:Fast-forward|Merge made))/gm;
const REFLOG_TAIL = 32_000;

const getPackedRef = recentlyUsed<{ hash?: string }>(MOST_BOARDS_IN_MEMORY);

function readPackedHash(common: string, ref: string): string | undefined {
  const stats = tryStat(join(common, 'packed-refs'));
  return getPackedRef(`${common} ${ref} ${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`, () => {
    const text = `${readTrimmed(common, 'packed-refs')}\n`;
    const end = text.indexOf(` ${ref}\n`);
    return { hash: end < 0 ? undefined : text.slice(text.lastIndexOf('\n', end) + 1, end) };
  }).hash;
}

export function readHead({ dir, common }: GitPlaces): Head {
  const pointer = readTrimmed(dir, 'HEAD');
  const ref = /^ref: (refs\/(?!.*\.\.).+)$/.exec(pointer)?.[1];
  const target = (ref ? readTrimmed(common, ref) || readPackedHash(common, ref) : pointer) ?? '';
  const hash = HASH.test(target) ? target : undefined;
  const shallow = readTrimmed(common, 'shallow');
  const place =
    hash ?? [pointer, ...[dir, common].map((folder) => readTrimmed(folder, 'reftable', 'tables.list'))].join();
  return { mark: shallow ? `${place} ${sha256(shallow, 12)}` : place, hash, shallow };
}

/** Whether the reflogs show that `later` only added commits to `earlier`. False when they do not tell. */
export function grewFrom({ dir, common }: GitPlaces, earlier: string | undefined, later: string | undefined): boolean {
  if (!earlier || !later) return false;
  const logs = [...new Set([dir, common])].map((folder) => readTrimmed(folder, 'logs', 'HEAD').slice(-REFLOG_TAIL));
  const movesTo = indexBy(logs.join('\n').matchAll(FORWARD_MOVE), (move) => [move[2]]);
  const reached = new Set<string | undefined>([later]);
  for (const hash of reached) for (const move of movesTo.get(hash) ?? []) reached.add(move[1]);
  return reached.has(earlier);
}

/** A partial clone lacks old file contents, so git cannot compare them offline. */
export function isPartialClone({ common }: GitPlaces): boolean {
  return /^\s*(?:promisor\s*=\s*true|partialclone)/im.test(readTrimmed(common, 'config'));
}
