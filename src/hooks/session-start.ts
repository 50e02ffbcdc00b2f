import { DAY_MS } from '../common/dates.ts';
import { joinSome, plural, quoted } from '../common/text.ts';
import { waitingFindings } from '../inbox/inbox.ts';
import { hypothesesToReview } from '../knowledge/hypotheses/needs-review.ts';
import { BRIEF_LIMIT } from '../recall/unasked/brief.ts';
import { offerForWorkInHand } from '../recall/unasked/work-in-hand.ts';
import { listIds } from '../records/ids.ts';
import { type Entry, isResolved } from '../records/record.ts';
import { expireSessions, type JournalAge, journalAges } from '../sessions/journal/expiry.ts';
import { modeName, pauseNotice, sessionMode } from '../sessions/modes.ts';
import { hasWaitingHandover, takeWaitingHandover } from '../sessions/resuming/handover.ts';
import { handoverText } from '../sessions/resuming/handover-text.ts';
import { listSessions } from '../sessions/resuming/in-flight.ts';
import { takeNewsOfFindings, takeUntoldInterruptions } from '../sessions/told-once.ts';
import type { Board } from '../store/board.ts';
import type { Checkout } from '../store/checkout.ts';
import { gitIfAble } from '../store/git/run.ts';
import { exclusively } from '../store/writing/transaction.ts';
import { brief, canBrief, type Handler, type Hook, log, tell, tryWrite } from './hook-context.ts';
import { giveNote } from './note.ts';

const MOST_CHANGED_FILES = 100;
const MOST_NAMED = 3;
const GIT_TIMEOUT_MS = 2000;
/** Older interruptions are pointed out only while they hold a claim. */
const [RECENT_MS, MOST_RECENT] = [2 * DAY_MS, 16];
/** The status takes at most this much of `BRIEF_LIMIT`, which leaves room for memories. */
const STATUS_LIMIT = 650;

async function listChangedFiles(checkout: Checkout): Promise<string[]> {
  const status = await gitIfAble(checkout, ['status', '--porcelain', '-z', '--no-renames', '--', '.'], {
    timeout: GIT_TIMEOUT_MS,
  });
  const start = 3 + (checkout.git?.prefix.length ?? 0);
  return (status ?? '')
    .split('\0', MOST_CHANGED_FILES)
    .filter(Boolean)
    .map((line) => line.slice(start));
}

function describeEntries(label: string, entries: readonly Entry[]): string | undefined {
  if (entries.length === 0) return undefined;
  const names = entries.map(({ id, title }) => `${id} ${quoted(title, 50)}`);
  return `${label}: ${joinSome(names, MOST_NAMED)}.`;
}

function describeInterruptions(
  { workspace: { checkout }, event }: Hook,
  journals: readonly JournalAge[],
): string | undefined {
  const recent = journals.slice(0, MOST_RECENT).flatMap(({ name, ageMs }) => (ageMs < RECENT_MS ? name : []));
  const rows = listSessions(checkout, recent).sessions.filter(
    ({ state, worktree, session_id }) =>
      state === 'interrupted' && worktree === checkout.root && session_id !== event.session,
  );
  const told = takeUntoldInterruptions(checkout, rows).map(
    ({ session_id, entry, step }) => `${quoted(session_id, 60)} (${[entry, step].filter(Boolean).join(', ')})`,
  );
  if (told.length === 0) return undefined;
  return `Interrupted here: session ${joinSome(told, 2)}. The resume-session skill picks it up.`;
}

/** Most urgent first, since the last lines are dropped when there is no room. */
async function statusLines(hook: Hook, boards: readonly Board[], journals: readonly JournalAge[]): Promise<string[]> {
  const duplicates = boards.flatMap((board) => [...board.duplicates.keys()]);
  const broken = boards.flatMap((board) => board.broken).length;
  const open = boards.flatMap((board) => board.entries).filter((entry) => !isResolved(entry));
  const doubted = listIds(boards.flatMap(hypothesesToReview));
  const waiting = (await Promise.all(boards.map(waitingFindings))).flat();
  const inProgress = open.filter(({ status, needs }) => status === 'in_progress' && needs !== 'resolved');
  const validated = open.filter(({ needs }) => needs === 'resolved');
  return [
    duplicates.length > 0 &&
      `Duplicate ids: ${joinSome(duplicates, MOST_NAMED)}. Writes to them are refused until "doctor --fix" (/board-rebuild) renumbers one.`,
    describeInterruptions(hook, journals),
    doubted.length > 0 && `To review, since a fix was reverted or its bug is back: ${joinSome(doubted, MOST_NAMED)}.`,
    describeEntries('In progress', inProgress),
    takeNewsOfFindings(hook.workspace.checkout, waiting) &&
      `Waiting for promotion: ${plural(waiting.length, 'finding')}.`,
    broken > 0 && `${plural(broken, 'record')} cannot be read. "doctor" (/board-rebuild) says why.`,
    describeEntries('Validated and not closed', validated),
  ].filter((line) => typeof line === 'string');
}

async function takeHandover({ workspace: { checkout }, event }: Hook): Promise<string | undefined> {
  // A session that compacts is in the middle of other work.
  if (event.cause === 'compact' || !hasWaitingHandover(checkout)) return undefined;
  const handover = await exclusively(checkout, (lock) => takeWaitingHandover(lock, event.session));
  return handover && handoverText(handover);
}

export const onSessionStart: Handler = async (hook) => {
  const { workspace, event } = hook;
  if (hook.modes.isPaused) return tell(hook, `Engineering Board: ${pauseNotice(hook.modes)}`);
  const changed = listChangedFiles(workspace.checkout);
  const handover = await takeHandover(hook).catch(log);
  const note = giveNote(hook);
  if (handover) return tell(hook, handover, note);
  const journals = journalAges(workspace.checkout);
  tryWrite(() => expireSessions(workspace.checkout, journals));

  const boards = await workspace.boards(undefined);
  const mode = sessionMode(workspace.checkout, event.session);
  const lines = await statusLines(hook, boards, journals);
  let status =
    lines.length > 0 || mode.mode !== 'passive'
      ? `Engineering Board: ${modeName(mode)} mode, session_id ${quoted(event.session, 200)}.`
      : '';
  for (const line of lines) if (status.length + line.length < STATUS_LIMIT) status += `\n${line}`;

  // Compaction drops what the agent was told, so it is told again.
  const repeat = event.cause === 'compact';
  const paths = await changed;
  const offers = repeat || canBrief(hook) ? boards.flatMap((board) => offerForWorkInHand(board, paths)) : [];
  const limit = BRIEF_LIMIT - status.length - note.length - 2;
  return tell(hook, status, brief(hook, 'what is known about the work in hand.', offers, { limit, repeat }), note);
};
