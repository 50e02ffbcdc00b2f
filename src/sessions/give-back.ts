import { existsSync } from 'node:fs';
import { allClaims, type Claim, claimChange } from '../entries/claims.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import type { Board } from '../store/board.ts';
import { listBoards } from '../store/boards.ts';
import { openCheckout } from '../store/checkout.ts';
import { loadBoard } from '../store/scan.ts';
import { exclusively, transact } from '../store/writing/transaction.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { EntryRef } from './journal/events.ts';
import { recordEvents, sessionState } from './journal/journal.ts';
import { isSameEntry } from './journal/session-state.ts';
import { cancelSession } from './resuming/handover.ts';
import { findSession } from './resuming/in-flight.ts';

/** Sets a claimed entry from in progress back to open, in the worktree where it was claimed. */
export async function reopenBegun(workspace: Workspace, { project, entry: id, root }: Claim): Promise<void> {
  const there =
    existsSync(root) && root !== workspace.checkout.root
      ? new Workspace(openCheckout(root), workspace.caller)
      : workspace;
  const isBegun = (board: Board): boolean =>
    !board.duplicates.has(id) &&
    entriesNamed(board, [id]).some(({ status, needs }) => status === 'in_progress' && needs !== 'resolved');
  // A missing project is not an error, because the caller must still free the claim.
  const ref = listBoards(there.checkout).boards.find((board) => board.project === project);
  if (!ref || !isBegun(await loadBoard(ref, (record) => record.id === id))) return;
  const { updateEntry } = await import('../entries/update-entry.ts');
  await there.write(
    ref,
    (draft) => isBegun(draft.board) && updateEntry(draft, { entry_id: id, status: 'open', force: true }),
  );
}

/** Frees a session's claim on an entry that it will not finish. */
export async function giveUp(workspace: Workspace, session: string, ref: EntryRef): Promise<void> {
  const { checkout } = workspace;
  const findClaim = (): Claim | undefined =>
    allClaims(checkout).find((claim) => claim.session === session && isSameEntry(claim, ref));
  const claim = findClaim();
  if (!claim) return;
  await reopenBegun(workspace, claim);
  await exclusively(
    checkout,
    (lock) => findClaim() && transact(lock, [claimChange(checkout, ref.project, ref.entry, undefined)]),
  );
}

/** Gives up an unfinished `/board-run` or step, because the session is starting other work. */
export async function dropRun(workspace: Workspace, session: string): Promise<void> {
  const { step, loop } = sessionState(workspace.checkout, session);
  const held = loop.run ?? step;
  if (!held) return;
  await giveUp(workspace, session, held);
  recordEvents(workspace.checkout, session, { type: 'loop_end', reason: `${held.entry} was left for other work.` });
}

/** Ends a session on the board, and puts what it had begun back in the ready queue. */
export async function cancelAndReopen(
  workspace: Workspace,
  typed: string,
): Promise<{ session_id: string; released: string[] }> {
  for (const claim of findSession(workspace.checkout, typed).claims) await reopenBegun(workspace, claim);
  return exclusively(workspace.checkout, (lock) => cancelSession(lock, typed));
}
