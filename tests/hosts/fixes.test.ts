import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CART, CART_FILES, CAUSE, DEAD_END, DIAGNOSIS, SYMPTOM, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { cli, cliJson } from '../support/product.ts';
import { commitAll, git, repository, worktreeOf } from '../support/scratch.ts';
import { bash, claudeWithPlugin, subagent } from './claude-support.ts';
import { codexWithPlugin } from './codex-support.ts';
import { inOrder } from './support/scripted-model.ts';

const NOTE = 'Left unfixed: a defect that you saw';
const CHECK = 'sh check.sh | tail -5';

function project() {
  const check = `if grep -q floor ${CART}; then echo "AssertionError: expected 899 to be 900"; echo "1 failed"; else echo "1 passed"; fi\n`;
  const root = repository({ ...CART_FILES, 'check.sh': check });
  cli(root, ['setup']);
  commitAll(root, 'Add the board');
  return { root, other: worktreeOf(root, 'next') };
}

function assertKeptPrivately(root: string) {
  const [fix, ...others] = cliJson(root, ['search', 'truncated']).unreviewed;
  assert.deepEqual([fix.functions, fix.outcome, others], [['total'], 'the failing command then passed', []]);
  assert.equal(git(root, 'status', '--porcelain'), ` M ${CART}`);
}

function assertTold(requests) {
  assert.equal(requests.length, 1);
  assert.ok(requests[0].text.includes(CAUSE) && requests[0].text.includes(DEAD_END));
}

test('on Claude Code, one session debugs and the next, in another worktree, is told the cause', async (t) => {
  const { run, play, requests } = await claudeWithPlugin(t);
  const allowedTools = ['Bash', 'Edit', 'Agent'];
  const debug = (root: string) => [
    bash(CHECK),
    { tool: 'Read', input: { file_path: join(root, CART) } },
    { tool: 'Edit', input: { file_path: join(root, CART), old_string: 'Math.floor', new_string: 'Math.round' } },
    bash(CHECK),
    DIAGNOSIS,
  ];
  for (const isDelegated of [false, true]) {
    const { root, other } = project();
    const steps = isDelegated ? [subagent('general-purpose'), ...debug(root), 'It is fixed.'] : debug(root);
    play(inOrder(...steps));
    const { hooks } = await run(SYMPTOM, { cwd: root, allowedTools });
    assert.deepEqual(
      hooks.filter(({ outcome }) => outcome !== 'success'),
      [],
    );
    assert.equal(requests.length, steps.length);
    assert.ok(requests.every(({ text }) => text.includes(NOTE)));
    assertKeptPrivately(root);
    play(inOrder('I will look.'));
    await run(SYMPTOM_AGAIN, { cwd: other });
    assertTold(requests);
  }
});

test('on Codex, one session debugs and the next, in another worktree, is told the cause', async (t) => {
  const codex = await codexWithPlugin(t);
  const { exec, play, requests } = codex;
  await codex.trustHooks(codex.home);
  const { root, other } = project();
  const patch = `*** Begin Patch\n*** Update File: ${CART}\n@@\n-  return Math.floor(sum * coupon.rate);\n+  return Math.round(sum * coupon.rate);\n*** End Patch\n`;
  const check = { code: `await tools.exec_command(${JSON.stringify({ cmd: CHECK })})` };
  play(check, { code: `await tools.apply_patch(${JSON.stringify(patch)})` }, check, DIAGNOSIS);
  await exec(SYMPTOM, { cwd: root });
  assert.equal(requests.length, 4);
  assert.ok(requests[0].text.includes(NOTE));
  assertKeptPrivately(root);
  play('I will look.');
  await exec(SYMPTOM_AGAIN, { cwd: other });
  assertTold(requests);
});

test('a Codex subagent gets the note, and its cause is kept', async (t) => {
  const codex = await codexWithPlugin(t);
  await codex.trustHooks(codex.home);
  const { root } = project();
  const message = 'Look into the rounding.';
  const main = inOrder(
    { tool: 'spawn_agent', namespace: 'collaboration', input: { task_name: 'debug', message, fork_turns: 'none' } },
    { tool: 'wait_agent', namespace: 'collaboration', input: {} },
    'It is found.',
  );
  const isSubagent = ({ text }) => !text.includes(SYMPTOM);
  codex.play(...Array(4).fill((request) => (isSubagent(request) ? DIAGNOSIS : main(request))));
  await codex.exec(SYMPTOM, { cwd: root });
  assert.ok(codex.requests.find(isSubagent).text.includes(NOTE));
  assert.equal(cliJson(root, ['search', 'truncated']).unreviewed[0].cause, CAUSE);
});
