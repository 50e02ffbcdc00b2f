import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DAY_MS, timestamp } from '../common/dates.ts';
import { BoardError } from '../common/errors.ts';
import { DISCIPLINES, isOneOf } from '../records/kinds.ts';
import { type Checkout, ensureLocalFolder, LOCAL_FOLDER, localBase, openCheckout } from '../store/checkout.ts';
import { readInside, replaceFile, tryStat } from '../store/files/files.ts';
import type { WriteLock } from '../store/writing/lock.ts';
import { type FileChange, transact } from '../store/writing/transaction.ts';
import type { Mode, SessionEvent } from './journal/events.ts';
import { recordEvents, sessionState } from './journal/journal.ts';
import { planPauseRecord } from './pauses.ts';

const MODE_FILE = `${LOCAL_FOLDER}/session-mode.json`;
const FORGOTTEN_MS = 30 * DAY_MS;

type SessionMode = Mode & { started_at: string };

/** The modes of one checkout. */
export interface Modes {
  isPaused: boolean;
  /** The file cannot be read. It may have said "paused", so it counts as that. */
  isDamaged: boolean;
  sessions: Map<string, SessionMode>;
}

/**
 * The file that marks a pause. It is in the worktree's git folder, so it survives `git clean`, `git stash` and a move.
 */
function pauseMarker({ git, stateDir }: Checkout): string {
  return join(git ? join(git.dir, relative(git.common, stateDir)) : stateDir, 'paused');
}

function readModeFile(checkout: Checkout): Modes {
  try {
    const { mode, sessions = {} } = JSON.parse(readInside(localBase(checkout), MODE_FILE)?.trim() ?? '{}');
    // Older releases (board format 1) kept the pause in this file.
    return { isPaused: mode === 'paused', isDamaged: false, sessions: new Map(Object.entries(sessions)) };
  } catch {
    return { isPaused: true, isDamaged: true, sessions: new Map() };
  }
}

export function readModes(checkout: Checkout): Modes {
  const modes = readModeFile(checkout);
  return { ...modes, isPaused: modes.isPaused || existsSync(pauseMarker(checkout)) };
}

/** When the pause that is in force began, going by the files that mark it. */
export function findPauseStart(checkout: Checkout): number | undefined {
  if (!readModes(checkout).isPaused) return undefined;
  const marks = [
    pauseMarker(checkout),
    ...(readModeFile(checkout).isPaused ? [join(localBase(checkout), MODE_FILE)] : []),
  ];
  return Math.floor(Math.min(Date.now(), ...marks.flatMap((path) => tryStat(path)?.mtimeMs ?? [])));
}

/** The modes of another worktree. One that is gone has none. */
export function readModesAt(root: string): Modes {
  return existsSync(root) ? readModes(openCheckout(root)) : { isPaused: false, isDamaged: false, sessions: new Map() };
}

/** Copies an older release's pause from the mode file to the marker, where `git clean` cannot delete it. */
export function keepFormerPause(checkout: Checkout, { isPaused, isDamaged }: Modes): void {
  if (isPaused && !isDamaged && !existsSync(pauseMarker(checkout))) replaceFile(pauseMarker(checkout), '');
}

function getMode({ sessions }: Modes, session: string): Mode {
  const { mode, discipline } = sessions.get(session) ?? {};
  if (mode === 'worker' && isOneOf(DISCIPLINES, discipline)) return { mode, discipline };
  return { mode: mode === 'pm' ? mode : 'passive' };
}

/** A mode belongs to its session, so it holds when the session moves to another worktree. */
export function sessionMode(checkout: Checkout, session: string, modes = readModes(checkout)): Mode {
  const here = getMode(modes, session);
  const { mode, modeRoot: root = checkout.root } = sessionState(checkout, session);
  if (here.mode !== 'passive' || root === checkout.root) return here;
  return existsSync(root) ? getMode(readModeFile({ ...checkout, root }), session) : mode;
}

export function modeName({ mode, discipline }: Mode): string {
  return discipline ? `${mode} (${discipline})` : mode;
}

export function pauseNotice({ isDamaged }: Modes): string {
  const cause = isDamaged ? `${MODE_FILE} cannot be read, so the board counts as paused` : 'The board is paused';
  return `${cause}: nothing is captured or journalled in this checkout until /board-resume.`;
}

export function modesChange(
  checkout: Checkout,
  { sessions }: Modes,
  isPaused = readModeFile(checkout).isPaused,
): FileChange {
  const recent = [...sessions].filter(([, mode]) => Date.now() - Date.parse(mode?.started_at) < FORGOTTEN_MS);
  const text = `${JSON.stringify({ mode: isPaused ? 'paused' : null, sessions: Object.fromEntries(recent) }, null, 2)}\n`;
  return { path: join(ensureLocalFolder(checkout), 'session-mode.json'), text };
}

/** Gives the session its mode in `modes`, and says whether that changed anything. */
export function assignMode(checkout: Checkout, modes: Modes, session: string, wanted: Mode): boolean {
  const current = sessionMode(checkout, session, modes);
  if (modeName(current) === modeName(wanted)) return false;
  if (current.mode !== 'passive') {
    throw new BoardError(
      `This session is in ${modeName(current)} mode, and a session keeps one mode. Start another session for ${modeName(wanted)}.`,
    );
  }
  modes.sessions.set(session, { ...wanted, started_at: timestamp() });
  return true;
}

/** Says whether anything changed. */
export function enterMode(lock: WriteLock, session: string, wanted: Mode): boolean {
  const { checkout } = lock;
  const modes = readModes(checkout);
  if (modes.isPaused) throw new BoardError(pauseNotice(modes));
  if (!assignMode(checkout, modes, session, wanted)) return false;
  transact(lock, [modesChange(checkout, modes)]);
  recordEvents(checkout, session, { type: 'mode', root: checkout.root, ...wanted });
  return true;
}

/** Says whether anything changed. */
export function setPaused(lock: WriteLock, isPaused: boolean): boolean {
  const { checkout } = lock;
  const modes = readModes(checkout);
  if (!checkout.git) ensureLocalFolder(checkout);
  const marker = { path: pauseMarker(checkout), text: isPaused ? '' : null };
  const since = findPauseStart(checkout);
  // The marker is set first and removed last, so that a crash between the two leaves the checkout paused.
  if (isPaused) transact(lock, [marker, ...planPauseRecord(checkout, since ?? Date.now())]);
  if (readModeFile(checkout).isPaused) transact(lock, [modesChange(checkout, modes, false)]);
  if (!isPaused) transact(lock, [...planPauseRecord(checkout, since, Date.now()), marker]);
  return modes.isPaused !== isPaused || modes.isDamaged;
}

export function recordUnlessPaused(checkout: Checkout, session: string, ...events: SessionEvent[]): void {
  if (!readModes(checkout).isPaused) recordEvents(checkout, session, ...events);
}
