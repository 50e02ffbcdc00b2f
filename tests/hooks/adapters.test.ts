import assert from 'node:assert/strict';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import fc from 'fast-check';
import { awaitFinalAnswer } from '../../src/hooks/hosts/copilot-transcript.ts';
import { HOSTS } from '../../src/hooks/hosts/hosts.ts';
import { CART, CART_FILES, DIAGNOSIS } from '../support/debugging.ts';
import { commandHook } from '../support/hooks.ts';
import { cli, connect } from '../support/product.ts';
import { commitAll, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

/* The payloads are as the real hosts send them. `tests/hosts` drives those hosts. */

const SHELL_CALLS = {
  copilot: (output: string, code: number) => ({
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_result: { text_result_for_llm: `${output}\n<shellId: 0 completed with exit code ${code}>` },
  }),
  gemini: (output: string, code: number) => ({
    hook_event_name: 'AfterTool',
    tool_name: 'run_shell_command',
    tool_response: {
      llmContent: `<untrusted_context>\nOutput: ${output}\n${code ? `Exit Code: ${code}\n` : ''}Process Group PGID: 7\n</untrusted_context>`,
    },
  }),
};

test("a command's output and failure are read out of the host's wrapping, whatever it printed", () => {
  const line = fc.oneof(fc.string(), fc.constantFrom('Exit Code: 1', '<exited with exit code 1>', 'Output: x'));
  const printed = fc.array(line).map((lines) => ['first', ...lines, 'last'].join('\n'));
  fc.assert(
    fc.property(fc.constantFrom('copilot', 'gemini'), printed, fc.constantFrom(0, 1, 127), (host, text, code) => {
      const { name, tool, output, isInterrupt } = HOSTS[host].readEvent(SHELL_CALLS[host](text, code));
      const expected = [code ? 'PostToolUseFailure' : 'PostToolUse', 'Bash', text, false];
      assert.deepEqual([name, tool, output.trimEnd(), isInterrupt], expected);
    }),
    { seed: 17 },
  );
});

test('a command that is still running has neither passed nor failed, and an edit that failed is no edit', () => {
  const tool_result = { text_result_for_llm: '<command started in background with shellId: 1>' };
  assert.ok(HOSTS.copilot.readEvent({ ...SHELL_CALLS.copilot('', 0), tool_result }).isInterrupt);
  const tool_response = { llmContent: 'Command moved to background (PID: 7). Output hidden.' };
  assert.ok(HOSTS.gemini.readEvent({ ...SHELL_CALLS.gemini('', 0), tool_response }).isInterrupt);
  const failed = {
    hook_event_name: 'AfterTool',
    tool_name: 'replace',
    tool_response: { error: { message: 'No match' } },
  };
  assert.equal(HOSTS.gemini.readEvent(failed).name, 'PostToolUseFailure');
});

test("what a host sends as a prompt of its own is not the user's", () => {
  const read = (host, hook_event_name, prompt) => HOSTS[host].readEvent({ hook_event_name, prompt }).prompt;
  assert.equal(read('gemini', 'BeforeAgent', '<hook_context>a &lt;b&gt;\nc</hook_context>\n\nFix <b>'), 'Fix <b>');
  assert.equal(read('copilot', 'UserPromptSubmit', '<system_notification>\nShell 1 is done.'), '');
});

test("Copilot's answer is awaited, and is never that of a subagent or of the turn before", async () => {
  const path = join(scratchFolder(), 'events.jsonl');
  const row = (second: number, type: string, data: object, more = {}) =>
    `${JSON.stringify({ type, data, timestamp: new Date(second * 1000), ...more })}\n`;
  const stop = (second: number) => row(second, 'hook.start', { hookType: 'agentStop' });
  writeFileSync(path, row(1, 'assistant.message', { content: 'Earlier.' }) + stop(1));
  const answer = awaitFinalAnswer(path, 3000);
  const turn = [
    row(2, 'user.message', {}),
    row(2, 'assistant.message', { content: 'This one.' }),
    row(2, 'assistant.message', { content: 'A subagent.' }, { agentId: 'a' }),
  ];
  appendFileSync(path, turn.join('') + stop(3));
  assert.equal(await answer, 'This one.');
  appendFileSync(path, row(4, 'user.message', {}) + stop(5));
  assert.equal(await awaitFinalAnswer(path, 5000), '');
});

function cartWithBoard() {
  const root = repository(CART_FILES);
  cli(root, ['setup']);
  commitAll(root, 'Add the board');
  return root;
}

test('with ENGINEERING_BOARD=off, a hook says nothing and writes nothing', () => {
  const cwd = cartWithBoard();
  for (const hook_event_name of ['SessionStart', 'Stop']) {
    const payload = { hook_event_name, session_id: 'one', cwd, last_assistant_message: DIAGNOSIS };
    assert.deepEqual(commandHook(cwd, payload, { env: { ENGINEERING_BOARD: 'OFF' } }), {});
  }
  assert.ok(!existsSync(join(cwd, '.git/engineering-board/sessions')));
});

test('the server indexes new commits for a host whose hooks are processes', async (t) => {
  const cwd = cartWithBoard();
  const client = new Client({ name: 'gemini-cli-mcp-client', version: '1' });
  await connect(t, cwd, { client, args: ['--plugin', '--root', cwd] });
  await client.listTools();
  await delay(1000);
  const [floor, round] = ['floor', 'round'].map((name) => `return Math.${name}(sum * coupon.rate);`);
  writeFiles(cwd, { [CART]: CART_FILES[CART].replace(floor, round) });
  commitAll(cwd, 'Fix the total that was one cent short');
  writeFiles(cwd, CART_FILES);
  const tool_input = { file_path: CART, old_string: round, new_string: floor };
  let told = '';
  for (let attempt = 0; attempt < 40 && !told; attempt++) {
    await delay(1500);
    const payload = {
      hook_event_name: 'AfterTool',
      session_id: `try-${attempt}`,
      cwd,
      tool_name: 'replace',
      tool_input,
    };
    told = commandHook(cwd, payload, { host: 'gemini' }).hookSpecificOutput?.additionalContext ?? '';
  }
  assert.match(told, /goes against history.*one cent short/s);
});
