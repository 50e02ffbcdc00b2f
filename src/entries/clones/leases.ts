import { fingerprint } from '../../common/digest.ts';
import { isOneOf } from '../../records/kinds.ts';
import type { BoardRef } from '../../store/boards.ts';
import { namesIn } from '../../store/files/files.ts';
import { sharesClaims } from '../../store/remote/settings.ts';
import { knownSlots, type Slots, sharingPath } from '../../store/remote/slots.ts';
import type { FileChange } from '../../store/writing/transaction.ts';

/* A lease is what the remote knows of a claim. */

export const LEASE_MS = 30 * 60_000;

/**
 * `lapsed`: its session ended or fell silent. `freed`: another clone released it by force. `stepped` and `resolved`:
 * it was given back with progress that other clones may not have merged.
 */
const STATES = ['held', 'lapsed', 'freed', 'stepped', 'resolved'] as const;

export interface LeaseValue {
  state: (typeof STATES)[number];
  /** Random, and new for each claim, so it says nothing about a person, a machine or a session. */
  token: string;
  /** By the holder's clock: its last renewal, or for `stepped` the time in the step's comment. */
  at: number;
  /** When some clone found `at` too far from its own clock. */
  noticed?: number;
}

export interface Lease extends LeaseValue {
  entry: string;
  /** When this clone first saw it as it is. */
  since: number;
}

const VALUE = /^([a-z]+)\.([0-9a-f]{12})\.(\d{1,15})(?:\+(\d{1,15}))?$/;
const KEY = /^claims\/([A-Z]\d{3,9})$/;

export const leaseKey = (entry: string): string => `claims/${entry}`;

export function formatLease({ state, token, at, noticed }: LeaseValue): string {
  return `${state}.${token}.${at}${noticed ? `+${noticed}` : ''}`;
}

/** By entry. A value of another form counts as no lease. */
export function parseLeases(slots: Slots): Map<string, Lease> {
  const leases = new Map<string, Lease>();
  for (const [key, { value, since }] of Object.entries(slots)) {
    const [, entry] = KEY.exec(key) ?? [];
    const [, state, token = '', at, noticed] = VALUE.exec(value) ?? [];
    if (!entry || !isOneOf(STATES, state)) continue;
    leases.set(entry, { entry, since, state, token, at: Number(at), noticed: Number(noticed) || undefined });
  }
  return leases;
}

/** Either its holder is dead or one of the two clocks is wrong. */
export function looksDead({ at }: Lease): boolean {
  return Math.abs(Date.now() - at) > LEASE_MS;
}

/**
 * Git tells no server time, and the holder's clock may be wrong, so a lease ends once this clone has seen it unchanged
 * for its whole length. A short-lived clone would never get that far, so it may go on from another's `noticed`.
 */
export function leaseEnd(lease: Lease): number {
  if (lease.state !== 'held') return lease.since;
  const noticed = lease.noticed && looksDead(lease) ? lease.noticed : lease.since;
  return Math.min(lease.since, noticed) + LEASE_MS;
}

export function isHeld(lease: Lease): boolean {
  return lease.state === 'held' && Date.now() < leaseEnd(lease);
}

/** Tells one claim from a later one on the same entry. It stays in the clone. */
export function claimPrint({
  entry,
  session,
  claimedAt,
}: {
  entry: string;
  session: string;
  claimedAt: number;
}): string {
  return fingerprint([entry, session, claimedAt]);
}

/** Stands for a claim's print where this clone wants the lease gone, whoever made it. */
export const RELEASED = 'released';

/**
 * The file that says whose a token is. A clone has no name of its own, since copies of one folder or of one machine's
 * image would share it.
 */
export function tokenPath(ref: BoardRef, token: string, print: string): string {
  return sharingPath(ref, 'tokens', `${token}.${print}`);
}

/** The print of each token's claim, by token. */
export function readTokens(ref: BoardRef): Map<string, string> {
  const names = namesIn(sharingPath(ref, 'tokens')).filter((name) => !name.startsWith('.'));
  // A release outranks a print, which it follows in this order.
  return new Map(names.sort().map((name) => name.split('.') as [string, string]));
}

/** The file change that has the next exchange end a lease, whoever made it. */
export function releaseChange(ref: BoardRef, { token }: Lease): FileChange {
  return { path: tokenPath(ref, token, RELEASED), text: '' };
}

/** The leases as they were last seen. This never waits for the remote. */
export function knownLeases(ref: BoardRef): Lease[] {
  return sharesClaims(ref) ? [...parseLeases(knownSlots(ref)).values()] : [];
}

export function leasesElsewhere(ref: BoardRef): Lease[] {
  const leases = knownLeases(ref);
  const tokens = leases.length > 0 ? readTokens(ref) : undefined;
  return leases.filter(({ token, state }) => !tokens?.has(token) && state !== 'freed');
}
