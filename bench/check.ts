/* Times `check` on a 50-file change at 1,000 entries. Usage: tsx bench/check.ts <folder of recall sets> */

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckReport } from '../src/check/check-change.ts';
import { unique } from '../src/common/collections.ts';
import type { Insights } from '../src/knowledge/insights.ts';
import { formatId } from '../src/records/ids.ts';
import { proposal } from '../tests/support/product.ts';
import { commitAll, EXECUTABLE, git, writeFiles } from '../tests/support/scratch.ts';
import { boardOf, realRecords, setsFromArguments } from './support/boards.ts';
import { applyPlan, callJson, startServer } from './support/server.ts';
import { bareNodeMs, printMachine, printTable, runProcess, timeMedian, timeOnce } from './support/timing.ts';

const records = realRecords(setsFromArguments(), 1000);
const root = boardOf(records, (index) => ({ pattern: [`pattern-${Math.floor(index / 10)}`] }));
const paths = unique(records.flatMap(({ files }) => files));
const filesWith = (names: string[], text: string): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, text]));
// Over a long history a file can become a folder.
const sources = paths.filter((path) => !paths.some((other) => other.startsWith(`${path}/`)));
writeFiles(root, filesWith(sources, 'before'));

const server = await startServer(root);
const apply = (input: object): Promise<void> => applyPlan(server, 'board_hypotheses', input);
const { ranked_clusters } = await callJson<Insights>(server, 'board_insights', { limit: 20 });
for (const [index, { cluster_fingerprint, members }] of ranked_clusters.entries()) {
  const { title } = records[index] ?? {};
  const cited = members.slice(0, 2);
  await apply(
    proposal(cluster_fingerprint, cited, {
      claim_key: `cause-${index}`,
      title: title?.slice(0, 160),
      root_cause: title,
    }),
  );
  await apply({
    action: 'evaluate',
    actor: 'bench',
    hypothesis_id: formatId('H', index + 1),
    evidence_ids: cited,
    status: index % 2 ? 'rejected' : 'confirmed',
    reason: 'It was tested.',
  });
}
await server.call('board_status', {});
commitAll(root, 'Add sources and causes');
git(root, 'checkout', '-qb', 'work');
await server.call('board_create_entry', {
  type: 'bug',
  title: 'Found on the branch',
  priority: 'P2',
  affects: sources[0],
});
await server.close();
for (const [index, { title, body }] of records.slice(0, 10).entries()) {
  writeFiles(root, filesWith(sources.slice(index * 5, index * 5 + 5), 'after'));
  commitAll(root, `${title}\n\n${body.slice(0, 1000)}`);
}

const check = (...more: string[]): string =>
  runProcess(process.execPath, [EXECUTABLE, 'check', '--base', 'main', ...more], root);
const report: CheckReport = JSON.parse(check('--json'));
const bare = await bareNodeMs();
const times: [string, number][] = [
  ['Text', await timeMedian(() => check(), 9)],
  ['Markdown', await timeMedian(() => check('--format', 'markdown'), 9)],
];
rmSync(join(root, '.git', 'engineering-board'), { recursive: true });
times.push(['Text, with no cache of the records (once)', await timeOnce(() => check())]);
printMachine();
printTable(
  `check: ${report.files.length} files and ${report.commits} commits at 1,000 entries (target: under 10 times)`,
  ['Run', 'ms', 'Times node -e 0'],
  times.map(([name, ms]) => [name, ms, ms / bare]),
);
console.log(
  `\nFound ${report.rejected.length} rejected causes, ${report.confirmed.length} confirmed, and ${report.left_alone.length} patterns left alone.`,
);
