import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { commandHook } from '../support/hooks.ts';
import { cli, cliJson } from '../support/product.ts';
import { ENV, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const skip = process.platform === 'win32' && 'The stand-in programs are shell scripts.';

function setUp() {
  const root = repository();
  cliJson(root, ['init']);
  const home = scratchFolder('home');
  const env = { HOME: home, USERPROFILE: home };
  /** Each line that doctor has for the installation, by its name. */
  const check = (more = {}) =>
    Object.fromEntries(
      cliJson(root, ['doctor'], { env: { ...env, ...more } }).installation.map(({ name, found, remedy = '' }) => [
        name,
        `${found}. ${remedy}`,
      ]),
    );
  return { root, home, env, check };
}

function writeProgram(folder: string, name: string, script: string) {
  writeFiles(folder, { [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, name), 0o755);
  return folder;
}

test('doctor names the remedy for an old Node, a missing git, no host and hooks that are off', { skip }, () => {
  const PATH = writeProgram(scratchFolder('bin'), 'node', 'echo v18.19.0');
  const { Node, Git, Hosts, Hooks } = setUp().check({ PATH, ENGINEERING_BOARD: 'off' });
  assert.match(Node, /^18\.19\.0\. Put Node 20 or later first/);
  assert.match(Git, /^not on PATH\. Install git/);
  assert.match(Hosts, /^none\./);
  assert.match(Hooks, /Unset ENGINEERING_BOARD/);
});

test('doctor follows a host from too old to working, and starts no program of the repository', { skip }, () => {
  const { root, home, check } = setUp();
  const planted = writeProgram(join(root, 'bin'), 'copilot', `touch "${root}/ran"`);
  const bin = scratchFolder('bin');
  const describe = (version: string) => {
    writeProgram(bin, 'copilot', `echo "GitHub Copilot CLI ${version}."`);
    return check({ PATH: [planted, bin, ENV.PATH].join(delimiter) })['GitHub Copilot CLI'];
  };
  writeFiles(home, { '.copilot/config.json': '{}' });
  assert.match(describe('1.0.9'), /Update it/);
  assert.match(describe('1.0.100'), /plugin not installed\..*copilot plugin install/);
  writeFiles(home, { '.copilot/config.json': '{"installedPlugins": [{"name": "engineering-board"}]}' });
  assert.match(describe('1.0.100'), /no hook has run in this clone\. Send a prompt/);
  commandHook(root, { hook_event_name: 'SessionStart', session_id: 'one', cwd: root }, { host: 'copilot' });
  assert.match(describe('1.0.100'), /^1\.0\.100, hooks last ran 20[^.]*\. $/);
  assert.ok(!existsSync(join(root, 'ran')));
});

test('doctor goes on when a host has settings but is not on PATH', () => {
  const { home, check } = setUp();
  writeFiles(home, { '.codex/config.toml': '[plugins."engineering-board@engineering-board"]' });
  assert.match(check({ PATH: scratchFolder('bin') }).Codex, /^version unknown, no hook has run.*\/hooks/);
});

test('install says what is missing, and how the other hosts do it', () => {
  const { root, env } = setUp();
  const missing = cli(root, ['install', 'gemini'], { env: { ...env, PATH: scratchFolder('bin') } });
  assert.deepEqual([missing.status, /"gemini" is on PATH/.test(missing.stderr)], [1, true]);
  assert.match(cli(root, ['install', 'copilot'], { env }).stderr, /copilot plugin install/);
});
