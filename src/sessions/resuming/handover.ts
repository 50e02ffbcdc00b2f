import { existsSync, rmSync } from 'node:fs';
import { BoardError } from '../../common/errors.ts';
import { clip, oneLine } from '../../common/text.ts';
import { claimChange } from '../../entries/claims.ts';
import { LEASE_MS } from '../../entries/clones/leases.ts';
import { type Checkout, checkoutKey, statePath, writableStatePath } from '../../store/checkout.ts';
import { replaceFile } from '../../store/files/files.ts';
import { arrayOf, isNumber, isText, objectWith, readState } from '../../store/files/state-files.ts';
import { notePresence } from '../../store/presence.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import { type FileChange, transact } from '../../store/writing/transaction.ts';
import type { EntryRef, SessionEvent } from '../journal/events.ts';
import { recordEvents, sessionState } from '../journal/journal.ts';
import { isSameEntry } from '../journal/session-state.ts';
import { assignMode, modesChange, pauseNotice, readModes, readModesAt, sessionMode } from '../modes.ts';
import { findSession, type Session } from './in-flight.ts';

/** What the next session needs in order to carry on. */
export type Handover = {
  from: string;
  session_id: string;
  run_id: string;
  mode: string;
  claims: string[];
  worktree: string;
  task: string | null;
  step: string | null;
  files: string[];
  last_result: string | null;
  next: string;
  /** The command and arguments that reopen the old conversation in its host. */
  reopen?: string[];
};

const MOST_FILES = 15;
const REOPEN = { claude: '--resume', codex: 'resume', copilot: '--resume', gemini: '--resume' };

function nextAction({ state, row }: Session, to: string): string {
  const loop = `Call board_session with action "next" and session_id "${to}", and do what it says.`;
  if (state.step)
    return `Look at the files already touched, since the ${state.step.discipline} step of ${state.step.entry} was not reported. ${loop}`;
  if (state.mode.mode !== 'passive' || state.loop.run) return loop;
  if (row.entry)
    return `Read ${row.entry} and the uncommitted changes, finish it, then release the claim with session_id "${to}".`;
  return 'Look at the uncommitted changes, and finish the task.';
}

function buildHandover(old: Session, to: string): Handover {
  const { state, row } = old;
  const shorten = (text: string | undefined): string | null => (text ? clip(oneLine(text), 300) : null);
  return {
    from: state.session,
    session_id: to,
    run_id: row.run_id,
    mode: row.mode,
    claims: row.claims,
    worktree: row.worktree,
    task: shorten(state.task) ?? (row.entry && `Work on ${row.entry}`),
    step: row.step,
    files: [...(state.edited.size > 0 ? state.edited : state.touched)].slice(-MOST_FILES),
    last_result: shorten(state.lastResult),
    next: nextAction(old, to),
    reopen: state.host && [state.host, REOPEN[state.host], state.session],
  };
}

/** The file change that removes a session from its mode file. Empty if that worktree is gone. */
function leaveMode(checkout: Checkout, { state }: Session): FileChange[] {
  const theirs = { ...checkout, root: state.modeRoot ?? state.root };
  const modes = readModesAt(theirs.root);
  return existsSync(theirs.root) && modes.sessions.delete(state.session) ? [modesChange(theirs, modes)] : [];
}

/** The events to copy into the new session's journal, so that it can carry on and can itself be resumed. */
function inheritedEvents({ state, row, claims }: Session): SessionEvent[] {
  const { step, loop } = state;
  const isHeld = (ref: EntryRef): boolean => claims.some((claim) => isSameEntry(claim, ref));
  return [
    { type: 'resumed', from: state.session, run: row.run_id, task: state.task, result: state.lastResult },
    ...[...state.edited].slice(-MOST_FILES).map((path): SessionEvent => ({ type: 'file', path, edited: true })),
    ...claims.map(({ project, entry }): SessionEvent => ({ type: 'claim', project, entry })),
    ...(loop.run && isHeld(loop.run) ? [{ type: 'run', ...loop.run } as const] : []),
    ...(step && isHeld(step) ? [{ type: 'step', ...step } as const] : []),
  ];
}

