/* Times every tool, command and hook beside Backlog.md. Usage: <recall data folder> [--boards 100,crowded] [--only pattern] [--no-peer] */
import { parseArgs } from 'node:util';
import { crowdedBoard } from './speed/crowded-board.ts';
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
  },
});
const sets = setsFromArguments();
const tasks = sets.flatMap(({ queries }) => queries.slice(-60)).map((query) => ({ ...query, body: query.task }));

printMachine();
const runs = new Map<string, Run>();
const bareTimes: number[] = [];
for (const name of values.boards.split(',')) {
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
printTable('Targets', ['What', 'Measured', 'Target', ''], targetRows(runs, Math.min(...bareTimes)));
