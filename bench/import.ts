import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EXECUTABLE } from '../tests/support/scratch.ts';
import { realRecords, setsFromArguments } from './support/boards.ts';
import { printMachine, printTable, runProcess, timeOnce } from './support/timing.ts';

const sets = setsFromArguments();
const PEAK = "process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));";

async function measure(count: number): Promise<{ ms: number; megabytes: number }> {
  const root = mkdtempSync(join(tmpdir(), 'import-'));
  const issues = realRecords(sets, count).map(({ title, body }, index) => ({
    ...{ url: `https://example.invalid/issues/${index}`, title, body },
    ...{ state: 'CLOSED', labels: ['bug'], createdAt: '2025-01-01T00:00:00Z' },
  }));
  writeFileSync(join(root, 'issues.json'), JSON.stringify(issues));
  writeFileSync(join(root, 'peak.cjs'), PEAK);
  runProcess('git', ['init', '-q'], root);
  runProcess(process.execPath, [EXECUTABLE, 'init'], root);
  const args = ['-r', './peak.cjs', EXECUTABLE, 'import', 'github', 'issues.json', '--yes'];
  const ms = await timeOnce(() => {
    const output = runProcess(process.execPath, args, root);
    if (!output.includes(`Imported ${count} tasks`)) throw new Error(output);
  });
  const megabytes = Math.round(Number(readFileSync(join(root, 'peak'), 'utf8')) / 1024);
  rmSync(root, { recursive: true });
  return { ms: Math.round(ms), megabytes };
}

const [small, large] = [await measure(900), await measure(9000)];
printMachine();
printTable(
  'Import',
  ['Issues', 'ms', 'Times 900 (under 15)', 'Peak MB (under 500)'],
  [
    [900, small.ms, 1, small.megabytes],
    [9000, large.ms, (large.ms / small.ms).toFixed(1), large.megabytes],
  ],
);
