import { basename } from 'node:path';
import { timestamp } from '../common/dates.ts';
import { compareIds, normalizeId } from '../records/ids.ts';
import { AN_ENTRY_OR_LEARNING, isResolved } from '../records/record.ts';
import type { BoardRef } from '../store/boards.ts';
import { type Checkout, statePath, writableStatePath } from '../store/checkout.ts';
import { namesIn } from '../store/files/files.ts';
import { isNumber, isText, objectWith, optional, readState } from '../store/files/state-files.ts';
import type { Liveness } from '../store/liveness.ts';
import { readPresence } from '../store/presence.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { FileChange } from '../store/writing/transaction.ts';
import { isHeld, LEASE_MS, type Lease, leaseEnd, leasesElsewhere, releaseChange } from './clones/leases.ts';

interface StoredClaim {
  project: string;
  entry: string;
  session: string;
  /** The checkout that it was taken in. */
  root: string;
  claimedAt: number;
  /** The entry's file, which tells it from another clone's entry with the same id. */
  file?: string;
}

const STORED_CLAIM = objectWith({
  project: isText,
  entry: isText,
  session: isText,
  root: isText,
  claimedAt: isNumber,
  file: optional(isText),
});

/** A lease on an entry across all worktrees. Anything that its session does renews it. */
export interface Claim extends StoredClaim {
  expiresAt: number;
  holder: Liveness;
  /** False once it may be taken over. */
  isLive: boolean;
  /** It is another clone's, of which only the lease is known. */
  isRemote?: boolean;
}

const nameClaimFile = (project: string, entry: string): string => basename(`${project}@${entry}.json`);

function readClaim(checkout: Checkout, file: string): Claim | undefined {
  const stored = readState<StoredClaim>(statePath(checkout, 'claims', file), STORED_CLAIM);
  if (!stored?.session) return undefined;
  const { lastActive, liveness } = readPresence(checkout, stored.session);
  const expiresAt = Math.max(stored.claimedAt, lastActive) + LEASE_MS;
  return { ...stored, expiresAt, holder: liveness, isLive: liveness !== 'ended' && Date.now() < expiresAt };
}

function toRemoteClaim({ project }: BoardRef, lease: Lease): Claim[] {
  const { entry, token, state, since: claimedAt } = lease;
  if (state !== 'held' && state !== 'lapsed') return [];
  const timing = { claimedAt, expiresAt: leaseEnd(lease), isLive: isHeld(lease) };
  return [
    { project, entry, session: `remote-${token}`, root: 'another clone', ...timing, holder: 'unknown', isRemote: true },
  ];
}

/** One claim for each entry. A live one on the remote outranks this clone's, and a lapsed one does not. */
function withRemoteClaims(ref: BoardRef, own: readonly Claim[]): Map<string, Claim> {
  const remote = leasesElsewhere(ref).flatMap((lease) => toRemoteClaim(ref, lease));
  return new Map([...remote, ...own, ...remote.filter(({ isLive }) => isLive)].map((claim) => [claim.entry, claim]));
}

export function claimOn(ref: BoardRef, entry: string): Claim | undefined {
  const own = readClaim(ref.checkout, nameClaimFile(ref.project, entry));
  return withRemoteClaims(ref, own ? [own] : []).get(entry);
}

