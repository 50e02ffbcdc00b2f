import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENV, EXECUTABLE, scratchFolder, writeFiles } from '../../tests/support/scratch.ts';
import type { RecallRecord } from '../recall-data.ts';
import { type Server, startServer } from '../support/server.ts';
import { median, peakMegabytes, runProcess, timeMedian, timeOnce } from '../support/timing.ts';
import { COMMAND_CASES, HOOK_CASES, openSession, type Subject, subjectOf, TOOL_CASES } from './cases.ts';
import { readJournal, requireWork } from './proofs.ts';

export interface Figure {
  /** Milliseconds in a running server, or for a whole process that finds its caches. */
  warm: number;
  /** Milliseconds for the first call of a new server, or for a whole process, with the board's caches deleted. */
  cold: number;
  /** The peak of the cold process. */
  megabytes: number;
  bytes: number;
}

export interface Measured {
  figures: Map<string, Figure>;
  startMs: number;
  statMs: number;
  /** The peak of the one server that answered every warm call. */
  serverMegabytes: number;
}

const PEAK_REPORTER = join(
  writeFiles(scratchFolder(), {
    'peak.cjs': "process.on('exit', () => require('fs').writeSync(3, String(process.resourceUsage().maxRSS)));",
  }),
  'peak.cjs',
);

/** A cold figure is one run: it takes seconds, and there are some seventy of them on each board. */
const RUNS = { warmUp: 8, served: 21, process: 5 };
const FEW_RUNS = { warmUp: 2, served: 7, process: 3 };

let nextRun = 1;

function dropCaches(root: string): void {
  rmSync(join(root, '.git/engineering-board/cache'), { recursive: true, force: true, maxRetries: 5 });
}

type Input = { hook_event_name?: string; session_id?: string; cwd?: string };

/** `shown` has each call's answer, or for a hook what it added to its session's journal. */
async function sample(
  runs: number,
  prepare: () => Input | Promise<Input>,
  work: (input: Input) => string | Promise<string>,
) {
  const [times, sizes, shown]: [number[], number[], string[]] = [[], [], []];
  for (let run = 0; run < runs; run++) {
    const input = await prepare();
    const { hook_event_name, cwd = '', session_id = '' } = input;
    const before = hook_event_name && readJournal(cwd, session_id);
    let answer = '';
    times.push(await timeOnce(async () => (answer = await work(input))));
    sizes.push(Buffer.byteLength(answer));
    shown.push(before === undefined ? answer : readJournal(cwd, session_id).slice(before.length));
  }
  return { ms: median(times), bytes: median(sizes), shown };
}

/** A bare `lstat` of every record: the least that noticing a hand edit can cost. */
function statFloor(root: string): Promise<number> {
  const folder = join(root, 'engineering-board/shop');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /[\\/][A-Z]\d+-.*\.md$/.test(name))
    .map((name) => join(folder, name));
  return timeMedian(
    () => {
      for (const path of paths) lstatSync(path);
    },
    21,
    5,
  );
}

