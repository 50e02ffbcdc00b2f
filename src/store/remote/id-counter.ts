import { randomUUID } from 'node:crypto';
import { formatId, ID_SOURCE } from '../../records/ids.ts';
import type { BoardRef } from '../boards.ts';
import { namesIn } from '../files/files.ts';
import { arrayOf, isText, objectWith, readState } from '../files/state-files.ts';
import type { FileChange } from '../writing/transaction.ts';
import { type Slots, sharingPath } from './slots.ts';

/** The highest number taken, by letter. */
export type Counter = Record<string, number>;

export const COUNTER_KEY = 'ids';
const ID = new RegExp(`^${ID_SOURCE}$`);

/** Raises the counter to this id. */
export function countId(counter: Counter, id: string | undefined): void {
  if (id && Number(id.slice(1)) > (counter[id.charAt(0)] ?? 0)) counter[id.charAt(0)] = Number(id.slice(1));
}

export function isCounted(counter: Counter, id: string): boolean {
  return Number(id.slice(1)) <= (counter[id.charAt(0)] ?? 0);
}

export function listHighest(counter: Counter): string[] {
  return Object.entries(counter)
    .map(([letter, number]) => formatId(letter, number))
    .sort();
}

/** The ids in a slot, whose value is a list such as `B012.F003`. */
export function readIds(slots: Slots, key: string): string[] {
  return (slots[key]?.value ?? '').split('.').filter((id) => ID.test(id));
}

/** Ids that one write took while the remote could not be used. */
export interface UnsharedIds {
  root: string;
  ids: string[];
}

const UNSHARED = objectWith({ root: isText, ids: arrayOf(isText) });

export function unsharedChange(ref: BoardRef, ids: string[]): FileChange {
  const unshared: UnsharedIds = { root: ref.checkout.root, ids };
  return { path: sharingPath(ref, 'unshared', `${randomUUID()}.json`), text: JSON.stringify(unshared) };
}

export function listUnshared(ref: BoardRef): (UnsharedIds & { path: string })[] {
  const names = namesIn(sharingPath(ref, 'unshared')).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => {
    const path = sharingPath(ref, 'unshared', name);
    const unshared = readState<UnsharedIds>(path, UNSHARED);
    return unshared ? [{ ...unshared, path }] : [];
  });
}
