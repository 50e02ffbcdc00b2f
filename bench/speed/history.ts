/* Times the index of a real repository's history, and the calls and hooks that use it. */
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSourceFile } from '../../src/common/file-kinds.ts';
import { patchLog } from '../../src/history/diffs/patches.ts';
import { MOST_COMMITS, messageLog } from '../../src/history/git-log.ts';
import { namesIn } from '../../src/store/files/files.ts';
import { commitAll, ENV, EXECUTABLE, git, scratchFolder, writeFiles } from '../../tests/support/scratch.ts';
import { cloneOf } from '../support/clone.ts';
import { callJson, type Server, startServer } from '../support/server.ts';
import { median, peakMegabytes, runProcess, timeMedian, timeOnce } from '../support/timing.ts';

interface Task {
  title: string;
  file: string;
}

/** Milliseconds, unless the name says otherwise. */
export interface HistoryFigures {
  commits: number;
  firstSetup: number;
  firstContext: number;
  bareGit: number;
  wholeIndex: number;
  /** The times of each kind of hook. */
  hooksWhileIndexing: Map<string, number[]>;
  hooks: Map<string, number[]>;
  warmContext: number;
  firstInFarWorktree: number;
  afterFarWorktree: number;
  afterCommit: number;
  serverMegabytes: number;
  commandContext: number;
  commandHook: number;
}

const FAR = 1200;
const SESSIONS = 60;
/** An agent takes far longer between two events. */
const BETWEEN_HOOKS_MS = 15;

/** The titles of the latest commits, each with a source file that it changed. */
function listTasks(root: string): Task[] {
  const commits = git(root, 'log', '--no-merges', '-n1000', '--format=%x00%s', '--name-only').split('\0');
  return commits.flatMap((text) => {
    const [title = '', ...files] = text.split('\n');
    const file = files.find((path) => path && isSourceFile(path) && existsSync(join(root, path)));
    return file ? { title, file } : [];
  });
}

/** The events of one turn of debugging. */
function listEvents({ title, file }: Task): Record<string, object> {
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

async function timeHooks(server: Server, root: string, tasks: Task[], goesOn: (turns: number) => boolean) {
  const times = new Map<string, number[]>();
  for (let turns = 0; goesOn(turns); turns++) {
    const session = { host: 'claude', session_id: `bench-${++sessions}`, cwd: root };
    for (const [name, event] of Object.entries(listEvents(tasks[sessions % tasks.length] as Task))) {
      const time = await timeOnce(() => server.call('board_hook', { ...session, ...event }));
      times.set(name, [...(times.get(name) ?? []), time]);
      await sleep(BETWEEN_HOOKS_MS);
    }
  }
  return times;
}

/** Ends the build that a first call started, and deletes every cache. */
async function forget(root: string): Promise<void> {
  const state = join(root, '.git/engineering-board');
  await sleep(1000);
  for (const holder of namesIn(join(state, 'locks/indexing'))) process.kill(Number(holder.split('_')[1]));
  await sleep(300);
  rmSync(join(state, 'cache'), { recursive: true, force: true });
}

/** The two commands that the index reads, one after the other, with their output thrown away. */
function runBareGit(root: string): void {
  const options = { cwd: root, env: { ...ENV, LC_ALL: 'C' }, stdio: ['pipe', 'ignore', 'inherit'] } as const;
  const input = git(root, 'rev-list', '--no-merges', `-n${MOST_COMMITS}`, 'HEAD');
  spawnSync('git', messageLog({ revisions: 'HEAD' }, 'contents'), options);
  spawnSync('git', patchLog(0), { ...options, input });
}

export async function measureHistory(source: string): Promise<HistoryFigures> {
  const root = cloneOf(source);
  const tasks = listTasks(root);
  const cli = (...args: string[]): string => runProcess(process.execPath, [EXECUTABLE, ...args], root);
  const timeFresh = async (work: () => unknown): Promise<number> => {
    const times: number[] = [];
    for (let run = 0; run < 3; run++) {
      times.push(await timeOnce(work));
      await forget(root);
    }
    return median(times);
  };
  const firstSetup = await timeFresh(() => cli('setup', '--no-agents-md'));
  commitAll(root, 'Add the board');
  const bareGit = await timeOnce(() => runBareGit(root));
  const wholeIndex = await timeOnce(() => cli('index', '--background'));
  await forget(root);

  const server = await startServer(root);
  const ask = (run: number, where = root) =>
    callJson<{ indexing?: object }>(server, 'board_context', { root: where, task: tasks[run % tasks.length]?.title });
  const firstContext = await timeOnce(() => ask(0));
  const isIndexed = (): boolean => existsSync(join(root, '.git/engineering-board/cache/history'));
  const hooksWhileIndexing = await timeHooks(server, root, tasks, (turns) => turns < 10 || !isIndexed());
  while ((await ask(0)).indexing) await sleep(100);
  const hooks = await timeHooks(server, root, tasks, (turns) => turns < SESSIONS);
  const warmContext = await timeMedian(ask, 41);

  const far = join(scratchFolder(), 'far');
  git(
    root,
    'worktree',
    'add',
    '-q',
    '--detach',
    far,
    git(root, 'rev-list', '--no-merges', `--skip=${FAR}`, '-n1', 'HEAD'),
  );
  git(far, 'checkout', '-q', git(root, 'rev-parse', 'HEAD'), '--', 'engineering-board');
  const firstInFarWorktree = await timeOnce(() => ask(0, far));
  const afterFarWorktree = await timeMedian((run) => ask(run, run % 2 ? far : root), 41);
  const afterCommits: number[] = [];
  for (let run = 0; run < 5; run++) {
    commitAll(writeFiles(root, { 'added.ts': `export const value = ${run};\n` }), `Fix case ${run}`);
    afterCommits.push(await timeOnce(() => ask(run)));
  }
  // The server saves once it is quiet, and that belongs to its peak.
  await sleep(3000);
  const serverMegabytes = peakMegabytes(server.pid);
  await server.close();

  const prompt = (run: number): string =>
    JSON.stringify({ session_id: `command-${run}`, cwd: root, ...listEvents(tasks[run] as Task)['a bug prompt'] });
  return {
    commits: Number(git(root, 'rev-list', '--count', 'HEAD')),
    ...{ firstSetup, firstContext, bareGit, wholeIndex, hooksWhileIndexing, hooks, warmContext },
    ...{ firstInFarWorktree, afterFarWorktree, afterCommit: median(afterCommits), serverMegabytes },
    commandContext: await timeMedian((run) => cli('context', '--', tasks[run]?.title ?? ''), 5),
    commandHook: await timeMedian((run) => runProcess(process.execPath, [EXECUTABLE, 'hook'], root, prompt(run)), 5),
  };
}
