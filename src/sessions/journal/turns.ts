import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexBy } from '../../common/collections.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { type Checkout, statePath, writableStatePath } from '../../store/checkout.ts';
import { namesIn, replaceFile, tryStat } from '../../store/files/files.ts';
import { arrayOf, isNumber, isText, objectWith, readState } from '../../store/files/state-files.ts';
import { sessionFileName } from '../../store/presence.ts';
import { JOURNAL_SUFFIX, JOURNALS, journalPath, readJournal, recordEvents } from './journal.ts';

/** Holds a file per session with one byte for each unread turn, so that counting them opens no journal. */
export const UNREAD = 'unread';
export const BATCHES = 'batches';
const BATCH_CHARACTERS = 24_000;
const BATCH_TURNS = 20;

export interface Turn {
  session: string;
  number: number;
  prompt: string;
  answer: string;
  /** The quotes of the findings that were already taken from its session. */
  captured: string[];
  isUnread: boolean;
}

type TurnRef = Pick<Turn, 'session' | 'number'>;

const TURN_REFS = arrayOf(objectWith({ session: isText, number: isNumber }));

function turnsIn(path: string): Turn[] {
  const turns: Turn[] = [];
  const captured: string[] = [];
  let [session, prompt] = ['', ''];
  for (const event of readJournal(path).events) {
    if (event.type === 'start') session = event.session;
    else if (event.type === 'prompt') prompt = event.text ?? '';
    else if (event.type === 'captured') captured.push(...event.quotes);
    else if (event.type === 'read') for (const turn of turns) turn.isUnread &&= !event.turns.includes(turn.number);
    else if (event.type === 'answer') {
      turns.push({
        session,
        number: turns.length,
        prompt,
        answer: event.text ?? '',
        captured,
        isUnread: Boolean(event.unread),
      });
      prompt = '';
    }
  }
  return turns;
}

export function noteUnreadTurn(checkout: Checkout, session: string): void {
  appendFileSync(writableStatePath(checkout, UNREAD, sessionFileName(session)), '.');
}

function unreadBySession(checkout: Checkout): { name: string; count: number; time: number }[] {
  const folder = statePath(checkout, UNREAD);
  return namesIn(folder).map((name) => {
    const stats = tryStat(join(folder, name));
    return { name, count: stats?.size ?? 0, time: stats?.mtimeMs ?? 0 };
  });
}

/** Across all worktrees, since a removed worktree's turns must still be read. */
export function countUnreadTurns(checkout: Checkout): number {
  return unreadBySession(checkout).reduce((sum, { count }) => sum + count, 0);
}

export function hasUnreadTurnBefore(checkout: Checkout, time: number): boolean {
  return unreadBySession(checkout).some((session) => session.count > 0 && session.time < time);
}

/** Rewrites a session's unread count. Repeats if the journal grew meanwhile, or a new turn could go uncounted. */
function recountUnread(checkout: Checkout, name: string): void {
  const journal = statePath(checkout, JOURNALS, name + JOURNAL_SUFFIX);
  const size = tryStat(journal)?.size;
  const count = turnsIn(journal).filter(({ isUnread }) => isUnread).length;
  const path = writableStatePath(checkout, UNREAD, name);
  if (count === 0) rmSync(path, { force: true });
  else writeFileSync(path, '.'.repeat(count));
  if (tryStat(journal)?.size !== size) recountUnread(checkout, name);
}

/** As many unread turns as fit in one tool result, from the latest sessions first. */
export function nextBatch(checkout: Checkout): { batch?: string; turns: Turn[]; remaining: number } {
  const turns: Turn[] = [];
  let characters = 0;
  let isFull = false;
  for (const { name } of unreadBySession(checkout).sort((a, b) => b.time - a.time)) {
    if (isFull) break;
    const unread = turnsIn(statePath(checkout, JOURNALS, name + JOURNAL_SUFFIX)).filter(({ isUnread }) => isUnread);
    if (unread.length === 0) recountUnread(checkout, name);
    for (const turn of unread) {
      characters += turn.prompt.length + turn.answer.length;
      isFull = turns.length >= BATCH_TURNS || (turns.length > 0 && characters > BATCH_CHARACTERS);
      if (!isFull) turns.push(turn);
    }
  }
  if (turns.length === 0) return { turns, remaining: 0 };
  const refs = turns.map(({ session, number }): TurnRef => ({ session, number }));
  const batch = fingerprint(refs);
  replaceFile(writableStatePath(checkout, BATCHES, batch), JSON.stringify(refs));
  return { batch, turns, remaining: Math.max(0, countUnreadTurns(checkout) - turns.length) };
}

export function turnsOfBatch(checkout: Checkout, batch: string): Turn[] {
  const refs = /^[0-9a-f]{16}$/.test(batch)
    ? readState<TurnRef[]>(statePath(checkout, BATCHES, batch), TURN_REFS)
    : undefined;
  if (!refs) throw new BoardError('No such batch is known. Ask for the turns again.');
  return [...indexBy(refs, ({ session }) => [session])].flatMap(([session, wanted]) =>
    turnsIn(journalPath(checkout, session)).filter((turn) => wanted.some(({ number }) => number === turn.number)),
  );
}

export function markRead(checkout: Checkout, turns: readonly Turn[]): void {
  const unreadTurns = indexBy(turns, ({ session, isUnread }) => (isUnread ? [session] : []));
  for (const [session, read] of unreadTurns) {
    recordEvents(checkout, session, { type: 'read', turns: read.map(({ number }) => number) });
    recountUnread(checkout, sessionFileName(session));
  }
}

const removeSpaces = (text: string): string => text.replace(/\s+/g, '');

/** The turn whose prompt or answer contains `quote`, ignoring white space. */
export function turnQuoted(turns: readonly Turn[], quote: string): Turn | undefined {
  return turns.find(({ prompt, answer }) =>
    [prompt, answer].some((text) => removeSpaces(text).includes(removeSpaces(quote))),
  );
}

export function isCaptured(captured: readonly string[], quote: string): boolean {
  return captured.some((known) => removeSpaces(known).includes(removeSpaces(quote)));
}
