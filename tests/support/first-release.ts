import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ENV, git, PROJECT_ROOT, scratchFolder, writeFiles } from './scratch.ts';

const FORMAT_1 = '796a7a0';

/** Runs the bundle of the release that defined format 1, taken from this repository's history. */
export function firstRelease() {
  const files = ['engineering-board.cjs', 'dist/main.cjs'].map((file) => [
    file,
    git(PROJECT_ROOT, 'show', `${FORMAT_1}:mcp-server/${file}`),
  ]);
  const executable = join(writeFiles(scratchFolder('release'), Object.fromEntries(files)), 'engineering-board.cjs');
  return (cwd, args, input = undefined) => {
    const stdout = execFileSync(process.execPath, [executable, ...args, '--json'], {
      cwd,
      env: ENV,
      input: JSON.stringify(input),
      encoding: 'utf8',
    });
    return stdout && JSON.parse(stdout);
  };
}
