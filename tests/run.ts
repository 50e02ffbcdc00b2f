/* Node 20's runner takes no glob. With no argument this runs all but the host tests; otherwise the named folders or files. */
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

function testsIn(path: string): string[] {
  if (statSync(path).isDirectory()) return readdirSync(path).flatMap((name) => testsIn(join(path, name)));
  return path.endsWith('.test.ts') ? [path] : [];
}

const asked = process.argv.slice(2);
const files =
  asked.length > 0
    ? asked.flatMap(testsIn)
    : testsIn('tests').filter((file) => !file.startsWith(join('tests', 'hosts')));
const { status } = spawnSync(
  process.execPath,
  ['--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=3', ...files],
  { stdio: 'inherit' },
);
process.exit(status ?? 1);
