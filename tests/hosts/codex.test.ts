import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cliJson } from '../support/product.ts';
import { worktreeOf } from '../support/scratch.ts';
import { codexWithPlugin, UNATTENDED } from './codex-support.ts';
import { ASIDE, changedFiles, INCIDENT, LESSON, projectWithMemory, SYMPTOM, waitingTitles } from './plugin-source.ts';

const board = (name: string, input = {}) => ({
  code: `text((await tools.mcp__engineering_board__${name}(${JSON.stringify(input)})).content[0].text)`,
});
// Codex sends its first request without waiting long for a server, so a script first lets it start.
const awaitServer = { code: 'await tools.exec_command({cmd: "sleep 2"})' };

test('Codex with trusted hooks', async (t) => {
  const codex = await codexWithPlugin(t, UNATTENDED);
  const { requests, play } = codex;
  await codex.trustHooks(codex.home);

  await t.test('a passive turn gets memory, costs one request and keeps its finding', async () => {
    const cwd = projectWithMemory();
    play(ASIDE);
    assert.equal((await codex.exec(SYMPTOM, { cwd })).answer, ASIDE);
    assert.equal(requests.length, 1);
    assert.ok(requests[0].text.includes(INCIDENT));
    assert.match(waitingTitles(cwd).join(), /drops the coupon/);
    assert.deepEqual(changedFiles(cwd), []);
    assert.deepEqual(cliJson(cwd, ['resume', '--list']).sessions, []);
  });

  await t.test('the hooks are still trusted after a session, with no warning', async () => {
    const { hooks, warnings, errors } = await codex.listHooks(codex.home);
    assert.deepEqual(
      [hooks.map(({ trustStatus }) => trustStatus), warnings, errors],
      [Array(6).fill('trusted'), [], []],
    );
  });

  await t.test('a failed command and a patch each bring their memory', async () => {
    const patch =
      '*** Begin Patch\n*** Update File: src/mail.ts\n@@\n-export const send = () => {};\n+export const send = () => 1;\n*** End Patch\n';
    const cmd = 'echo "Error: duplicate key value violates unique constraint mail_outbox_pkey"; exit 1';
    play(
      { code: `await tools.exec_command(${JSON.stringify({ cmd })})` },
      { code: `await tools.apply_patch(${JSON.stringify(patch)})` },
      'Done.',
    );
    await codex.exec('Have a look around.', { cwd: projectWithMemory() });
    assert.deepEqual(
      [INCIDENT, LESSON].map((text) => requests.findIndex((request) => request.text.includes(text))),
      [1, 2],
    );
  });

  await t.test('tools find the repository from a subfolder and a worktree', async () => {
    const root = projectWithMemory();
    const worktree = worktreeOf(root, 'feature');
    for (const [cwd, expected] of [
      [join(root, 'src'), root],
      [worktree, worktree],
    ]) {
      play(board('board_capture_finding', { kind: 'bug', title: 'It is slow' }), 'Kept.');
      await codex.exec('Note it.', { cwd });
      assert.ok(requests[1].toolResults[0].includes(`"root":${JSON.stringify(expected)}`), requests[1].toolResults[0]);
    }
  });
});

test('Codex without trusted hooks still has the skills and the tools, and asks before a write', async (t) => {
  const { requests, play, exec } = await codexWithPlugin(t);
  const cwd = projectWithMemory();
  play(
    awaitServer,
    board('board_context', { files: ['src/mail.ts'] }),
    board('board_capture_finding', { kind: 'bug', title: 'It is slow' }),
    'Done.',
  );
  await exec('$engineering-board:board-insights', { cwd });
  assert.match(requests[0].text, /Say whether this is the same cause/);
  assert.ok(requests[2].toolResults[1].includes(LESSON));
  assert.deepEqual(waitingTitles(cwd), []);
});
