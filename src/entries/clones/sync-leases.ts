import { DAY_MS } from '../../common/dates.ts';
import type { BoardRef } from '../../store/boards.ts';
import { deleteFile, tryStat } from '../../store/files/files.ts';
import { type Errand, exchange } from '../../store/remote/exchange.ts';
import { listUnshared } from '../../store/remote/id-counter.ts';
import { leaveNotice } from '../../store/remote/notices.ts';
import { reserveIds } from '../../store/remote/reserve-ids.ts';
import { knownSlots, type Slots } from '../../store/remote/slots.ts';
import { exclusively, transact } from '../../store/writing/transaction.ts';
import { type Claim, claimChange, localClaims } from '../claims.ts';
import { claimPrint, type Lease, parseLeases, readTokens, tokenPath } from './leases.ts';
import { type LeasePlan, planLeases } from './plan-leases.ts';

function describeLoss({ entry, session }: Claim, { state }: Lease): string {
  const cause = {
    held: 'another clone holds it',
    lapsed: 'another clone took it',
    freed: 'another clone released it by force',
    stepped: 'another clone has finished that step',
    resolved: 'another clone has resolved it',
  }[state];
  return `Session ${session} has lost its claim on ${entry}, because ${cause}. Stop work on it. Its edits are untouched.`;
}

async function dropClaims(ref: BoardRef, lost: LeasePlan['lost']): Promise<void> {
  await exclusively(ref.checkout, (lock) => {
    const standing = new Set(localClaims(ref).map(claimPrint));
    for (const { claim, to } of lost.filter(({ claim }) => standing.has(claimPrint(claim)))) {
      if (claim.isLive) leaveNotice(ref, claim.root, [claim.entry, claim.session], describeLoss(claim, to));
      transact(lock, [claimChange(ref.checkout, ref.project, claim.entry, undefined)]);
    }
  });
}

function forgetOldTokens(ref: BoardRef, slots: Slots): void {
  const inUse = new Set([...parseLeases(slots).values()].map(({ token }) => token));
  for (const [token, print] of readTokens(ref)) {
    const path = tokenPath(ref, token, print);
    // A new one may be in a push that is still under way.
    if (!inUse.has(token) && Date.now() - (tryStat(path)?.mtimeMs ?? 0) > DAY_MS) deleteFile(path);
  }
}

/**
 * Makes the remote agree with the clone's claims, and drops those that another clone was first to. The claim files are
 * the whole intent, so this also makes up for a crash, or for a time without the remote. False when it cannot be used.
 * With `list` it learns of other clones' claims even if there is nothing to send.
 */
export async function syncLeases(errand: Errand, ref: BoardRef, list = false): Promise<boolean> {
  if (listUnshared(ref).length > 0 && !(await reserveIds(errand, ref))) return false;
  const due = planLeases(ref, knownSlots(ref));
  // No claim is dropped on old news.
  const mustList = list || due.lost.length > 0;
  if (!mustList && due.changes.size === 0) return true;
  let lost: LeasePlan['lost'] = [];
  const replan = (slots: Slots): LeasePlan['changes'] => {
    const plan = planLeases(ref, slots);
    lost = plan.lost;
    return plan.changes;
  };
  const slots = await exchange(errand, ref, replan, mustList);
  if (lost.length > 0) await dropClaims(ref, lost);
  if (slots) forgetOldTokens(ref, slots);
  return slots !== undefined;
}