export async function measure(
  root: string,
  records: RecallRecord[],
  tasks: RecallRecord[],
  only: RegExp,
): Promise<Measured> {
  const server = await startServer(root);
  const subject = await subjectOf(root, records, tasks, () => server);
  writeFiles(root, { [records[0]?.files[0] ?? 'changed']: 'changed' });
  const runs = records.length > 2000 ? FEW_RUNS : RUNS;
  const figures = new Map<string, Figure>();
  const payloadOf = (name: string, payload: (subject: Subject, run: number) => object) => async (): Promise<object> => {
    const run = nextRun++;
    const isFirst = ['SessionStart', 'UserPromptSubmit'].includes(name);
    const session = isFirst ? { session_id: `bench-${run}`, cwd: root } : await openSession(subject, run);
    return { hook_event_name: name.split(/\W/)[0], ...session, ...payload(subject, run) };
  };
  const toolCases = TOOL_CASES.map(([tool, variant, prepare]) => ({
    tool,
    name: `${tool} ${variant}`.trim(),
    input: () => prepare(subject, nextRun++),
  }));
  const served = [
    ...toolCases.map((item) => ({ ...item, row: item.name, name: `MCP ${item.name}` })),
    ...HOOK_CASES.filter(([, isCommand]) => !isCommand).map(([name, , payload]) => ({
      tool: 'board_hook',
      row: name,
      name: `Hook ${name}`,
      input: payloadOf(name, payload),
    })),
  ].filter(({ name }) => only.test(name));
  const processes = [
    ...toolCases.map(({ tool, name, input }) => ({
      row: name,
      name: `CLI ${name.replace('board_', '')}`,
      args: [tool.slice(6).replaceAll('_', '-'), '--input', '-', '--json'],
      input,
    })),
    ...COMMAND_CASES.map((args) => ({
      row: args.join(' '),
      name: `CLI ${args.join(' ')}`,
      args: [...args, '--json'],
      input: () => openSession(subject, nextRun++),
    })),
    ...HOOK_CASES.filter(([, isCommand]) => isCommand).map(([name, , payload]) => ({
      row: name,
      name: `Command hook ${name}`,
      args: ['hook'],
      input: payloadOf(name, payload),
    })),
  ].filter(({ name }) => only.test(name));

  // A write would otherwise wait for the disk to take the thousands of files that the set-up has just made.
  runProcess('sync', [], root);
  await sleep(100);
  const statMs = await statFloor(root);
  for (const { tool, row, name, input } of served) {
    const call = (args: object): Promise<string> => server.call(tool, args);
    await sample(runs.warmUp, input, call);
    const { ms, bytes, shown } = await sample(runs.served, input, call);
    requireWork(row, shown);
    figures.set(name, { warm: ms, bytes, cold: 0, megabytes: 0 });
  }
  const serverMegabytes = peakMegabytes(server.pid);

  // The set-up server saves its caches once it has been quiet, which must not happen during a cold run.
  const coldInput = async (input: () => object | Promise<object>): Promise<object> => {
    const args = await input();
    dropCaches(root);
    return args;
  };
  await sleep(2500);
  for (const { tool, name, input } of served) {
    const figure = figures.get(name) as Figure;
    const fresh: Server = await startServer(root);
    figure.cold = (
      await sample(
        1,
        () => coldInput(input),
        (args) => fresh.call(tool, args),
      )
    ).ms;
    figure.megabytes = peakMegabytes(fresh.pid);
    await fresh.close();
  }
  for (const { row, name, args, input } of processes) {
    let megabytes = 0;
    const runCold = (given: object): string => {
      const options = {
        cwd: root,
        env: ENV,
        input: JSON.stringify(given),
        stdio: Array(4).fill('pipe'),
        maxBuffer: 1 << 28,
      };
      const { status, output } = spawnSync(
        process.execPath,
        ['--require', PEAK_REPORTER, EXECUTABLE, ...args],
        options,
      );
      if (status !== 0) throw new Error(`${name} exited with ${status}: ${output[2]}${output[1]}`);
      megabytes = Number(String(output[3])) / 1024;
      return '';
    };
    const runWarm = (given: object): string =>
      runProcess(process.execPath, [EXECUTABLE, ...args], root, JSON.stringify(given));
    await sample(1, input, runWarm);
    const cold = (await sample(1, () => coldInput(input), runCold)).ms;
    // A command that only reads saves no cache, so one that does goes first.
    runProcess(process.execPath, [EXECUTABLE, 'context', '--project', 'shop', 'warm'], root);
    const { ms, bytes, shown } = await sample(runs.process, input, runWarm);
    requireWork(row, shown);
    figures.set(name, { warm: ms, cold, megabytes, bytes });
  }
  await server.close();

  const starts: number[] = [];
  for (let run = 0; run < 15; run++) {
    let started: Server | undefined;
    starts.push(await timeOnce(async () => (started = await startServer(root))));
    await started?.close();
  }
  return { figures, startMs: median(starts), statMs, serverMegabytes };
}
