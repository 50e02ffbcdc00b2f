/*
 * Times every tool, command and hook beside Backlog.md, and judges each target.
 * Usage: <recall data folder> [--boards 100,crowded] [--only pattern] [--targets] [--no-peer]
 *   [--history repository]... [--fixes repository] [--sessions git-dir,transcripts-folder]...
 * --targets leaves out the boards and rows that have no target, and the board of 10,000 entries.
 */
import { parseArgs } from 'node:util';
import { crowdedBoard, timeCrowdedHooks } from './speed/crowded-board.ts';
import { measureFixes } from './speed/fixes.ts';
import { measureHistory } from './speed/history.ts';
import { judgeHistory, listHistoryTimes } from './speed/history-targets.ts';
import { measure } from './speed/measure.ts';
import { type ImportFigures, measureImport } from './speed/past-sessions.ts';
import { measurePeer, PEER_VERSION } from './speed/peer.ts';
import { judgeFixes, judgeHooks, judgeImports, type Row, type Run, targetRows } from './speed/targets.ts';
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { bareNodeMs, median, printMachine, printTable } from './support/timing.ts';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    boards: { type: 'string' },
    only: { type: 'string', default: '' },
    'no-peer': { type: 'boolean' },
    targets: { type: 'boolean' },
    fixes: { type: 'string' },
    sessions: { type: 'string', multiple: true, default: [] },
    history: { type: 'string', multiple: true, default: [] },
  },
});
const sets = setsFromArguments();
const tasks = sets.flatMap(({ queries }) => queries.slice(-60)).map((query) => ({ ...query, body: query.task }));

printMachine();
const runs = new Map<string, Run>();
const bareTimes: number[] = [];
const verdicts: Row[] = [];
const boards = values.boards ?? (values.targets ? '1000,crowded' : '100,1000,10000,crowded');
for (const name of boards.split(',').filter(Boolean)) {
  const isCrowded = name === 'crowded';
  const plain = realRecords(sets, isCrowded ? 9000 : Number(name));
  const { root, records } = isCrowded ? crowdedBoard(plain) : { root: boardOf(plain), records: plain };
  bareTimes.push(await bareNodeMs());
  if (isCrowded) {
    const times = await timeCrowdedHooks(root);
    printTable(
      'Turns of debugging on the crowded board',
      ['Served hook', 'Median ms'],
      [...times].map(([kind, own]) => [kind, median(own)]),
    );
    verdicts.push(...judgeHooks('on the crowded board', times, Math.min(...bareTimes)));
    if (values.targets) continue;
  }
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
if (runs.size > 0) verdicts.unshift(...targetRows(runs, Math.min(...bareTimes)));

if (values.fixes) {
  const [few, many] = [await measureFixes(values.fixes, 100), await measureFixes(values.fixes, 10_000)];
  printTable(
    `Other times in ms, in a clone of ${values.fixes}`,
    ['What', '100 fixes', '10,000 fixes'],
    [
      ...[...few.others].map(([name, ms]) => [name, ms, many.others.get(name) ?? Number.NaN]),
      ["The server's peak, in MB", few.serverMegabytes, many.serverMegabytes],
    ],
  );
  verdicts.push(...judgeFixes(few, many));
}

const imports: ImportFigures[] = [];
for (const [gitDir = '', transcripts] of values.sessions.map((pair) => pair.split(','))) {
  if (!transcripts) throw new Error('--sessions takes a git directory, a comma, and a folder of its transcripts.');
  imports.push(await measureImport(gitDir, transcripts));
}
if (imports.length > 0) verdicts.push(...judgeImports(imports, await bareNodeMs()));

const TARGET_HEAD = ['What', 'Measured', 'Target', ''];
if (verdicts.length > 0) printTable('Targets', TARGET_HEAD, verdicts);

for (const source of values.history) {
  const bareMs = await bareNodeMs();
  const figures = await measureHistory(source);
  printTable(`${source}: ${figures.commits} commits`, TARGET_HEAD, judgeHistory(figures, bareMs));
  printTable('Its other times', ['What', 'ms'], listHistoryTimes(figures));
}
