import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { execaSync } from 'execa';
import { installTool } from '../support/install-tool.ts';
import { ENV, EXECUTABLE, repository } from '../support/scratch.ts';

const INSPECTOR = '@modelcontextprotocol/inspector-cli';

test("the MCP Inspector's CLI lists and calls the tools over stdio", async () => {
  // It looks for its own package.json from the working directory.
  const cwd = join(await installTool('inspector', INSPECTOR, '1.0.5'), INSPECTOR, 'build');
  const inspect = (...args) => {
    const command = ['cli.js', '--cli', process.execPath, EXECUTABLE, 'mcp', '--method', ...args];
    return JSON.parse(execaSync(process.execPath, command, { cwd, env: ENV, extendEnv: false }).stdout);
  };
  const root = repository();
  const call = (name, ...args) =>
    JSON.parse(inspect('tools/call', '--tool-name', name, '--tool-arg', `root=${root}`, ...args).content[0].text);

  const names = inspect('tools/list').tools.map(({ name }) => name);
  assert.ok(names.length >= 19 && names.includes('board_context'));
  assert.equal(call('board_init').project, 'shop');
  assert.equal(
    call('board_create_entry', 'type=bug', 'title=Cart is empty', 'priority=P1', 'files=["web/cart.ts"]').id,
    'B001',
  );
  assert.equal(call('board_context', 'files=["web/cart.ts"]', 'limit=1').incidents[0].id, 'B001');
});
