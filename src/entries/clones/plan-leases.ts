import { randomBytes } from 'node:crypto';
import { DAY_MS } from '../../common/dates.ts';
import type { BoardRef } from '../../store/boards.ts';
import { readTrimmed, replaceFile } from '../../store/files/files.ts';
import { openRecordReader } from '../../store/record-reader.ts';
import type { SlotChanges, Slots } from '../../store/remote/slots.ts';
import { type Claim, localClaims } from '../claims.ts';
import { findLastStep, lacksProgress, saysResolved } from '../progress-elsewhere.ts';
import {
  claimPrint,
  formatLease,
  isHeld,
  type Lease,
  type LeaseValue,
  leaseEnd,
  leaseKey,
  looksDead,
  parseLeases,
  RELEASED,
  readTokens,
  tokenPath,
} from './leases.ts';

const RENEWAL_MS = 5 * 60_000;
/** How long the remote keeps a lease that has ended. */
const KEPT_MS = 7 * DAY_MS;

/** What would make the remote agree with this clone's claims. */
export interface LeasePlan {
  changes: SlotChanges;
  /** Claims that must yield to another clone's lease. */
  lost: { claim: Claim; to: Lease }[];
}

function readEntry(ref: BoardRef, root: string, entry: string): string {
  return openRecordReader({ ...ref.checkout, root }, ref.project)(entry) ?? '';
}

/** It is on disk before it is pushed, so a clone that dies in between still knows the lease for its own. */
function tokenFor(ref: BoardRef, claim: Claim, tokens: Map<string, string>): string {
  const print = claimPrint(claim);
  const [token = randomBytes(6).toString('hex')] = [...tokens].find(([, known]) => known === print) ?? [];
  if (!tokens.has(token)) replaceFile(tokenPath(ref, token, print), claim.root);
  tokens.set(token, print);
  return token;
}

function mustYield(ref: BoardRef, claim: Claim, lease: Lease, print: string | undefined): boolean {
  if (print) return lease.state === 'freed' && print === claimPrint(claim);
  // A claim that was taken in the knowledge of unmerged progress stands, as it does among worktrees.
  const isNews = lease.since >= claim.claimedAt;
  return isHeld(lease) || (isNews && lacksProgress(readEntry(ref, claim.root, claim.entry), lease));
}

/** What becomes of a lease of ours whose claim is gone. */
function giveBack(ref: BoardRef, { entry, token }: Lease, print: string): LeaseValue | null {
  const text = readEntry(ref, readTrimmed(tokenPath(ref, token, print)), entry);
  if (saysResolved(text)) return { state: 'resolved', token, at: Date.now() };
  const at = findLastStep(text);
  return at ? { state: 'stepped', token, at } : null;
}

/** The next value of a lease on an entry that this clone has no claim on. Undefined leaves it, and null deletes it. */
function tend(ref: BoardRef, lease: Lease, print: string | undefined): LeaseValue | null | undefined {
  const { state, token, at, noticed = Infinity } = lease;
  if (Date.now() > leaseEnd(lease) + KEPT_MS) return null;
  if (print === RELEASED) {
    // A holder that found its lease simply gone would put it back.
    if (state === 'held') return { state: 'freed', token, at };
    return state === 'freed' ? undefined : null;
  }
  if (print && state === 'freed') return null;
  if (print) return state === 'held' || state === 'lapsed' ? giveBack(ref, lease, print) : undefined;
  return isHeld(lease) && looksDead(lease) && noticed > Date.now() ? { ...lease, noticed: Date.now() } : undefined;
}

export function planLeases(ref: BoardRef, slots: Slots): LeasePlan {
  const plan: LeasePlan = { changes: new Map(), lost: [] };
  const change = (entry: string, next: LeaseValue | null | undefined): void => {
    if (next !== undefined) plan.changes.set(leaseKey(entry), next && formatLease(next));
  };
  const [leases, tokens] = [parseLeases(slots), readTokens(ref)];
  for (const claim of localClaims(ref)) {
    const lease = leases.get(claim.entry);
    const print = lease && tokens.get(lease.token);
    if (lease && mustYield(ref, claim, lease, print)) {
      plan.lost.push({ claim, to: lease });
      // The lease stays until the claim is gone, or the claim would be pushed again.
      leases.delete(claim.entry);
    } else if (claim.isLive) {
      const isFresh =
        lease?.state === 'held' && print === claimPrint(claim) && Math.abs(Date.now() - lease.at) < RENEWAL_MS;
      if (!isFresh) change(claim.entry, { state: 'held', token: tokenFor(ref, claim, tokens), at: Date.now() });
      leases.delete(claim.entry);
    } else if (lease && print && print !== RELEASED) {
      if (lease.state === 'held') change(claim.entry, { state: 'lapsed', token: lease.token, at: Date.now() });
      leases.delete(claim.entry);
    }
  }
  for (const lease of leases.values()) change(lease.entry, tend(ref, lease, tokens.get(lease.token)));
  return plan;
}
