import { UsageError } from '../../common/errors.ts';
import { clip, oneLine } from '../../common/text.ts';
import type { Recorded } from '../../sessions/journal/events.ts';
import { journalPath, readJournal } from '../../sessions/journal/journal.ts';
import { findSession } from '../../sessions/resuming/in-flight.ts';
import { type Command, EXIT, type Invocation, type Output } from '../command.ts';
import { createToolCommand } from '../operation-command.ts';
import { sessionTable } from '../render/sessions.ts';
import { paragraphs, table } from '../terminal.ts';

/** Digests and scores, which mean nothing to a reader. */
const FOR_MATCHING = ['reading', 'head', 'time', 'marks', 'checkKey', 'errorKey'];

function eventRow({ at, type, ...details }: Recorded): string[] {
  const words = Object.entries(details)
    .filter(([name]) => !FOR_MATCHING.includes(name))
    .map(([name, value]) => (value === true ? name : String(value)));
  return [at, type, clip(oneLine(words.join(' ')), 160)];
}

function showSession({ checkout: open, flags }: Invocation, typed: string): Output {
  const checkout = open();
  const { row } = findSession(checkout, typed);
  const path = journalPath(checkout, row.session_id);
  const { events, damagedLine } = readJournal(path);
  return {
    result: { ...row, events: flags.events ? events : undefined, damaged_line: damagedLine },
    text: paragraphs(
      sessionTable([row]),
      Boolean(flags.events) && table(events.map(eventRow)),
      damagedLine !== undefined && `Line ${damagedLine} of ${path} is not an event.`,
    ),
    exitCode: damagedLine ? EXIT.usage : EXIT.ok,
  };
}

const ofBoards = createToolCommand('board_status');

export const command: Command = {
  words: '[session]',
  description: `${ofBoards.description}\nWith a session id or run id, shows that session and writes nothing.`,
  flags: { ...ofBoards.flags, events: { type: 'boolean', help: "List the session's events" } },
  writesNothing: ({ words }) => words.length > 0,
  run: async (invocation) => {
    const { words, flags } = invocation;
    if (words.length === 0 && !flags.events) return ofBoards.run(invocation);
    if (!words[0] || words.length > 1 || flags.project) throw new UsageError('Name one session, and no project.');
    return showSession(invocation, words[0]);
  },
};
