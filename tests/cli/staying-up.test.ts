import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { transformSync } from 'esbuild';
import { commandHook } from '../support/hooks.ts';
import { cli, cliJson, connect, newBoard } from '../support/product.ts';
import { commitAll, ENV, EXECUTABLE, git, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const FIX = 'Fix websocket heartbeat timer leak on reconnect';
const BUG = { type: 'bug', title: 'Totals are wrong', priority: 'P2', affects: 'a.ts' };
const POSIX_ONLY = { skip: process.platform === 'win32' && 'It needs scripts, or to delete a folder in use.' };
const OVER_LIMIT = 11 * 1024 * 1024;

function makeRepositoryWithFix() {
  const root = repository();
  cliJson(root, ['setup']);
  commitAll(root, 'Add the board');
  return { root, fix: commitAll(writeFiles(root, { 'a.ts': 'a\n' }), FIX) };
}

/** Sends lines and a ping to a new server, which must answer the ping. Gives the other answers. */
function exchange(lines: (string | object)[], env = {}) {
  const input = [...lines, { id: 'last', method: 'ping' }]
    .map((line) => `${typeof line === 'string' ? line : JSON.stringify({ jsonrpc: '2.0', ...line })}\n`)
    .join('');
  const { status, stdout } = cli(scratchFolder(), ['mcp'], { input, env });
  assert.equal(status, 0);
  const answers = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  assert.deepEqual(answers.find(({ id }) => id === 'last')?.result, {});
  return answers.filter(({ id }) => id !== 'last');
}

async function startFromDeletedPlugin(t: TestContext) {
  const plugin = scratchFolder('plugin');
  for (const name of ['dist', 'engineering-board.cjs'])
    cpSync(join(dirname(EXECUTABLE), name), join(plugin, name), { recursive: true });
  const client = new Client({ name: 'test', version: '1' });
  const args = [join(plugin, 'engineering-board.cjs'), 'mcp', '--plugin'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: plugin, env: ENV }));
  t.after(() => client.close());
  rmSync(plugin, { recursive: true });
  return async (name: string, input: object) => {
    const { content, isError } = await client.callTool({ name, arguments: { ...input } });
    assert.ok(!isError, content[0].text);
    return content[0].text;
  };
}

test('writes, git and hooks work after the plugin folder is deleted', POSIX_ONLY, async (t) => {
  const { root, fix } = makeRepositoryWithFix();
  const call = await startFromDeletedPlugin(t);
  assert.match(await call('board_create_entry', { root, ...BUG }), /B001/);
  // Editing a body loads the Markdown parser, which asks for the working directory.
  const comment = { author: 'test', text: 'It happens on refunds too.' };
  assert.match(await call('board_update_entry', { root, entry_id: 'B001', comment }), /B001/);
  assert.equal(JSON.parse(await call('board_context', { root, task: FIX })).incidents[0].id, fix);
  const hook = { hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: root, prompt: FIX };
  assert.match(await call('board_hook', hook), /heartbeat/);
});

test('a command that starts in a deleted folder works where it is told to, and nowhere else', POSIX_ONLY, () => {
  const { root } = makeRepositoryWithFix();
  const run = (...args: string[]) =>
    spawnSync('/bin/sh', ['-c', 'rmdir "$PWD" && exec "$@"', 'sh', process.execPath, EXECUTABLE, ...args], {
      cwd: scratchFolder(),
      env: ENV,
      encoding: 'utf8',
    });
  assert.match(run('context', FIX, '--root', root).stdout, /heartbeat timer leak/);
  assert.match(run('list').stderr, /is not a folder/);
});

test('an oversized call is refused with the limit, a hook gets nothing, and the server goes on', async (t) => {
  const { raw, bug } = await newBoard(t);
  const text = 'x'.repeat(OVER_LIMIT);
  await assert.rejects(raw('board_context', { task: text }), { code: -32600, message: /limit is 10485760/ });
  assert.deepEqual(await raw('board_hook', { prompt: text }), { text: '', isError: false });
  assert.equal((await bug('Totals are wrong')).id, 'B001');
});

test('an oversized message is answered under its own id, whatever its arguments hold and wherever the id is', () => {
  const text = '"},"id":9,\\'.repeat(OVER_LIMIT / 10);
  const params = { arguments: { id: 8, name: 'board_hook', text, list: [{ id: 7 }] }, name: 'board_context' };
  const answers = exchange([
    { id: 'first', method: 'tools/call', params },
    { method: 'tools/call', params, id: 0 },
    { method: 'notifications/progress', params },
    { id: 3, result: params },
    '['.repeat(OVER_LIMIT),
  ]);
  assert.deepEqual(
    answers.map(({ id, error }) => [id, error.code]),
    ['first', 0, null].map((id) => [id, -32600]),
  );
});

test('a line that is no JSON, or no JSON-RPC, gets an error, and an empty one gets nothing', () => {
  const answers = exchange(['not json', '', '{"id":1,', '\r', 'null', { id: 2, method: 5 }]);
  assert.deepEqual(
    answers.map(({ id, error }) => `${id} ${error.code}`),
    ['null -32700', 'null -32700', 'null -32600', '2 -32600'],
  );
});

