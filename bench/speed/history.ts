/* Times the index of a real repository's history, and the calls and hooks that use it. */
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { patchLog } from '../../src/history/diffs/patches.ts';
import { MOST_COMMITS, messageLog } from '../../src/history/git-log.ts';
import { openOwnCheckout } from '../../src/store/checkout.ts';
import { namesIn } from '../../src/store/files/files.ts';
import { commitAll, ENV, EXECUTABLE, git, scratchFolder, writeFiles } from '../../tests/support/scratch.ts';
import { cloneOf } from '../support/clone.ts';
import { callJson, startServer } from '../support/server.ts';
import { median, peakMegabytes, runProcess, timeMedian, timeOnce } from '../support/timing.ts';
import { listEvents, listTasks, type Task, timeHooks } from './turns.ts';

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
  spawnSync('git', patchLog(openOwnCheckout(root), 0), { ...options, input });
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
