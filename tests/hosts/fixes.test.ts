import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CART, CAUSE, DEAD_END, DIAGNOSIS, SYMPTOM, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { assertKeptPrivately, CHECK, cartProject, NOTE } from './cart-project.ts';
import { bash, claudeWithPlugin, subagent } from './claude-support.ts';
import { inOrder } from './support/scripted-model.ts';

test('on Claude Code, a subagent debugs and the next session, in another worktree, is told the cause', async (t) => {
  const { run, play, requests } = await claudeWithPlugin(t);
  const { root, other } = cartProject();
  const steps = [
    subagent('general-purpose'),
    bash(CHECK),
    { tool: 'Read', input: { file_path: join(root, CART) } },
    { tool: 'Edit', input: { file_path: join(root, CART), old_string: 'Math.floor', new_string: 'Math.round' } },
    bash(CHECK),
    DIAGNOSIS,
    'It is fixed.',
  ];
  play(inOrder(...steps));
  const { hooks } = await run(SYMPTOM, { cwd: root, allowedTools: ['Bash', 'Edit', 'Agent'] });
  assert.deepEqual(
    hooks.filter(({ outcome }) => outcome !== 'success'),
    [],
  );
  assert.equal(requests.length, steps.length);
  assert.ok(requests.every(({ text }) => text.includes(NOTE)));
  assertKeptPrivately(root);
  play(inOrder('I will look.'));
  await run(SYMPTOM_AGAIN, { cwd: other });
  assert.equal(requests.length, 1);
  assert.ok(requests[0].text.includes(CAUSE) && requests[0].text.includes(DEAD_END));
});
