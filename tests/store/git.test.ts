import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHealthy, promoteIn, recordsIn } from '../support/parallel.ts';
import { BOARD, connect, newBoard } from '../support/product.ts';
import { commitAll, filesUnder, git, readFile, repository, scratchFolder, worktreeOf } from '../support/scratch.ts';

test('two branches that each add, resolve and promote entries merge with no conflict', async (t) => {
  const { root: main, bug, call } = await newBoard(t);
  for (const branch of ['left', 'right']) {
    const root = worktreeOf(main, branch);
    const { id } = await bug(`Fixed on ${branch}`, { root });
    await call('board_update_entry', { root, entry_id: id, status: 'resolved' });
    await call('board_capture_finding', { root, kind: 'bug', title: `Found on ${branch}`, affects: `${branch}.ts` });
    await promoteIn(call, root);
    commitAll(root);
  }
  for (const branch of ['left', 'right']) git(main, 'merge', '-q', '--no-edit', branch);
  await call('board_rebuild');
  assert.equal(Object.keys(recordsIn(main)).length, 4);
  assert.match(readFile(main, `${BOARD}/ARCHIVE.md`), /Fixed on right.*Fixed on left/s);
  assertHealthy(main);
});

test('claims, captures and views leave git status clean', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Tracked');
  commitAll(root);
  await call('board_claim', { entry_id: 'B001', session_id: 'first' });
  await call('board_capture_finding', { kind: 'bug', title: 'Noticed' });
  await call('board_graph');
  assert.equal(git(root, 'status', '--porcelain'), '');
});

test("context has a sibling's entries and findings with their branch, and a finding outlives its worktree", async (t) => {
  const { root: main, bug, call, apply } = await newBoard(t);
  const [root, third] = [worktreeOf(main, 'refunds'), worktreeOf(main, 'third')];
  assert.equal((await bug('Refund rounds the amount down', { root, affects: 'api/refund.ts' })).root, root);
  assert.deepEqual(recordsIn(main), {});
  await call('board_capture_finding', {
    root,
    kind: 'bug',
    title: 'Refund ignores the currency',
    affects: 'api/refund.ts',
  });
  const leads = async () =>
    (await call('board_context', { task: 'Refund is wrong', files: ['api/refund.ts'] })).incidents
      .filter(({ kind }) => kind !== 'commit')
      .map(({ kind, branch }) => `${kind} ${branch}`)
      .sort();
  assert.deepEqual(await leads(), ['entry refunds', 'finding refunds']);
  assert.deepEqual((await call('board_promote_findings')).findings, []);

  commitAll(root);
  git(main, 'merge', '-q', 'refunds');
  assert.deepEqual(await leads(), ['entry undefined', 'finding refunds']);
  git(main, 'worktree', 'remove', root);
  const rival = await call('board_promote_findings', { root: third });
  assert.equal(rival.findings[0].title, 'Refund ignores the currency');
  assert.deepEqual((await apply('board_promote_findings')).summary, { created: 1 });
  await assert.rejects(call('board_promote_findings', { root: third, apply: rival.plan_id }), /plan_stale/);
});

test('the worktrees of a bare repository share ids and claims, and a namesake repository shares nothing', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Shared');
  commitAll(root);
  const bare = join(scratchFolder(), 'shop.git');
  git(root, 'clone', '-q', '--bare', root, bare);
  const claims = [];
  const ids = [];
  for (const [n, place] of [worktreeOf(bare, 'one'), worktreeOf(bare, 'two'), root].entries()) {
    claims.push((await call('board_claim', { root: place, entry_id: 'B001', session_id: `session${n}` })).acquired);
    ids.push((await bug('New', { root: place })).id);
  }
  assert.deepEqual(
    [claims, ids],
    [
      [true, false, true],
      ['B002', 'B003', 'B002'],
    ],
  );
});

test('init changes only its own section, and nothing the second time', async (t) => {
  const mine = { 'AGENTS.md': '# Rules\r\nBe brief.', '.claude/settings.json': '{}', '.githooks/pre-commit': 'exit 0' };
  const { root, call } = await connect(t, repository(mine));
  await call('board_init');
  assert.ok(readFile(root, 'AGENTS.md').startsWith(mine['AGENTS.md']));
  assert.equal(git(root, 'diff', '--name-only'), 'AGENTS.md');
  const files = () => Object.entries(filesUnder(root)).filter(([file]) => !file.startsWith('.git/engineering-board'));
  const before = files();
  await call('board_init');
  assert.deepEqual(files(), before);
});
