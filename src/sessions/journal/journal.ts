import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { recentlyUsed } from '../../common/collections.ts';
import { timestamp } from '../../common/dates.ts';
import { BoardError } from '../../common/errors.ts';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { namesIn, tryStat, unlessMissing } from '../../store/files/files.ts';
import { sessionFileName } from '../../store/presence.ts';
import { isRecorded, type Recorded, type SessionEvent } from './events.ts';
import { applyEvent, newState, type SessionState } from './session-state.ts';

export const JOURNALS = 'sessions';
export const JOURNAL_SUFFIX = '.jsonl';
const NEWLINE = 10;
const TORN = '"type":"torn"';

export function journalName(session: string): string {
  return sessionFileName(session) + JOURNAL_SUFFIX;
}

export function journalNames(checkout: Checkout): string[] {
  return namesIn(statePath(checkout, JOURNALS)).filter((name) => name.endsWith(JOURNAL_SUFFIX));
}

export function journalPath(checkout: Checkout, session: string): string {
  return statePath(checkout, JOURNALS, journalName(session));
}

function readRange(descriptor: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

/** Only the user can read a journal. */
function openForAppending(checkout: Checkout, session: string): number {
  const open = (): number => openSync(journalPath(checkout, session), 'a+', 0o600);
  const descriptor = unlessMissing(open);
  if (descriptor !== undefined) return descriptor;
  mkdirSync(writableStatePath(checkout, JOURNALS), { recursive: true, mode: 0o700 });
  return open();
}

/** One write to a file opened for appending, so it needs no lock. */
export function recordEvents(checkout: Checkout, session: string, ...events: SessionEvent[]): void {
  const descriptor = openForAppending(checkout, session);
  try {
    const { size } = fstatSync(descriptor);
    const isTorn = size > 0 && readRange(descriptor, size - 1, size)[0] !== NEWLINE;
    const opening: SessionEvent[] = isTorn ? [{ type: 'torn' }] : [];
    if (size === 0 && events[0]?.type !== 'start') opening.push({ type: 'start', session, root: checkout.root });
    const at = timestamp();
    const lines = [...opening, ...events].map((event) => `${JSON.stringify({ at, ...event })}\n`);
    writeFileSync(descriptor, (isTorn ? '\n' : '') + lines.join(''));
  } finally {
    closeSync(descriptor);
  }
}

function parseLine(line: string): Recorded | undefined {
  try {
    const event = JSON.parse(line);
    return isRecorded(event) ? event : undefined;
  } catch {
    return undefined;
  }
}

/** A line cut short by a crash is not damage. It is either last, with no newline, or followed by a `torn` event. */
function parseLines(text: string): { events: Recorded[]; damagedLine?: number } {
  const lines = text.split('\n').slice(0, -1);
  const events: Recorded[] = [];
  let damagedLine: number | undefined;
  for (const [index, line] of lines.entries()) {
    const event = parseLine(line);
    if (event) events.push(event);
    else if (line.trim() && !lines[index + 1]?.includes(TORN)) damagedLine ??= index + 1;
  }
  return { events, damagedLine };
}

/** The events that can be read, and the first line that cannot. */
export function readJournal(path: string): { events: Recorded[]; damagedLine?: number } {
  return parseLines(unlessMissing(() => readFileSync(path, 'utf8')) ?? '');
}

/** Replays a journal, and throws if a line is damaged. Undefined for an empty one. */
export function stateOfJournal(path: string): SessionState | undefined {
  const { events, damagedLine } = readJournal(path);
  if (damagedLine) throw new BoardError(`line ${damagedLine} is not an event`);
  const state = newState('');
  for (const event of events) applyEvent(state, event);
  return state.session ? state : undefined;
}

const MOST_FOLLOWED = 200;
const followed = recentlyUsed<{ state: SessionState; offset: number; inode: number }>(MOST_FOLLOWED);

/** A session's state now. Only what was appended since the last call is read, and damaged lines are passed over. */
export function sessionState(checkout: Checkout, session: string): SessionState {
  const path = journalPath(checkout, session);
  const { size = 0, ino: inode = 0 } = tryStat(path) ?? {};
  const startAgain = () => ({ state: newState(session, checkout.root), offset: 0, inode });
  const known = followed(path, startAgain);
  if (known.inode !== inode || known.offset > size) Object.assign(known, startAgain());
  if (size > known.offset) {
    const descriptor = openSync(path, 'r');
    const bytes = readRange(descriptor, known.offset, size);
    closeSync(descriptor);
    known.offset += bytes.lastIndexOf(NEWLINE) + 1;
    for (const event of parseLines(bytes.toString()).events) applyEvent(known.state, event);
  }
  return known.state;
}
