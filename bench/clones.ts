/*
 * Claims per second as clones are added, through git's own HTTP server on loopback.
 * Usage: tsx bench/clones.ts [milliseconds of delay for each request]
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { startGitServer } from '../tests/support/clones.ts';
import { commitAll, ENV, repository, writeFiles } from '../tests/support/scratch.ts';
import { callJson, type Server, startServer } from './support/server.ts';
import { median, printMachine, printTable, timeOnce } from './support/timing.ts';

const CLONES = [2, 4, 8, 16, 32];
const CLAIMS = 96;
const RACES = 3;
const delayMs = Number(process.argv[2] ?? 0);

// A claim that fell back to the clone would count as a quick one.
ENV.ENGINEERING_BOARD_REMOTE_TIMEOUT = '45';

async function makeBoard(): Promise<string> {
  const root = repository();
  const server = await startServer(root);
  await server.call('board_init');
  for (let n = 0; n < CLAIMS + RACES; n++)
    await server.call('board_create_entry', {
      type: 'bug',
      title: `Fault ${n}`,
      priority: 'P2',
      affects: 'src/app.ts',
    });
  await server.close();
  commitAll(writeFiles(root, { 'engineering-board/shop/settings.json': '{"share_claims": true}' }));
  return root;
}

async function callRemotely<Result>(server: Server, name: string, input: object): Promise<Result> {
  const result = await callJson<Result & { warnings?: string[] }>(server, name, input);
  if (result.warnings) throw new Error(result.warnings.join('\n'));
  return result;
}

async function claim(server: Server, number: number): Promise<boolean> {
  const input = { entry_id: `B${number}`, session_id: `bench-${server.pid}` };
  return (await callRemotely<{ acquired: boolean }>(server, 'board_claim', input)).acquired;
}

async function measure(board: string, clones: number): Promise<number[]> {
  const remote = await startGitServer(board);
  remote.trouble = () => sleep(delayMs, undefined);
  const servers = await Promise.all(Array.from({ length: clones }, () => startServer(remote.clone())));
  await Promise.all(servers.map((server) => callRemotely(server, 'board_status', {})));

  const waits: number[] = [];
  const claimShare = async (server: Server, at: number): Promise<void> => {
    for (let number = at + 1; number <= CLAIMS; number += clones)
      waits.push(await timeOnce(async () => (await claim(server, number)) || Promise.reject(new Error('Not won'))));
  };
  const claimingMs = await timeOnce(() => Promise.all(servers.map(claimShare)));

  const races: number[] = [];
  for (let race = 1; race <= RACES; race++) {
    const run = async (): Promise<void> => {
      const winners = (await Promise.all(servers.map((server) => claim(server, CLAIMS + race)))).filter(Boolean);
      if (winners.length !== 1) throw new Error(`${winners.length} winners`);
    };
    races.push(await timeOnce(run));
  }

  const create = (server: Server): Promise<unknown> =>
    callRemotely(server, 'board_create_entry', { type: 'question', title: `Asked by ${server.pid}` });
  const idsMs = await timeOnce(() => Promise.all(servers.map(create)));
  await Promise.all(servers.map((server) => server.close()));
  remote.close();
  return [clones, CLAIMS / (claimingMs / 1000), median(waits), median(races), clones / (idsMs / 1000)];
}

const board = await makeBoard();
const rows: number[][] = [];
for (const clones of CLONES) rows.push(await measure(board, clones));
printMachine();
printTable(
  `${CLAIMS} claims on different entries, with ${delayMs} ms of delay for each request`,
  ['Clones', 'Claims per second', 'Median claim, ms', 'All race for one entry, ms', 'Ids per second, all at once'],
  rows,
);
