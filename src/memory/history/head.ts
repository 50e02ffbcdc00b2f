import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexBy } from '../../records/collections.ts';
import { sha256 } from '../../records/digest.ts';
import type { GitPlaces } from '../../store/checkout.ts';
import { statOf } from '../../store/files.ts';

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

const packedRefs = new Map<string, { version: string; hash?: string }>();

function textOf(...parts: string[]): string {
  const path = join(...parts);
  return statOf(path)?.isFile() ? readFileSync(path, 'utf8').trim() : '';
}

function packedHash(common: string, ref: string): string | undefined {
  const stats = statOf(join(common, 'packed-refs'));
  const version = `${ref} ${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
  if (packedRefs.get(common)?.version !== version) {
    const text = `${textOf(common, 'packed-refs')}\n`;
    const end = text.indexOf(` ${ref}\n`);
    packedRefs.set(common, { version, hash: end < 0 ? undefined : text.slice(text.lastIndexOf('\n', end) + 1, end) });
  }
  return packedRefs.get(common)?.hash;
}

export function readHead({ dir, common }: GitPlaces): Head {
  const pointer = textOf(dir, 'HEAD');
  const ref = /^ref: (refs\/(?!.*\.\.).+)$/.exec(pointer)?.[1];
  const target = (ref ? textOf(common, ref) || packedHash(common, ref) : pointer) ?? '';
  const hash = HASH.test(target) ? target : undefined;
  const shallow = textOf(common, 'shallow');
  const place = hash ?? [pointer, ...[dir, common].map((folder) => textOf(folder, 'reftable', 'tables.list'))].join();
  return { mark: shallow ? `${place} ${sha256(shallow, 12)}` : place, hash, shallow };
}

/** Whether the reflogs show that `later` only added commits to `earlier`. False when they do not tell. */
export function grewFrom({ dir, common }: GitPlaces, earlier: string | undefined, later: string | undefined): boolean {
  if (!earlier || !later) return false;
  const logs = [...new Set([dir, common])].map((folder) => textOf(folder, 'logs', 'HEAD').slice(-REFLOG_TAIL));
  const movesTo = indexBy(logs.join('\n').matchAll(FORWARD_MOVE), (move) => [move[2]]);
  const reached = new Set<string | undefined>([later]);
  for (const hash of reached) for (const move of movesTo.get(hash) ?? []) reached.add(move[1]);
  return reached.has(earlier);
}

/** A partial clone lacks old file contents, so git cannot compare them offline. */
export function isPartialClone({ common }: GitPlaces): boolean {
  return /^\s*(?:promisor\s*=\s*true|partialclone)/im.test(textOf(common, 'config'));
}
