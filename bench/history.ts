// Usage: tsx bench/history.ts <recall folder> [--trouble]. With --trouble it prints each set's groups instead.
import { messageLog } from '../src/history/git-log.ts';
import { commitAll, EXECUTABLE, worktreeOf, writeFiles } from '../tests/support/scratch.ts';
import { repositoryOf } from './history-repository.ts';
import { loadRecallSets, type RecallSet } from './recall-data.ts';
import { startServer } from './support/server.ts';
import {
  bareNodeMs,
  median,
  peakMegabytes,
  printMachine,
  printTable,
  runProcess,
  timeMedian,
  timeOnce,
} from './support/timing.ts';

const COMMITS = 20_000;

const run = (root: string, ...args: string[]): string => runProcess(process.execPath, [EXECUTABLE, ...args], root);

function printTrouble({ name, records }: RecallSet): void {
  const root = repositoryOf(records);
  run(root, 'setup');
  console.log(`\n### ${name}\n\n${run(root, 'trouble')}\n${run(root, 'backtest')}`);
}

async function measure(sets: RecallSet[]): Promise<void> {
  const root = repositoryOf(
    sets.flatMap(({ records }) => records),
    COMMITS,
  );
  const queries = sets.flatMap((set) => set.queries.slice(0, 30));
  const queryAt = (number: number): object => {
    const { task = '', files = [] } = queries[number % queries.length] ?? {};
    return { task: task.slice(0, 4000), files: files.slice(0, 20) };
  };
  const log = await timeMedian(() => runProcess('git', messageLog('HEAD'), root), 3, 0);
  const server = await startServer(root);
  await server.call('board_init');
  const first = await timeOnce(() => server.call('board_context', queryAt(0)));
  const warm = await timeMedian((number) => server.call('board_context', queryAt(number)), queries.length, 10);
  const updates: number[] = [];
  for (let number = 0; number < 5; number++) {
    commitAll(writeFiles(root, { 'added.txt': String(number) }), `Fix case ${number}`);
    updates.push(await timeOnce(() => server.call('board_context', queryAt(number))));
  }
  // The server saves the index once it is quiet, and that belongs to its peak.
  await new Promise((resolve) => setTimeout(resolve, 3500));
  const peak = peakMegabytes(server.pid);
  await server.close();
  const worktree = worktreeOf(root, 'side');
  const fresh = await timeOnce(() => run(worktree, 'context', 'connection reuse after a timeout'));
  const bare = await bareNodeMs();

  printMachine();
  printTable(
    `History of ${COMMITS} commits`,
    ['Measure', 'Value', 'Target'],
    [
      ['The git log that it reads, ms', log, ''],
      ['First index and query, ms', first, ''],
      ['First index over git log', first / log, 'at most 2'],
      ['Peak memory of the server, MB', peak, 'under 400'],
      ['Query after one new commit, ms', median(updates), 'a small constant'],
      ['Warm query over MCP, ms', warm, 'under node -e 0'],
      ['Whole CLI query in a new worktree, ms', fresh, ''],
      ['node -e 0, ms', bare, ''],
    ],
  );
}

const [folder, mode] = process.argv.slice(2);
if (!folder) throw new Error('Usage: tsx bench/history.ts <recall folder> [--trouble]');
if (mode === '--trouble') loadRecallSets(folder).forEach(printTrouble);
else await measure(loadRecallSets(folder));
