/* Shows what clusters unlabelled real records form. Usage: <recall data folder> */
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { startServer } from './support/server.ts';
import { peakMegabytes, printTable } from './support/timing.ts';

const SAMPLE = 10;
const sets = setsFromArguments();
const rows: number[][] = [];
for (const size of [100, 1000, 9000]) {
  const server = await startServer(boardOf(realRecords(sets, size)));
  const insights = async (input: object) => JSON.parse(await server.call('board_insights', input));
  const clusters: { cluster_fingerprint: string; inputs: { member_count: number } }[] = [];
  for (let cursor = '0'; cursor; ) {
    const page = await insights({ cursor, limit: 100 });
    clusters.push(...page.ranked_clusters);
    cursor = page.next_cursor;
  }
  await server.call('board_context', { task: 'Build the text index too' });
  rows.push([
    size,
    clusters.length,
    Math.max(0, ...clusters.map(({ inputs }) => inputs.member_count)),
    Math.round(peakMegabytes(server.pid)),
  ]);
  for (let index = 0; size === 9000 && index < SAMPLE; index++) {
    const { cluster_fingerprint } = clusters[Math.floor((index * clusters.length) / SAMPLE)] ?? {};
    console.log(
      `\n${Object.values((await insights({ cluster_fingerprint })).ranked_clusters[0].member_titles).join('\n')}`,
    );
  }
  await server.close();
}
printTable('Clusters with no labels', ['Entries', 'Clusters', 'Largest', 'Server peak MB'], rows);
