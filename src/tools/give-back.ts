import { existsSync } from 'node:fs';
import { allClaims, type Claim, claimChange } from '../board/claims.ts';
import { entriesNamed } from '../memory/hypotheses.ts';
import type { EntryRef } from '../sessions/events.ts';
import { cancelSession } from '../sessions/handover.ts';
import { findSession } from '../sessions/in-flight.ts';
import { record, sessionState } from '../sessions/journal.ts';
import { isSameEntry } from '../sessions/session-state.ts';
import type { Board } from '../store/board.ts';
import { listBoards } from '../store/boards.ts';
import { openCheckout } from '../store/checkout.ts';
import { commit, exclusively } from '../store/commit.ts';
import { loadBoard } from '../store/scan.ts';
import { Call } from './call.ts';

/** Puts an entry that its holder had begun back among the open ones, in the worktree where it was begun. */
export async function reopenBegun(call: Call, { project, entry: id, root }: Claim): Promise<void> {
  const there = existsSync(root) && root !== call.checkout.root ? new Call(openCheckout(root), call.caller) : call;
  const isBegun = (board: Board): boolean =>
    !board.duplicates.has(id) &&
    entriesNamed(board, [id]).some(({ status, needs }) => status === 'in_progress' && needs !== 'resolved');
  // Its project may be gone, and the claim must be freed all the same.
  const ref = listBoards(there.checkout).boards.find((board) => board.project === project);
  if (!ref || !isBegun(await loadBoard(ref, (record) => record.id === id))) return;
  const { updateEntry } = await import('../board/update-entry.ts');
  await there.write(
    ref,
    (draft) => isBegun(draft.board) && updateEntry(draft, { entry_id: id, status: 'open', force: true }),
  );
}

/** Frees a session's claim on an entry that it will not finish. */
export async function giveUp(call: Call, session: string, ref: EntryRef): Promise<void> {
  const { checkout } = call;
  const findClaim = (): Claim | undefined =>
    allClaims(checkout).find((claim) => claim.session === session && isSameEntry(claim, ref));
  const claim = findClaim();
  if (!claim) return;
  await reopenBegun(call, claim);
  await exclusively(
    checkout,
    () => findClaim() && commit(checkout, [claimChange(checkout, ref.project, ref.entry, undefined)]),
  );
}

/** Ends a run that was cut short, when the session turns to other work. */
export async function dropRun(call: Call, session: string): Promise<void> {
  const { step, loop } = sessionState(call.checkout, session);
  const held = loop.run ?? step;
  if (!held) return;
  await giveUp(call, session, held);
  record(call.checkout, session, { type: 'loop_end', reason: `${held.entry} was left for other work.` });
}

/** Ends a session on the board, and puts what it had begun back in the ready queue. */
export async function cancel(call: Call, typed: string): Promise<{ session_id: string; released: string[] }> {
  for (const claim of findSession(call.checkout, typed).claims) await reopenBegun(call, claim);
  return exclusively(call.checkout, () => cancelSession(call.checkout, typed));
}
