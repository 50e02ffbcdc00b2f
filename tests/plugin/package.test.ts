import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import { commitAll, ENV, git, PROJECT_ROOT, repository, scratchFolder } from '../support/scratch.ts';

// Offline, with an empty cache: the package must need nothing from a registry.
const env = { ...ENV, npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
const run = (cwd, command, ...args) => execaSync(command, args, { cwd, env, extendEnv: false }).stdout;

/** Installs under a prefix of its own, and gives the command. */
function install(...args) {
  const prefix = scratchFolder('prefix');
  run(prefix, 'npm', 'install', '--global', '--prefix', prefix, ...args);
  return join(prefix, process.platform === 'win32' ? '' : 'bin', 'engineering-board');
}

const assertDemoRuns = (command) => assert.match(run(scratchFolder(), command, 'demo'), /Ruled out: "clock drift/);

test('installed from a packed tarball, it runs the demo', () => {
  const folder = scratchFolder();
  const [{ filename }] = JSON.parse(run(PROJECT_ROOT, 'npm', 'pack', '--json', '--pack-destination', folder));
  assertDemoRuns(install(join(folder, filename)));
});

test('installed from a git URL, it runs the demo', () => {
  const source = repository();
  for (const file of git(PROJECT_ROOT, 'ls-files', '-z')
    .split('\0')
    .concat('mcp-server/dist', 'mcp-server/engineering-board.cjs'))
    if (file && existsSync(join(PROJECT_ROOT, file)))
      cpSync(join(PROJECT_ROOT, file), join(source, file), { recursive: true });
  git(source, 'add', '--force', 'mcp-server');
  commitAll(source);
  const command = install('--install-links', `git+${pathToFileURL(source)}`);
  rmSync(source, { recursive: true });
  assertDemoRuns(command);
});
