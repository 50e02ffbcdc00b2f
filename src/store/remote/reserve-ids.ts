import { joinSome } from '../../common/text.ts';
import { formatId } from '../../records/ids.ts';
import type { BoardRef } from '../boards.ts';
import { deleteFile } from '../files/files.ts';
import type { Grant, Shortage } from '../writing/id-reservation.ts';
import { type Errand, exchange } from './exchange.ts';
import { COUNTER_KEY, type Counter, countId, isCounted, listHighest, listUnshared, readIds } from './id-counter.ts';
import { leaveNotice } from './notices.ts';
import type { SlotChanges, Slots } from './slots.ts';

/**
 * Takes the wanted ids from the remote's counter, above any that the clone knows. Undefined when the remote cannot be
 * used. It also counts the ids that were taken without the remote, and warns of those that another clone may have.
 */
export async function reserveIds(
  errand: Errand,
  ref: BoardRef,
  { wanted, known }: Shortage = { wanted: [], known: [] },
): Promise<Grant[] | undefined> {
  const unshared = listUnshared(ref);
  let grants: Grant[] = [];
  let theirs: Counter = {};
  const plan = (slots: Slots): SlotChanges => {
    const changes: SlotChanges = new Map();
    theirs = {};
    for (const id of readIds(slots, COUNTER_KEY)) countId(theirs, id);
    const counter = { ...theirs };
    for (const id of [...known, ...unshared.flatMap(({ ids }) => ids)]) countId(counter, id);
    grants = wanted.map(({ letter, repair }) => {
      // Two clones that make one repair must give the record one id, or their merge would conflict.
      const key = `renumbered/${repair}`;
      const agreed = readIds(slots, key).find((id) => id.startsWith(letter));
      const id = agreed ?? formatId(letter, (counter[letter] ?? 0) + 1);
      countId(counter, id);
      if (repair && !agreed) changes.set(key, id);
      return { id, repair };
    });
    // The counter comes first, so that it is in the first push if there are several.
    return new Map([[COUNTER_KEY, listHighest(counter).join('.') || 'none'], ...changes]);
  };
  if (!(await exchange(errand, ref, plan))) return undefined;
  for (const { path, root, ids } of unshared) {
    const doubtful = ids.filter((id) => isCounted(theirs, id));
    if (doubtful.length > 0) {
      const text = `Another clone may also have taken ${joinSome(doubtful, 10)} while the git remote could not be used. If two records have one id after you merge, "engineering-board doctor --fix" renumbers one.`;
      leaveNotice(ref, root, doubtful, text);
    }
    deleteFile(path);
  }
  return grants;
}
