import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { TestContext } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cliJson } from '../support/product.ts';
import { ENV, EXECUTABLE } from '../support/scratch.ts';

/** Writes the board's page, and gives its address. */
export function writtenPage(root: string, ...args: string[]) {
  return pathToFileURL(cliJson(root, ['view', ...args]).pages[0].path).href;
}

/** Serves the board until `stop`, or until the test ends. */
export async function servedPage(t: Pick<TestContext, 'after'>, root: string) {
  const server = spawn(process.execPath, [EXECUTABLE, 'view', '--serve', '--json'], { cwd: root, env: ENV });
  const exited = once(server, 'exit');
  const stop = () => server.kill('SIGKILL') && exited;
  t.after(stop);
  const [line] = await once(createInterface(server.stdout), 'line');
  return { url: JSON.parse(line).url as string, server, stop };
}
