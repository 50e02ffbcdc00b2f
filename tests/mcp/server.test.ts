import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { cli, connect } from '../support/product.ts';
import { ENV, EXECUTABLE, repository } from '../support/scratch.ts';

/** By read-only, destructive and idempotent hint. */
const ANNOTATED = {
  'true false true': 'list_projects list_entries get_entry insights context status',
  'false true true': 'init outcomes hypotheses patterns rebuild release',
  'false true false': 'create_entry update_entry graph promote_findings remember',
  'false false false': 'capture_finding',
  'false false true': 'claim',
};

const request = (id, method, params = {}) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`;
const HELLO = request(1, 'initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
});

test('the tool list is small, and annotates each tool by the most that it can do', async (t) => {
  const { client, refused } = await connect(t, repository());
  const { tools } = await client.listTools();
  assert.ok(JSON.stringify(tools).length < 20 * 1024);
  for (const [hints, names] of Object.entries(ANNOTATED)) {
    const [readOnlyHint, destructiveHint, idempotentHint] = hints.split(' ').map((hint) => hint === 'true');
    for (const name of names.split(' ')) {
      const { annotations, inputSchema } = tools.find((tool) => tool.name === `board_${name}`);
      assert.deepEqual(annotations, { readOnlyHint, destructiveHint, idempotentHint, openWorldHint: false }, name);
      assert.ok(inputSchema.properties.root, name);
    }
  }
  await assert.rejects(client.callTool({ name: 'board_nothing' }), { code: -32602 });
  assert.match(await refused('board_insights'), /has no board.*board_init/);
});

test('the server answers all that it was sent with JSON-RPC only, and exits when its input ends', () => {
  const input = `${HELLO}not json\n${request(2, 'tools/call', { name: 'board_init' })}${request(3, 'ping')}`;
  const { status, stdout } = cli(repository(), ['mcp'], { input });
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.equal(status, 0);
  assert.deepEqual(
    replies
      .filter(({ result }) => result && !result.isError)
      .map(({ id }) => id)
      .sort(),
    [1, 2, 3],
  );
});

test('the server exits when its terminal closes', {
  skip: process.platform === 'win32' && 'Windows has no SIGHUP',
}, async () => {
  const server = spawn(process.execPath, [EXECUTABLE, 'mcp'], { cwd: repository(), env: ENV });
  server.stdin.write(HELLO);
  await once(server.stdout, 'data');
  server.kill('SIGHUP');
  assert.deepEqual(await once(server, 'exit'), [0, null]);
});
