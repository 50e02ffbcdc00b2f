/*
 * Times every tool, command and hook beside Backlog.md.
 * Usage: <recall data folder> [--boards 100,crowded] [--only pattern] [--no-peer] [--history repository]...
 */
import { parseArgs } from 'node:util';
import { crowdedBoard } from './speed/crowded-board.ts';
import { measureHistory } from './speed/history.ts';
import { judgeHistory, listHistoryTimes } from './speed/history-targets.ts';
import { measure } from './speed/measure.ts';
import { measurePeer, PEER_VERSION } from './speed/peer.ts';
import { type Run, targetRows } from './speed/targets.ts';
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { bareNodeMs, printMachine, printTable } from './support/timing.ts';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    boards: { type: 'string', default: '100,1000,10000,crowded' },
    only: { type: 'string', default: '' },
    'no-peer': { type: 'boolean' },
    history: { type: 'string', multiple: true, default: [] },
  },
});
const sets = setsFromArguments();
const tasks = sets.flatMap(({ queries }) => queries.slice(-60)).map((query) => ({ ...query, body: query.task }));

printMachine();
const runs = new Map<string, Run>();
const bareTimes: number[] = [];
for (const name of values.boards.split(',').filter(Boolean)) {
  const isCrowded = name === 'crowded';
  const plain = realRecords(sets, isCrowded ? 9000 : Number(name));
  const { root, records } = isCrowded ? crowdedBoard(plain) : { root: boardOf(plain), records: plain };
  bareTimes.push(await bareNodeMs());
  const ours = await measure(root, records, tasks, new RegExp(values.only));
  const peer = values['no-peer'] ? undefined : await measurePeer(records, tasks);
  runs.set(name, { ours, peer });
  printTable(
    `${isCrowded ? 'The crowded board' : `${name} entries`}: start ${ours.startMs.toFixed(0)} ms, stat of all ${ours.statMs.toFixed(2)} ms, server peak ${ours.serverMegabytes.toFixed(0)} MB`,
    ['Operation', 'Warm ms', 'Cold ms', 'Cold peak MB', 'Answer bytes'],
    [...ours.figures].map(([operation, { warm, cold, megabytes, bytes }]) => [
      operation,
      warm,
      cold,
      Math.round(megabytes),
      bytes,
    ]),
  );
  if (peer)
    printTable(`Backlog.md ${PEER_VERSION} on the same records`, ['Operation', 'Warm ms'], Object.entries(peer));
}
const TARGET_HEAD = ['What', 'Measured', 'Target', ''];
if (runs.size > 0) printTable('Targets', TARGET_HEAD, targetRows(runs, Math.min(...bareTimes)));

for (const source of values.history) {
  const bareMs = await bareNodeMs();
  const figures = await measureHistory(source);
  printTable(`${source}: ${figures.commits} commits`, TARGET_HEAD, judgeHistory(figures, bareMs));
  printTable('Its other times', ['What', 'ms'], listHistoryTimes(figures));
}
