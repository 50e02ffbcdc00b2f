import { sep } from 'node:path';
import { indexBy, unique } from '../../common/collections.ts';
import { BoardError, explainSystemError } from '../../common/errors.ts';
import { compareText, joinSome } from '../../common/text.ts';
import { allClaims, type Claim } from '../../entries/claims.ts';
import { LEASE_MS } from '../../entries/clones/leases.ts';
import { type Checkout, statePath } from '../../store/checkout.ts';
import type { Liveness } from '../../store/liveness.ts';
import { readPresence } from '../../store/presence.ts';
import type { HostName } from '../journal/events.ts';
import { JOURNALS, journalName, journalNames, sessionState, stateOfJournal } from '../journal/journal.ts';
import { getRunId, newState, type SessionState } from '../journal/session-state.ts';
import { modeName, readModesAt } from '../modes.ts';
import { isSpent } from './spent-claims.ts';

export interface SessionRow {
  session_id: string;
  run_id: string;
  state: 'running' | 'paused' | 'interrupted' | 'ended' | 'cancelled' | 'handed over';
  /** Which of `claims` it is working on. */
  entry: string | null;
  claims: string[];
  mode: string;
  step: string | null;
  worktree: string;
  last_activity: string;
  /** Whether its host's process is still there. */
  process: Liveness;
  host?: HostName;
}

export interface SessionList {
  /** Latest activity first. */
  sessions: SessionRow[];
  /** Each journal that cannot be read, with the cause. */
  unreadable: string[];
}

const IN_FLIGHT = new Set(['running', 'paused', 'interrupted']);

/** Whether a turn is unfinished. It does not count if the user quit the session before any file was edited. */
function hasOpenTurn({ turn, closed }: SessionState): boolean {
  return turn !== undefined && (turn.edited.size > 0 || closed !== 'ended');
}

function describeStep({ step, loop, turn }: SessionState): string | null {
  return step?.discipline ?? [...loop.stages.keys()].at(-1) ?? (turn ? 'mid-turn' : null);
}

function toRow(checkout: Checkout, state: SessionState, claims: readonly Claim[]): SessionRow {
  const { session, closed, step, root } = state;
  const { lastActive, liveness } = readPresence(checkout, session);
  const last = Math.max(lastActive, Date.parse(state.lastAt) || 0, ...claims.map(({ claimedAt }) => claimedAt));
  // A step counts only through its claim, because another session may have taken the entry over.
  const isUnfinished = (): boolean =>
    (hasOpenTurn(state) && !step) || claims.some((claim) => !isSpent(checkout, claim));
  const isPresent = liveness === 'alive' || (liveness === 'unknown' && Date.now() - last < LEASE_MS);
  // A client without hooks never reports its end, so it counts as running only while it has a claim or a mode.
  const isKnownOpen = !closed && (state.hasHooks || state.mode.mode !== 'passive');
  const chooseState = (): SessionRow['state'] => {
    if (isPresent && (claims.length > 0 || isKnownOpen)) return readModesAt(root).isPaused ? 'paused' : 'running';
    return isUnfinished() ? 'interrupted' : (closed ?? 'ended');
  };
  return {
    session_id: session,
    run_id: getRunId(state),
    state: chooseState(),
    entry: (claims.find(({ entry }) => entry === step?.entry) ?? claims[0])?.entry ?? null,
    claims: claims.map(({ entry }) => entry),
    mode: state.loop.run ? 'run' : modeName(state.mode),
    step: describeStep(state),
    worktree: root,
    last_activity: new Date(last).toISOString(),
    process: liveness,
    host: state.host,
  };
}

interface Journals {
  known: Omit<Session, 'row'>[];
  unreadable: string[];
}

/**
 * Reads the journals named in `among`, and keeps the sessions that are wanted and all that hold a claim. Writes
 * nothing.
 */
function readSessions(
  checkout: Checkout,
  among = journalNames(checkout),
  isWanted = (_state: SessionState): boolean => true,
): Journals {
  const claims = indexBy(allClaims(checkout), ({ session }) => [session]);
  const states = new Map<string, SessionState>();
  const unreadable: string[] = [];
  const folder = statePath(checkout, JOURNALS);
  for (const name of unique([...among, ...[...claims.keys()].map(journalName)])) {
    const path = folder + sep + name;
    try {
      const state = stateOfJournal(path);
      if (state && (isWanted(state) || claims.has(state.session))) states.set(state.session, state);
    } catch (error) {
      unreadable.push(`${path}: ${explainSystemError(error)}`);
    }
  }
  for (const [session, [claim]] of claims) {
    if (!states.has(session)) states.set(session, newState(session, claim?.root));
  }
  return {
    known: [...states.values()].map((state) => ({ state, claims: claims.get(state.session) ?? [] })),
    unreadable,
  };
}

function toRows(checkout: Checkout, known: Journals['known']): SessionRow[] {
  return known
    .map(({ state, claims }) => toRow(checkout, state, claims))
    .sort((a, b) => compareText(b.last_activity, a.last_activity) || compareText(a.session_id, b.session_id));
}

/** The sessions that are running or paused, or that stopped with work unfinished. */
export function listSessions(checkout: Checkout, among?: string[]): SessionList {
  const { known, unreadable } = readSessions(checkout, among, ({ closed, turn }) => !closed || turn !== undefined);
  return { sessions: toRows(checkout, known).filter(({ state }) => IN_FLIGHT.has(state)), unreadable };
}

export interface Session {
  state: SessionState;
  claims: Claim[];
  row: SessionRow;
}

/** By session id, the start of one, or run id. */
export function findSession(checkout: Checkout, typed: string): Session {
  const claims = allClaims(checkout);
  const isKnown = sessionState(checkout, typed).lastAt !== '' || claims.some(({ session }) => session === typed);
  const id = isKnown ? typed : searchSessions(checkout, typed);
  const state = sessionState(checkout, id);
  const held = claims.filter(({ session }) => session === id);
  return { state, claims: held, row: toRow(checkout, state, held) };
}

function searchSessions(checkout: Checkout, typed: string): string {
  const rows = toRows(checkout, readSessions(checkout).known);
  const ofRun = rows.filter(({ run_id }) => run_id === typed);
  const holder =
    ofRun.find(({ claims }) => claims.length > 0) ?? ofRun.find(({ state }) => state !== 'handed over') ?? ofRun[0];
  const ids = holder
    ? [holder.session_id]
    : rows.map(({ session_id }) => session_id).filter((id) => id.startsWith(typed));
  if (ids[0] && ids.length === 1) return ids[0];
  if (ids.length > 1) throw new BoardError(`${JSON.stringify(typed)} starts several session ids: ${joinSome(ids, 5)}.`);
  throw new BoardError(
    `No session ${JSON.stringify(typed)} is known here. "engineering-board resume --list" shows them.`,
  );
}
