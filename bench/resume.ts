/* Times `resume --list` over 1,000 journals of ten real turns each. Usage: <recall data folder> */
import { recordEvents } from '../src/sessions/journal/journal.ts';
import { openCheckout } from '../src/store/checkout.ts';
import { notePresence } from '../src/store/presence.ts';
import { EXECUTABLE } from '../tests/support/scratch.ts';
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { bareNodeMs, printMachine, printTable, runProcess, timeMedian } from './support/timing.ts';

const [JOURNALS, TURNS] = [1000, 10];
const records = realRecords(setsFromArguments(), JOURNALS * TURNS);
const root = boardOf(records.slice(0, 100));
const checkout = openCheckout(root);
for (let index = 0; index < JOURNALS; index++) {
  const session = crypto.randomUUID();
  const events = records
    .slice(index * TURNS, (index + 1) * TURNS)
    .flatMap(({ title, body, files }) => [
      { type: 'prompt', text: title } as const,
      { type: 'file', path: files[0] ?? '', edited: true } as const,
      { type: 'answer', text: body } as const,
    ]);
  // One session in ten stops in the middle of its last turn.
  recordEvents(checkout, session, ...(index % 10 === 0 ? events.slice(0, -1) : events), {
    type: 'end',
    reason: 'other',
  });
  notePresence(checkout, session, { ended: true });
}

// Journals come from hooks, so wherever there are any, a hook has run.
runProcess(
  process.execPath,
  [EXECUTABLE, 'hook'],
  root,
  JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'bench', cwd: root }),
);

printMachine();
const bare = await bareNodeMs();
const ms = await timeMedian(() => runProcess(process.execPath, [EXECUTABLE, 'resume', '--list'], root));
printTable('resume --list', ['Journals', 'ms', 'Bare Node ms', 'Times bare Node'], [[JOURNALS, ms, bare, ms / bare]]);
