/* Times the served hooks of whole turns of debugging. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addTo } from '../../src/common/collections.ts';
import { isSourceFile } from '../../src/common/file-kinds.ts';
import { git } from '../../tests/support/scratch.ts';
import type { Server } from '../support/server.ts';
import { timeOnce } from '../support/timing.ts';
import { readJournal, requireWork } from './proofs.ts';

export interface Task {
  title: string;
  file: string;
}

/** An agent takes far longer between two events, and a person between two turns. */
const BETWEEN_HOOKS_MS = 15;
export const BETWEEN_TURNS_MS = 50;

/** The titles of the latest commits, each with a source file that it changed. */
export function listTasks(root: string): Task[] {
  const commits = git(root, 'log', '--no-merges', '-n1000', '--format=%x00%s', '--name-only').split('\0');
  return commits.flatMap((text) => {
    const [title = '', ...files] = text.split('\n');
    const file = files.find((path) => path && isSourceFile(path) && existsSync(join(root, path)));
    return file ? { title, file } : [];
  });
}

/** The events of one turn of debugging. */
export function listEvents({ title, file }: Task): Record<string, object> {
  const tool = (tool_name: string, tool_input: object, tool_response = '') => ({
    ...{ hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response },
  });
  return {
    'a chore': { hook_event_name: 'UserPromptSubmit', prompt: 'Pull the latest changes and install' },
    'a bug prompt': { hook_event_name: 'UserPromptSubmit', prompt: `This is broken and fails with an error: ${title}` },
    'a read': tool('Read', { file_path: file }),
    'a failing command': tool('Bash', { command: 'make test' }, `TypeError: ${title}\n1 failed`),
    'an edit': tool('Edit', { file_path: file, old_string: 'count = first', new_string: 'count = second' }),
    'a command': tool('Bash', { command: 'make test' }, '12 passed'),
    'a stop': { hook_event_name: 'Stop', last_assistant_message: 'The tests pass now.' },
  };
}

let sessions = 0;

/** The times of each kind of hook. Each turn is a new session, so none is spared work. */
export async function timeHooks(
  server: Server,
  root: string,
  tasks: Task[],
  goesOn: (turns: number) => boolean,
  eventsOf = listEvents,
): Promise<Map<string, number[]>> {
  const [times, journalled] = [new Map<string, number[]>(), new Map<string, string[]>()];
  for (let turns = 0; goesOn(turns); turns++) {
    const session = { host: 'claude', session_id: `turn-${++sessions}`, cwd: root };
    for (const [name, event] of Object.entries(eventsOf(tasks[sessions % tasks.length] as Task))) {
      const before = readJournal(root, session.session_id).length;
      addTo(times, name, await timeOnce(() => server.call('board_hook', { ...session, ...event })));
      addTo(journalled, name, readJournal(root, session.session_id).slice(before));
      await sleep(BETWEEN_HOOKS_MS);
    }
    await sleep(BETWEEN_TURNS_MS);
  }
  for (const [name, added] of journalled) requireWork(name, added);
  return times;
}
