import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { execa } from 'execa';

const HUNG_HOST_MS = 120_000;

export interface RunOptions {
  cwd: string;
  /** Further variables. Never hand execa an undefined `env`: it would drop the isolated one, and use ours. */
  env?: Record<string, string>;
  /** Further flags, such as `--resume ID`. */
  flags?: string[];
}

/** A folder that lasts as long as the test. Its name has a space, so that an unquoted path fails. */
export async function scratchFolder(t: TestContext, purpose: string): Promise<string> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), `board ${purpose}-`)));
  t.after(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** An `execa` whose commands see none of the developer's variables, settings or logins. */
export function isolatedExeca(home: string, variables: Record<string, string> = {}) {
  return execa({
    cwd: home,
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: home, ...variables },
    timeout: HUNG_HOST_MS,
  });
}
