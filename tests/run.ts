/* Node 20's runner takes no glob. With no argument this runs all but the host tests; otherwise the named folders or files. */
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';

/** The tests of the tools and hooks, which run again with private boards. TEST_STORAGE chooses one kind for any file. */
const ALSO_PRIVATE = [
  'tools',
  'hooks',
  'entries',
  'knowledge',
  'inbox/findings.test.ts',
  'inbox/sharing.test.ts',
  'sessions/loops.test.ts',
  'sessions/resume.test.ts',
];

function testsIn(path: string): string[] {
  if (statSync(path).isDirectory()) return readdirSync(path).flatMap((name) => testsIn(join(path, name)));
  return path.endsWith('.test.ts') ? [path] : [];
}

const asked = process.argv.slice(2);
const files =
  asked.length > 0
    ? asked.flatMap(testsIn)
    : testsIn('tests').filter((file) => !file.startsWith(join('tests', 'hosts')));

function run(some: string[], TEST_STORAGE: string): number {
  if (some.length === 0) return 0;
  console.log(`With ${TEST_STORAGE} boards:`);
  const args = ['--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=3', ...some];
  return spawnSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, TEST_STORAGE } }).status ?? 1;
}

const again = new Set(ALSO_PRIVATE.flatMap((path) => testsIn(join('tests', path))));
const { TEST_STORAGE } = process.env;
const statuses = TEST_STORAGE
  ? [run(files, TEST_STORAGE)]
  : [
      run(files, 'shared'),
      run(
        files.filter((file) => again.has(relative('.', file))),
        'private',
      ),
    ];
process.exit(Math.max(...statuses));
