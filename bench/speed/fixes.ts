/* Times the hooks and calls that keep and recall fixes, with a small and a large inbox, on a real repository. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fix } from '../../src/inbox/fixes/fix.ts';
import { nameFixFile } from '../../src/inbox/fixes/fix-folder.ts';
import { EXECUTABLE } from '../../tests/support/scratch.ts';
import { cloneOf } from '../support/clone.ts';
import { startServer } from '../support/server.ts';
import { median, peakMegabytes, runProcess, timeOnce } from '../support/timing.ts';
import { pick } from './cases.ts';
import { PROOFS, readJournal, requireWork } from './proofs.ts';
import { BETWEEN_TURNS_MS, listEvents, listTasks, type Task, timeHooks } from './turns.ts';

/** Median milliseconds, by name. */
export interface FixFigures {
  hooks: Map<string, number>;
  others: Map<string, number>;
  serverMegabytes: number;
}

const [WARM_UP_TURNS, TURNS, RUNS] = [10, 30, 7];

let causes = 0;

function stopWithCause({ title }: Task): object {
  return { hook_event_name: 'Stop', last_assistant_message: `Cause: case ${++causes} was missed in ${title}` };
}

function listEventsWithCause(task: Task): Record<string, object> {
  const { 'a stop': _plain, ...events } = listEvents(task);
  return { ...events, 'a stop with a cause': stopWithCause(task) };
}

/** The inbox is filled with the repository's own words. */
function writeFix(root: string, tasks: Task[], at: number): void {
  const [{ title, file }, time] = [pick(tasks, at), new Date().toISOString()];
  const fix: Fix = {
    ...{ id: `fix-${String(at).padStart(10, '0')}`, revision: 1, session: 'old', startedAt: time, endedAt: time },
    ...{ title, cause: pick(tasks, at + 1).title, ruledOut: [], namedFiles: [], commits: [], sources: [] },
    edits: [{ path: file, functions: [], marks: [`+${at}`] }],
  };
  writeFileSync(join(root, '.git/engineering-board/fixes', nameFixFile(fix)), JSON.stringify(fix));
}

/** `work` gives what must show the proof. `prepare` is not timed. */
async function timeProven(
  name: string,
  proof: RegExp | undefined,
  work: (run: number) => string | Promise<string>,
  { runs = RUNS, prepare = (_run: number): void => undefined } = {},
): Promise<[string, number]> {
  const [times, answers]: [number[], string[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    prepare(run);
    await sleep(BETWEEN_TURNS_MS);
    times.push(await timeOnce(async () => answers.push(await work(run))));
  }
  requireWork(name, answers, proof);
  return [name, median(times)];
}

export async function measureFixes(source: string, count: number): Promise<FixFigures> {
  const root = cloneOf(source);
  const tasks = listTasks(root);
  const cli = (...args: string[]): string => runProcess(process.execPath, [EXECUTABLE, ...args], root);
  cli('setup', '--no-agents-md');
  cli('index');
  mkdirSync(join(root, '.git/engineering-board/fixes'));
  for (let at = 0; at < count; at++) writeFix(root, tasks, at);

  const server = await startServer(root);
  const ask = (run: number) => server.call('board_context', { task: pick(tasks, run).title });
  const first = await timeProven('The first board_context', PROOFS.board_context, ask, { runs: 1 });
  await timeHooks(server, root, tasks, (turns) => turns < WARM_UP_TURNS, listEventsWithCause);
  const served = await timeHooks(server, root, tasks, (turns) => turns < TURNS, listEventsWithCause);

  let sessions = 0;
  const timeHook = (
    name: string,
    kind: string,
    send: (payload: object) => unknown,
    prepare?: (run: number) => void,
  ) => {
    const work = async (run: number): Promise<string> => {
      const session_id = `single-${++sessions}`;
      const events = { ...listEventsWithCause(pick(tasks, run)), SessionStart: { hook_event_name: 'SessionStart' } };
      await send({ host: 'claude', session_id, cwd: root, ...events[kind as keyof typeof events] });
      return readJournal(root, session_id);
    };
    return timeProven(name, PROOFS[kind], work, { prepare });
  };
  const asProcess = (payload: object) =>
    runProcess(process.execPath, [EXECUTABLE, 'hook'], root, JSON.stringify(payload));
  const hooks = new Map([
    ...[...served].map(([name, times]): [string, number] => [`${name}, served`, median(times)]),
    await timeHook(
      "a bug prompt after another server's fix, served",
      'a bug prompt',
      (payload) => server.call('board_hook', payload),
      (run) => writeFix(root, tasks, count + run),
    ),
  ]);
  for (const kind of ['SessionStart', 'a bug prompt', 'an edit', 'a stop with a cause'])
    hooks.set(...(await timeHook(`${kind}, as a process`, kind, asProcess)));

  const others = new Map([
    first,
    await timeProven('board_context', PROOFS.board_context, ask),
    await timeProven('board_promote_findings preview', /"fixes":\[\{/, () => server.call('board_promote_findings')),
    await timeProven('CLI context', PROOFS.board_context, (run) =>
      cli('context', '--json', '--', pick(tasks, run).title),
    ),
    await timeProven('CLI backtest --last 100', /"fixes":[1-9]/, () => cli('backtest', '--last', '100', '--json'), {
      runs: 1,
    }),
  ]);
  const serverMegabytes = peakMegabytes(server.pid);
  await server.close();
  return { hooks, others, serverMegabytes };
}
