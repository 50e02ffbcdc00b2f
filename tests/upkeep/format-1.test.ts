import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { firstRelease } from '../support/first-release.ts';
import { ASIDE, commandHook } from '../support/hooks.ts';
import { BOARD, cli, cliJson, proposal } from '../support/product.ts';
import { commitAll, filesUnder, git, repository, worktreeOf } from '../support/scratch.ts';

test('a board and clone state of format 1 open whole', () => {
  const old = firstRelease();
  const root = repository({ 'api/total.ts': '' });
  old(root, ['setup']);
  for (const title of ['Total is a cent short', 'Cart shows 19.989999'])
    old(root, [
      'capture',
      'bug',
      title,
      '--affects',
      'api/total.ts',
      '--pattern',
      'rounding',
      '--evidence',
      'In staging.',
    ]);
  old(root, ['promote', '--yes']);
  const [{ cluster_fingerprint }] = old(root, ['insights']).ranked_clusters;
  old(root, ['hypotheses', '--input', '-', '--yes'], proposal(cluster_fingerprint, ['B001', 'B002']));
  old(root, ['remember', 'Flush the cache first', '--applies-to', 'api/']);
  commitAll(root);
  const [removed, paused] = [worktreeOf(root, 'removed'), worktreeOf(root, 'paused')];
  old(removed, ['capture', 'bug', 'Found in a worktree that is gone']);
  git(root, 'worktree', 'remove', '--force', removed);
  const hook = (hook_event_name, fields) =>
    old(root, ['hook'], { hook_event_name, session_id: 'first', cwd: root, ...fields });
  hook('UserPromptSubmit', { prompt: 'Look at the mailer' });
  hook('Stop', { last_assistant_message: ASIDE });
  old(root, ['session', '--session', 'first', '--mode', 'worker', '--discipline', 'tdd']);
  old(root, ['session', 'next', '--session', 'first']);
  old(paused, ['session', 'pause']);
  const { plan_id } = old(root, ['patterns', 'create', '--label', 'timeouts']);
  const stored = filesUnder(join(root, BOARD));

  for (const args of [
    ['list'],
    ['get', 'H001'],
    ['hypotheses'],
    ['resume', '--list'],
    ['session', 'turns'],
    ['doctor'],
  ]) {
    const before = old(root, args);
    const now = cliJson(root, args);
    for (const key of Object.keys(before)) assert.deepEqual(now[key], before[key], `${args}: ${key}`);
  }
  assert.deepEqual(
    cliJson(root, ['promote']).findings.map(({ title }) => title),
    old(root, ['promote']).findings.map(({ title }) => title),
  );
  assert.equal(cliJson(root, ['promote']).findings.length, 2);
  assert.equal(cli(root, ['claim', 'B001', '--session', 'second']).status, 3);
  assert.deepEqual(filesUnder(join(root, BOARD)), stored);

  assert.equal(cliJson(root, ['patterns', '--apply', plan_id]).applied, true);
  assert.equal(
    cliJson(root, ['session', 'report', '--session', 'first', '--result', 'done', '--notes', 'Tested.']).needs,
    'review',
  );
  cliJson(root, ['update', 'B002', '--status', 'resolved', '--comment', 'Fixed.']);
  assert.equal(cliJson(root, ['hypotheses']).hypotheses[0].stale, false);
  assert.equal(cliJson(root, ['create', 'question', 'Why?']).id, 'Q001');

  commandHook(paused, { hook_event_name: 'SessionStart', session_id: 'third', cwd: paused, source: 'startup' });
  git(paused, 'clean', '-fdx');
  assert.equal(cliJson(paused, ['session']).paused, true);
  assert.equal(cliJson(paused, ['session', 'unpause']).paused, false);
});
