import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startProgressLine } from '../../src/cli/terminal.ts';
import { cli, newBoard } from '../support/product.ts';
import { git } from '../support/scratch.ts';

test('a plausible mistake is told what to do instead', async (t) => {
  const board = await newBoard(t);
  for (const [tool, args, advice] of [
    ['board_promote_findings', { apply: true }, /apply takes the plan_id of a preview/],
    ['board_promote_findings', { plan_id: 'a'.repeat(32) }, /pass its plan_id as apply/],
    ['board_promote_findings', { apply: 'a'.repeat(32) }, /expired\. Preview again/],
    ['board_promote_findings', { decisions: [{ id: 'f-1' }] }, /decisions\.0\.id\..*one of these: scratch_id/],
    ['board_update_entry', { entry_id: 'fix-0123456789', status: 'resolved' }, /unreviewed note/],
    ['board_get_entry', { entry_id: 'commit 0123456789ab' }, /by its hash alone/],
  ] as const)
    assert.match(await board.refused(tool, args), advice);
  assert.match(cli(board.root, ['get']).stderr, /See "engineering-board get --help"/);
  git(board.root, 'branch', '-m', 'trunk');
  assert.match(cli(board.root, ['check']).stderr, /no main or master branch\. Pass --base/);
});

test('an hour of progress leaves few lines in a log, and a quick job leaves one', (t) => {
  let now = 0;
  t.mock.method(performance, 'now', () => now);
  const write = t.mock.method(process.stderr, 'write', () => true);
  const { show } = startProgressLine();
  for (; now < 4000; now += 100) show('Working');
  assert.equal(write.mock.callCount(), 1);
  for (; now < 3_600_000; now += 100) show('Working');
  assert.equal(write.mock.callCount(), 10);
});