/** Every claim of this clone's sessions, lapsed ones too. */
export function allClaims(checkout: Checkout): Claim[] {
  return namesIn(statePath(checkout, 'claims'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readClaim(checkout, name) ?? [])
    .sort((a, b) => compareIds(a.entry, b.entry));
}

export function localClaims({ checkout, project }: BoardRef): Claim[] {
  return allClaims(checkout).filter((claim) => claim.project === project);
}

/** A board's claims by entry, with lapsed ones and those of other clones. */
export function boardClaims(ref: BoardRef): Map<string, Claim> {
  return withRemoteClaims(ref, localClaims(ref));
}

export function liveClaims(ref: BoardRef): Claim[] {
  return [...boardClaims(ref).values()].filter(({ isLive }) => isLive).sort((a, b) => compareIds(a.entry, b.entry));
}

/** The file change that gives an entry to a session, or with no session frees it. */
export function claimChange(
  checkout: Checkout,
  project: string,
  entry: string,
  session: string | undefined,
  file?: string,
): FileChange {
  const stored =
    session && ({ project, entry, session, root: checkout.root, claimedAt: Date.now(), file } satisfies StoredClaim);
  return {
    path: writableStatePath(checkout, 'claims', nameClaimFile(project, entry)),
    text: stored ? JSON.stringify(stored) : null,
  };
}

export function setClaim(draft: Draft, entry: string, session: string | undefined): void {
  const { board } = draft;
  const file = board.duplicates.has(entry) ? claimOn(board.ref, entry)?.file : board.find(entry)?.file;
  const { path, text } = claimChange(board.ref.checkout, board.project, entry, session, file);
  draft.write(path, text);
}

/** Frees an entry from whoever holds it, and from the mark of progress that another clone left on it. */
export function freeEntry(draft: Draft, entry: string): void {
  const { ref } = draft.board;
  setClaim(draft, entry, undefined);
  const lease = leasesElsewhere(ref).find((lease) => lease.entry === entry);
  const change = lease && releaseChange(ref, lease);
  if (change) draft.write(change.path, change.text);
}

/** Moves a claim to the new id of a renumbered entry. */
export function moveClaim(draft: Draft, claim: Claim, entry: string, file: string): void {
  const { project, session, root, claimedAt } = claim;
  const moved: StoredClaim = { project, entry, session, root, claimedAt, file };
  const path = writableStatePath(draft.board.ref.checkout, 'claims', nameClaimFile(project, entry));
  draft.write(path, JSON.stringify(moved));
  setClaim(draft, claim.entry, undefined);
}

export interface Holder {
  holder: string;
  worktree: string;
  expires_at: string;
}

type ClaimResult = Partial<Holder> & { entry_id: string; result: 'acquired' | 'contended'; acquired: boolean };
type ReleaseResult = Partial<Holder> & {
  entry_id: string;
  result: 'released' | 'owner_mismatch_or_missing';
  released: boolean;
};

export function describeHolder(claim: Claim): Holder {
  return { holder: claim.session, worktree: claim.root, expires_at: timestamp(claim.expiresAt) };
}

export function claimEntry(draft: Draft, typed: string, session: string): ClaimResult {
  const { id } = draft.board.require(typed, AN_ENTRY_OR_LEARNING);
  const held = claimOn(draft.board.ref, id);
  const outcome = { action: 'claim', entry_id: id };
  if (held?.isLive && (held.isRemote || held.session !== session))
    return { ...outcome, result: 'contended', acquired: false, ...describeHolder(held) };
  setClaim(draft, id, session);
  const before = held && (held.session === session ? { renewed: true } : { taken_over_from: held.session });
  return { ...outcome, result: 'acquired', acquired: true, expires_at: timestamp(Date.now() + LEASE_MS), ...before };
}

/** The entry need not exist here: it may have been deleted, or be on another branch. */
export function releaseEntry(draft: Draft, typed: string, session: string | undefined, force: boolean): ReleaseResult {
  const id = normalizeId(typed);
  const held = claimOn(draft.board.ref, id);
  const outcome = { action: 'release', entry_id: id };
  // Resolving an entry releases its claim, so a release after that succeeds too.
  if (!held && draft.board.all(id).some(isResolved)) return { ...outcome, result: 'released', released: true };
  const isMarked = leasesElsewhere(draft.board.ref).some(({ entry }) => entry === id);
  if (!(force ? held || isMarked : held && held.session === session)) {
    return { ...outcome, result: 'owner_mismatch_or_missing', released: false, ...(held && describeHolder(held)) };
  }
  if (force || held?.isRemote) freeEntry(draft, id);
  else setClaim(draft, id, undefined);
  return { ...outcome, result: 'released', released: true, holder: held?.session };
}
