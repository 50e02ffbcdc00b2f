/* Writes per second of one server, and of 8 that share its board. Usage: tsx bench/writers.ts <recall data folder> */
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { type Server, startServer } from './support/server.ts';
import { printMachine, printTable, timeOnce } from './support/timing.ts';

const WRITERS = 8;
const WRITES = 200;
const WARM_UPS = 3;

type Write = (server: Server, mark: string) => Promise<string>;

const JOBS: Record<string, Write> = {
  'create entries': (server, title) =>
    server.call('board_create_entry', { type: 'bug', title, priority: 'P2', affects: 'src/app.ts' }),
  'comment on one entry': (server, text) =>
    server.call('board_update_entry', { entry_id: 'B001', comment: { author: 'bench', text } }),
};

async function rateOf(root: string, writers: number, write: Write): Promise<number> {
  const servers = await Promise.all(Array.from({ length: writers }, () => startServer(root)));
  const run = (label: string, each: number): Promise<unknown> =>
    Promise.all(
      servers.map(async (server, writer) => {
        for (let n = 0; n < each; n++) await write(server, `${label} ${writer} ${n}`);
      }),
    );
  // As many warm-up writes in all, so that both runs start from a board of one size.
  await run('Warm-up', (WARM_UPS * WRITERS) / writers);
  const ms = await timeOnce(() => run('Write', WRITES / writers));
  await Promise.all(servers.map((server) => server.close()));
  return WRITES / (ms / 1000);
}

const sets = setsFromArguments();
const rows: (string | number)[][] = [];
for (const size of [100, 1000]) {
  const records = realRecords(sets, size);
  for (const [job, write] of Object.entries(JOBS)) {
    const alone = await rateOf(boardOf(records), 1, write);
    const together = await rateOf(boardOf(records), WRITERS, write);
    rows.push([job, size, alone, together, together / alone]);
  }
}
printMachine();
printTable(
  `Writes per second, over ${WRITES} writes`,
  ['Job', 'Records', '1 writer', `${WRITERS} writers`, 'Ratio (target 0.5)'],
  rows,
);
