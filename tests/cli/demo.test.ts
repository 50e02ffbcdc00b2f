import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { cli, cliJson, connect, proposal } from '../support/product.ts';
import { ENV, git, readFile, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

test('the demo needs no board, leaves git clean, and prints a cleanup command that works', () => {
  const root = repository();
  const { stdout } = cli(root, ['demo']);
  assert.match(stdout, /B001.*B002.*B003.*H001 \(proposed\).*Alternative: \S.*Falsifier: \S.*fourth incident.*H001/s);
  assert.match(stdout, /sample/i);
  assert.equal(git(root, 'status', '--porcelain'), '');
  const folder = /The run is in (.*)/.exec(stdout)[1];
  assert.ok(existsSync(folder));
  execSync(stdout.trimEnd().split('\n').at(-1), { cwd: scratchFolder(), env: ENV });
  assert.ok(!existsSync(folder));
});

test('a model can supply the hypothesis, and cleanup keeps a run that was changed', async (t) => {
  const folder = scratchFolder();
  const { run_id, run_dir, cluster } = cliJson(folder, ['demo', '--own-hypothesis']);
  assert.equal(cluster.affected_domains.length, 3);
  const { apply } = await connect(t, run_dir);
  await apply('board_hypotheses', proposal(cluster.cluster_fingerprint, cluster.members));
  assert.equal(cliJson(folder, ['demo', '--finish', run_id]).hypothesis.title, 'Amounts are floats');
  writeFiles(run_dir, { 'notes.md': 'Mine.' });
  const { status, stdout } = cli(folder, ['demo', '--clean', run_id]);
  assert.deepEqual([status, readFile(run_dir, 'notes.md')], [3, 'Mine.']);
  assert.match(stdout, /notes\.md/);
  assert.equal(cli(folder, ['demo', '--clean', '../..']).status, 2);
});
