import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { ifAny } from '../../common/collections.ts';
import { UsageError } from '../../common/errors.ts';
import { refreshClaims, syncClaims } from '../../entries/clones/share-claims.ts';
import { leaveForNextSession, resumeSession } from '../../sessions/resuming/handover.ts';
import { handoverText } from '../../sessions/resuming/handover-text.ts';
import { findSession, listSessions } from '../../sessions/resuming/in-flight.ts';
import { type Checkout, openCheckout } from '../../store/checkout.ts';
import { exclusively } from '../../store/writing/transaction.ts';
import { type Command, EXIT, type Invocation, type Output } from '../command.ts';
import { warningLines } from '../render/result.ts';
import { NO_SESSIONS, sessionTable } from '../render/sessions.ts';
import { paragraphs, printable, shellWord } from '../terminal.ts';

const MOST_LISTED = 20;

function list({ checkout, flags }: Invocation, layout: 'full' | 'numbered' = 'full') {
  const { sessions: all, unreadable } = listSessions(checkout());
  const sessions = flags.all ? all : all.slice(0, MOST_LISTED);
  const text = paragraphs(
    sessions.length > 0 ? sessionTable(sessions, layout) : NO_SESSIONS,
    sessions.length < all.length && `${all.length - sessions.length} older ones are left out. Add --all to see them.`,
    unreadable.map((journal) => `Unreadable journal ${journal}`).join('\n'),
  );
  return {
    result: { sessions, total: all.length, unreadable },
    text,
    exitCode: unreadable.length > 0 ? EXIT.usage : EXIT.ok,
  };
}

async function pick(invocation: Invocation): Promise<Output> {
  const listed = list(invocation, 'numbered');
  const { sessions } = listed.result;
  if (sessions.length === 0) return listed;
  const terminal = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stdout,
  });
  const answer = await terminal
    .question(`${printable(listed.text)}\n\nResume which one? (1-${sessions.length}, or Enter for none) `)
    .catch(() => '');
  terminal.close();
  if (!answer.trim()) return { result: {}, text: 'Nothing was resumed.' };
  const chosen = sessions[Number(answer) - 1];
  if (!chosen) throw new UsageError(`${JSON.stringify(answer)} is not a number from 1 to ${sessions.length}.`);
  return takeOver(invocation, chosen.session_id);
}

/**
 * The old session's worktree, if it still exists. The next session should start there, where the unfinished edits are.
 */
function findWorktree(checkout: Checkout, typed: string): Checkout {
  const { root } = findSession(checkout, typed).state;
  return existsSync(root) ? openCheckout(root) : checkout;
}

async function takeOver({ checkout: open, flags }: Invocation, typed: string): Promise<Output> {
  const given =
    (flags.session as string | undefined) ??
    (process.env.CLAUDE_CODE_SESSION_ID ||
      process.env.CODEX_SESSION_ID ||
      process.env.COPILOT_AGENT_SESSION_ID ||
      undefined);
  if (given !== undefined && !/^\S{1,200}$/.test(given))
    throw new UsageError('--session must be a session id, with no spaces.');
  const checkout = given ? open() : findWorktree(open(), typed);
  const errand = { checkout, warnings: new Set<string>() };
  await refreshClaims(errand);
  const handover = await exclusively(checkout, (lock) => {
    const resumed = resumeSession(lock, typed, given ?? randomUUID(), Boolean(flags.force));
    if (!given) leaveForNextSession(lock, resumed.session_id);
    return resumed;
  });
  await syncClaims(errand);
  const warnings = [...errand.warnings];
  const reopen = handover.reopen?.map(shellWord).join(' ');
  const text = paragraphs(
    handoverText(handover),
    !given && `The next session that starts in ${checkout.root} within 30 minutes takes this over.`,
    reopen && `To reopen the old conversation: ${reopen}`,
    warningLines(warnings),
  );
  return { result: { ...handover, reopen, warnings: ifAny(warnings) }, text };
}

const isListing = ({ flags, words }: Invocation): boolean =>
  Boolean(flags.list) || (words.length === 0 && !(process.stdin.isTTY && process.stdout.isTTY && !flags.json));

export const command: Command = {
  words: '[session]',
  description:
    "Hands a session's claims and mode to a new session. With no session named, lets you pick one.\nA list exits with 2 when a journal is unreadable.",
  flags: {
    list: { type: 'boolean', help: 'Only list the sessions that are running, paused or interrupted' },
    all: { type: 'boolean', help: `List all, not the last ${MOST_LISTED}` },
    session: {
      type: 'string',
      help: 'The session that takes over (default: the one running this command, else the next to start)',
    },
    force: { type: 'boolean', help: 'Take over although its process is still there' },
  },
  writesNothing: isListing,
  run: async (invocation) => {
    const { words, flags } = invocation;
    if (words.length > (flags.list ? 0 : 1)) throw new UsageError('Name one session, or use --list alone.');
    if (isListing(invocation)) return list(invocation);
    return words[0] ? takeOver(invocation, words[0]) : pick(invocation);
  },
};
