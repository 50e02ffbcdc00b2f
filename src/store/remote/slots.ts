import { indexBy } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import type { BoardRef } from '../boards.ts';
import { statePath } from '../checkout.ts';
import { replaceFile } from '../files/files.ts';
import { arrayOf, isNumber, isText, mapOf, objectWith, optional, readState } from '../files/state-files.ts';
import type { RefUpdate } from './remote.ts';

/*
 * A slot is a short value on the remote that changes only by compare-and-swap. It is two refs that point at one commit:
 * `<key>/head`, which is compared, and `<key>/is-<value>`. The value is in a name, so a listing reads every slot, and
 * no stranger's object enters the clone.
 */

export interface Slot {
  /** What `head` points at. Empty when there is no such ref. */
  version: string;
  value: string;
  /** The slot's other refs, which the next change deletes. */
  labels: string[];
  /** When this clone first saw the value, by its own clock. What follows a plus sign does not count as a change. */
  since: number;
  /** A version that was listed with no value, as happens in the middle of a push. */
  torn?: { version: string; since: number };
}

export type Slots = Record<string, Slot>;

/** New values by key. Null deletes a slot. */
export type SlotChanges = Map<string, string | null>;

const SLOTS = mapOf(
  objectWith({
    version: isText,
    value: isText,
    labels: arrayOf(isText),
    since: isNumber,
    torn: optional(objectWith({ version: isText, since: isNumber })),
  }),
);

const SLOT_REF = /^(ids|(?:claims|renumbered)\/\w{1,20})\/(head|is-[\w.+]{1,150})$/;
/** A slot that stays torn for this long was left so by a crash of the server. */
const TORN_MS = 60_000;

/** A path among what this clone keeps about sharing one board. */
export function sharingPath({ checkout, project }: BoardRef, ...parts: string[]): string {
  return statePath(checkout, 'remote', project, ...parts);
}

export function refPrefix({ checkout, project }: BoardRef): string {
  const nested = checkout.git?.prefix ? `+${sha256(checkout.git.prefix, 8)}` : '';
  // A project's name may end in ".lock", and a ref's may not.
  return `refs/engineering-board/${project.replaceAll('.', '%2e')}${nested}/`;
}

/** The slots as this clone last saw them. They may be out of date, which a compare-and-swap finds out. */
export function knownSlots(ref: BoardRef): Slots {
  return readState<Slots>(sharingPath(ref, 'slots.json'), SLOTS) ?? {};
}

export function rememberSlots(ref: BoardRef, slots: Slots): void {
  replaceFile(sharingPath(ref, 'slots.json'), JSON.stringify(slots));
}

function nextSlot(known: Slot | undefined, version: string, value: string, labels: string[]): Slot {
  const isSame = known && known.value.split('+')[0] === value.split('+')[0];
  return { version, value, labels, since: isSame ? Math.min(known.since, Date.now()) : Date.now() };
}

/** A torn slot stays as it was known, so that a change to it fails and it is listed again. */
function readTorn(known: Slot | undefined, version: string, labels: string[]): Slot {
  const torn = known?.torn?.version === version ? known.torn : { version, since: Date.now() };
  const isStuck = Date.now() - torn.since > TORN_MS;
  const kept = known ?? nextSlot(undefined, '', '', []);
  return isStuck ? { ...kept, version, labels, torn } : { ...kept, torn };
}

/** Reads a listing of the refs under `refPrefix`, and passes over any of another form. */
export function parseSlots(refs: ReadonlyMap<string, string>, known: Slots): Slots {
  const slots: Slots = {};
  for (const [key, names] of indexBy(refs.keys(), (name) => SLOT_REF.exec(name)?.slice(1, 2) ?? [])) {
    const version = refs.get(`${key}/head`);
    if (!version) continue;
    const labels = names.filter((name) => name !== `${key}/head`);
    const value = labels.find((name) => refs.get(name) === version)?.slice(`${key}/is-`.length);
    slots[key] = value ? nextSlot(known[key], version, value, labels) : readTorn(known[key], version, labels);
  }
  return slots;
}

/** The push that makes these changes if no one else has, and the slots after it. */
export function planPush(
  prefix: string,
  slots: Slots,
  changes: SlotChanges,
  commit: string,
): { updates: RefUpdate[]; after: Slots } {
  const after = { ...slots };
  const updates = [...changes].flatMap(([key, value]): RefUpdate[] => {
    const labels = value === null ? [] : [`${key}/is-${value}`];
    if (value === null) delete after[key];
    else after[key] = nextSlot(slots[key], commit, value, labels);
    return [
      { name: `${prefix}${key}/head`, target: after[key]?.version, expected: slots[key]?.version ?? '' },
      ...labels.map((label) => ({ name: prefix + label, target: commit })),
      ...(slots[key]?.labels ?? []).filter((old) => !labels.includes(old)).map((old) => ({ name: prefix + old })),
    ];
  });
  return { updates, after };
}
