import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cli, cliJson } from '../support/product.ts';
import { filesUnder, git, readFile, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const LOCAL = '.claude/settings.local.json';
const RULE = 'mcp__plugin_engineering-board_board__*';

test('the check changes nothing, and --yes adds one rule and keeps the rest', () => {
  const before =
    '{\r\n\t"model": "x",\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"Bash(rm *)"\r\n\t\t],\r\n\t\t"allow": [\r\n\t\t\t"Read"\r\n\t\t]\r\n\t}\r\n}\r\n';
  const root = writeFiles(repository(), { [LOCAL]: before });
  assert.equal(cliJson(root, ['permissions']).allowed, false);
  assert.equal(readFile(root, LOCAL), before);
  assert.deepEqual(
    [1, 2].map(() => cliJson(root, ['permissions', '--yes']).changed),
    [true, false],
  );
  assert.equal(readFile(root, LOCAL), before.replace('"Read"', `"Read",\r\n\t\t\t"${RULE}"`));
  assert.equal(git(root, 'status', '--porcelain'), '');
});

test("--user writes the user's settings, which then cover any repository", () => {
  const home = scratchFolder();
  const env = { HOME: home, USERPROFILE: home };
  cliJson(repository(), ['permissions', '--yes', '--user'], { env });
  assert.deepEqual(JSON.parse(filesUnder(home)['.claude/settings.json']), { permissions: { allow: [RULE] } });
  assert.equal(cliJson(repository(), ['permissions'], { env }).allowed, true);
});

test('settings that cannot be read are left alone', () => {
  const root = writeFiles(repository(), { [LOCAL]: '{ "model": ' });
  assert.match(cli(root, ['permissions', '--yes']).stderr, /was left alone/);
  assert.equal(readFile(root, LOCAL), '{ "model": ');
});
