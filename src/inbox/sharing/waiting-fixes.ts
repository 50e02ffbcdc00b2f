import { indexBy } from '../../common/collections.ts';
import { findCommitted } from '../../entries/uncommitted-notes.ts';
import type { Board } from '../../store/board.ts';
import { type BoardRef, listBoards } from '../../store/boards.ts';
import { listSiblings } from '../../store/checkout.ts';
import { openRecordReader } from '../../store/record-reader.ts';
import type { Fix } from '../fixes/fix.ts';
import { readFixes } from '../fixes/fix-store.ts';
import { listPromotedIds } from '../unreviewed.ts';

/** The promoted fixes whose entry is in no worktree and no commit. */
async function findLostFixes(ref: BoardRef, promoted: readonly Fix[]): Promise<Fix[]> {
  if (promoted.length === 0) return [];
  const readers = [ref.checkout, ...listSiblings(ref.checkout)].map((checkout) =>
    openRecordReader(checkout, ref.project),
  );
  const missing = promoted.filter(
    (fix) => !readers.some((read) => read(fix.promoted?.entryId ?? '')?.includes(fix.id)),
  );
  const committed = await findCommitted(
    ref,
    missing.map(({ id }) => ({ proof: id, keptAt: 0 })),
  );
  return missing.filter(({ id }) => !committed.has(id));
}

/** The clone's fixes that no entry holds, oldest first, whichever board they belong on. */
export async function listWaitingFixes(board: Board): Promise<Fix[]> {
  const { checkout } = board.ref;
  const absent = [...readFixes(checkout).values()].filter(({ id }) => !listPromotedIds(board).has(id));
  const lost = new Set<Fix>();
  for (const [project, fixes] of indexBy(absent, ({ promoted }) => (promoted ? [promoted.project] : []))) {
    // A board that another branch has and this one lacks cannot be searched, so its fixes count as shared.
    const ref =
      project === board.project ? board.ref : listBoards(checkout).boards.find((one) => one.project === project);
    for (const fix of ref ? await findLostFixes(ref, fixes) : []) lost.add(fix);
  }
  return absent.filter((fix) => !fix.promoted || lost.has(fix));
}
