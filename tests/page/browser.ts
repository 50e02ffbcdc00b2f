import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestContext } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { cliJson } from '../support/product.ts';
import { ENV, EXECUTABLE } from '../support/scratch.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

export const BROWSER = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find((path) => existsSync(path));

export function launchBrowser() {
  return chromium.launch({ executablePath: BROWSER, args: ['--disable-gpu', '--disable-quic'] });
}

/** Writes the board's page, and gives its address. */
export function writtenPage(root: string, ...args: string[]) {
  return pathToFileURL(cliJson(root, ['view', ...args]).pages[0].path).href;
}

/** Serves the board until the test ends, and gives its address. */
export async function servedPage(t: Pick<TestContext, 'after'>, root: string): Promise<string> {
  const server = spawn(process.execPath, [EXECUTABLE, 'view', '--serve', '--json'], { cwd: root, env: ENV });
  const exited = once(server, 'exit');
  t.after(() => server.kill() && exited);
  const [line] = await once(createInterface(server.stdout), 'line');
  return JSON.parse(line).url;
}