test('damaged compiled code is not run, and is replaced', () => {
  const { root } = makeRepositoryWithFix();
  const home = scratchFolder('home');
  const list = () => cliJson(root, ['list'], { env: { HOME: home, LOCALAPPDATA: home } });
  const expected = list();
  const name = readdirSync(home, { recursive: true, encoding: 'utf8' }).find((path) => path.endsWith('-list'));
  const path = join(home, name ?? '');
  const sound = readFileSync(path);
  list();
  assert.ok(readFileSync(path).equals(sound), 'A sound cache was written again.');
  const half = sound.length >> 1;
  for (const damaged of [Buffer.from(sound).fill(0, half), Buffer.from(sound).fill(7, half, half + 9), Buffer.of()]) {
    writeFileSync(path, damaged);
    assert.deepEqual(list(), expected);
    assert.ok(!readFileSync(path).equals(damaged));
  }
});

test('a record cache that is damaged, but still JSON, is not believed', async (t) => {
  const { root, bug, client } = await newBoard(t);
  await bug('Totals are wrong');
  await client.close();
  const folder = join(root, '.git/engineering-board/cache');
  // A file that has only just changed is read again whatever the cache says, so the commands' clock is put forward.
  const preload = writeFiles(scratchFolder(), { 'later.cjs': 'const { now } = Date; Date.now = () => now() + 60000;' });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(preload, 'later.cjs'))}` };
  const expected = cliJson(root, ['list'], { env });
  const path = join(folder, readdirSync(folder).find((name) => name.startsWith('records-')) ?? '');
  writeFileSync(path, readFileSync(path, 'latin1').replaceAll('Totals', 'Tetals'), 'latin1');
  assert.deepEqual(cliJson(root, ['list'], { env }), expected);
  assert.doesNotMatch(readFileSync(path, 'latin1'), /Tetals/);
});

test('no program in the repository or the working directory is run, by us or by git', POSIX_ONLY, () => {
  const { root, fix } = makeRepositoryWithFix();
  const [elsewhere, links] = [scratchFolder(), scratchFolder()];
  const marker = join(scratchFolder(), 'ran');
  for (const folder of [root, join(root, 'bin'), elsewhere]) {
    for (const name of ['git', 'tidy']) {
      writeFiles(folder, { [name]: `#!/bin/sh\necho "$0" >> "${marker}"\n` });
      chmodSync(join(folder, name), 0o755);
    }
  }
  symlinkSync(join(root, 'bin'), join(links, 'bin'));
  // `git status` runs the filter on a file whose size has not changed.
  git(root, 'config', 'filter.tidy.clean', 'tidy');
  writeFiles(root, { '.gitattributes': 'a.ts filter=tidy\n', 'a.ts': 'b\n' });
  for (const entry of ['', '.', 'bin', join(root, 'bin'), join(links, 'bin'), elsewhere]) {
    const env = { PATH: `${entry}:${ENV.PATH}` };
    rmSync(join(root, '.git/engineering-board/cache'), { recursive: true });
    commandHook(elsewhere, { hook_event_name: 'SessionStart', session_id: 's', cwd: root }, { env });
    const { incidents } = cliJson(elsewhere, ['context', FIX, '--root', root], { env });
    assert.ok(!existsSync(marker), `A program was run through "${entry}".`);
    assert.equal(incidents[0].id, fix);
  }
});

test('an old Node is named, with the one that is needed, wherever the user will see it', async (t) => {
  const preload = writeFiles(scratchFolder(), {
    'old.cjs': `Object.defineProperty(process.versions, 'node', { value: '18.20.8' }); delete Array.prototype.toSpliced;`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(preload, 'old.cjs'))}` };
  const advice = /needs Node 20 or later.* is Node 18\.20\.8/;
  const root = repository();
  const { status, stderr } = cli(root, ['status'], { env });
  assert.equal(status, 1);
  assert.match(stderr, advice);

  assert.match(commandHook(root, { hook_event_name: 'SessionStart' }, { env }).systemMessage, advice);
  for (const payload of [{ hook_event_name: 'Stop' }, 'not json'])
    assert.deepEqual(commandHook(root, payload, { env }), {});

  const { client, raw, refused } = await connect(t, root, { env, args: ['--plugin'] });
  assert.match(client.getInstructions() ?? '', advice);
  assert.match((await client.listTools()).tools[0].description ?? '', advice);
  assert.match(await refused('board_init'), advice);
  assert.deepEqual(await raw('board_hook'), { text: '', isError: false });
  assert.equal(exchange([{ id: 1, method: 'server/discover' }], env)[0].error.code, -32601);
});

test('the executable is ES5, which any Node can parse', () => {
  const source = readFileSync(EXECUTABLE, 'utf8');
  // Without this, esbuild would shorten `{ a: a }` for the newer target.
  const supported = { 'object-extensions': false };
  const [lowered, asItIs] = ['es5', 'esnext'].map((target) => transformSync(source, { target, supported }).code);
  assert.equal(lowered, asItIs);
  assert.doesNotMatch(source, /require\("node:/);
});
