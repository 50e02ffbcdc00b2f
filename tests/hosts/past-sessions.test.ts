import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CART, CART_FILES, CAUSE, DIAGNOSIS, SYMPTOM } from '../support/debugging.ts';
import { cliJson } from '../support/product.ts';
import { repository } from '../support/scratch.ts';
import { bash, subagent } from './claude-support.ts';
import { setUpClaudeCode } from './support/claude-code.ts';
import { setUpCodex } from './support/codex.ts';
import { inOrder, startScriptedModel } from './support/scripted-model.ts';

/* The hosts run without the plugin, and the import reads what they wrote. */

const CHECK = 'node check.cjs';
const FILES = {
  ...CART_FILES,
  'check.cjs': `require('assert').ok(require('fs').readFileSync('${CART}', 'utf8').includes('round'), 'expected 899 to be 900');`,
};

function assertImported(host: string, cwd: string, home: string) {
  const options = { env: { HOME: home } };
  assert.equal(cliJson(cwd, ['setup'], options).past_sessions[host], 1);
  const { fixes } = cliJson(cwd, ['import', host, '--yes'], options);
  assert.deepEqual(
    fixes.map(({ title, cause, files, functions, command, outcome }) => [
      title,
      cause,
      files,
      functions,
      command,
      outcome,
    ]),
    [[SYMPTOM, CAUSE, [CART], ['total'], CHECK, 'the failing command then passed']],
  );
}

test("a session of Claude Code is imported, with its subagent's work", async (t) => {
  const cwd = repository(FILES);
  const file_path = join(cwd, CART);
  const script = inOrder(
    subagent('general-purpose'),
    bash(CHECK),
    { tool: 'Read', input: { file_path } },
    { tool: 'Edit', input: { file_path, old_string: 'floor', new_string: 'round' } },
    bash(CHECK),
    DIAGNOSIS,
    'It is fixed.',
  );
  const claude = await setUpClaudeCode(t, await startScriptedModel(t, script));
  await claude.run(SYMPTOM, { cwd, allowedTools: ['Agent', 'Bash', 'Read', 'Edit'] });
  assertImported('claude', cwd, claude.home);
});

test('a session of Codex is imported', async (t) => {
  const cwd = repository(FILES);
  const patch = `*** Begin Patch\n*** Update File: ${CART}\n@@\n-  return Math.floor(sum * coupon.rate);\n+  return Math.round(sum * coupon.rate);\n*** End Patch\n`;
  const check = { code: `await tools.exec_command(${JSON.stringify({ cmd: CHECK })})` };
  const script = inOrder(check, { code: `await tools.apply_patch(${JSON.stringify(patch)})` }, check, DIAGNOSIS);
  const codex = await setUpCodex(t, await startScriptedModel(t, script));
  await codex.exec(SYMPTOM, { cwd });
  assertImported('codex', cwd, codex.home);
});
