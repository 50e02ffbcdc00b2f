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

export const LEASE_MS = 30 * 60_000;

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
}

const nameClaimFile = (project: string, entry: string): string => basename(`${project}@${entry}.json`);

function readClaim(checkout: Checkout, file: string): Claim | undefined {
  const stored = readState<StoredClaim>(statePath(checkout, 'claims', file), STORED_CLAIM);
  if (!stored?.session) return undefined;
  const { lastActive, liveness } = readPresence(checkout, stored.session);
  const expiresAt = Math.max(stored.claimedAt, lastActive) + LEASE_MS;
  return { ...stored, expiresAt, holder: liveness, isLive: liveness !== 'ended' && Date.now() < expiresAt };
}

export function claimOn({ checkout, project }: BoardRef, entry: string): Claim | undefined {
  return readClaim(checkout, nameClaimFile(project, entry));
}

/** Every claim of the clone, lapsed ones too. */
export function allClaims(checkout: Checkout): Claim[] {
  return namesIn(statePath(checkout, 'claims'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readClaim(checkout, name) ?? [])
    .sort((a, b) => compareIds(a.entry, b.entry));
}

export function liveClaims({ checkout, project }: BoardRef): Claim[] {
  return allClaims(checkout).filter((claim) => claim.isLive && claim.project === project);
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
  if (held?.isLive && held.session !== session)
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
  if (!held || (held.session !== session && !force)) {
    return { ...outcome, result: 'owner_mismatch_or_missing', released: false, ...(held && describeHolder(held)) };
  }
  setClaim(draft, id, undefined);
  return { ...outcome, result: 'released', released: true, holder: held.session };
}