function refuseIfAlready({ row }: Session, states: readonly string[]): void {
  if (states.includes(row.state))
    throw new BoardError(`Session ${row.session_id} was ${row.state} already. Its run id is ${row.run_id}.`);
}

/** Gives a session's claims and mode to the session `to`, which works in `checkout`. */
export function resumeSession(lock: WriteLock, typed: string, to: string, force = false): Handover {
  const { checkout } = lock;
  const old = findSession(checkout, typed);
  const { state, row, claims } = old;
  const handover = buildHandover(old, to);
  if (state.session === to) return handover;
  refuseIfAlready(old, ['handed over', 'cancelled']);
  if (row.process === 'alive' && !force) {
    throw new BoardError(
      `Session ${state.session} is still running, and its work would be done twice. End it first, or use force.`,
    );
  }
  const modes = readModes(checkout);
  if (modes.isPaused) throw new BoardError(pauseNotice(modes));
  const mode = sessionMode(checkout, state.session, modes);
  const takesMode = mode.mode !== 'passive' && assignMode(checkout, modes, to, mode);
  modes.sessions.delete(state.session);
  const inherited = inheritedEvents(old);
  notePresence(checkout, to, {});
  transact(lock, [
    ...claims.map(({ project, entry, file }) => claimChange(checkout, project, entry, to, file)),
    ...(mode.mode === 'passive' ? [] : [modesChange(checkout, modes)]),
    ...((state.modeRoot ?? state.root) === checkout.root ? [] : leaveMode(checkout, old)),
  ]);
  if (takesMode) inherited.push({ type: 'mode', root: checkout.root, ...mode });
  recordEvents(checkout, to, ...inherited);
  recordEvents(checkout, state.session, { type: 'handed_over', to });
  return handover;
}

export function cancelSession(lock: WriteLock, typed: string): { session_id: string; released: string[] } {
  const { checkout } = lock;
  const old = findSession(checkout, typed);
  refuseIfAlready(old, ['handed over']);
  const releases = old.claims.map(({ project, entry }) => claimChange(checkout, project, entry, undefined));
  transact(lock, [...releases, ...leaveMode(checkout, old)]);
  recordEvents(checkout, old.state.session, { type: 'cancelled' });
  return { session_id: old.state.session, released: old.row.claims };
}

const waitingName = (checkout: Checkout): string => `handover-${checkoutKey(checkout)}.json`;

interface Waiting {
  session: string;
  until: number;
}

const WAITING = arrayOf(objectWith({ session: isText, until: isNumber }));

/** Oldest first, without those that were since resumed or cancelled. */
function waitingIn(checkout: Checkout): Waiting[] {
  const all = readState<Waiting[]>(statePath(checkout, waitingName(checkout)), WAITING) ?? [];
  return all.filter(({ session, until }) => Date.now() < until && !sessionState(checkout, session).closed);
}

function saveWaiting(checkout: Checkout, waiting: readonly Waiting[]): void {
  const path = writableStatePath(checkout, waitingName(checkout));
  if (waiting.length > 0) replaceFile(path, JSON.stringify(waiting));
  else rmSync(path, { force: true });
}

/** From a plain terminal there is no new session yet, so the work waits for the next one to start in this checkout. */
export function leaveForNextSession(lock: WriteLock, session: string): void {
  const { checkout } = lock;
  saveWaiting(checkout, [...waitingIn(checkout), { session, until: Date.now() + LEASE_MS }]);
}

export function hasWaitingHandover(checkout: Checkout): boolean {
  return existsSync(statePath(checkout, waitingName(checkout)));
}

/** Resumes the oldest waiting session. If that throws, it stays in the queue for the next session. */
export function takeWaitingHandover(lock: WriteLock, session: string): Handover | undefined {
  const { checkout } = lock;
  const [first, ...rest] = waitingIn(checkout);
  const handover = first && resumeSession(lock, first.session, session);
  saveWaiting(checkout, rest);
  return handover;
}
