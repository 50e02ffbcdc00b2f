import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ASIDE, sessionOn } from '../support/hooks.ts';
import { BOARD, cli, cliJson, newBoard } from '../support/product.ts';
import { commitAll, filesUnder, git, repository, scratchFolder, worktreeOf, writeFiles } from '../support/scratch.ts';

const PROMOTE = 'board_promote_findings';
const waitingIn = (root) =>
  cliJson(root, ['promote']).findings.flatMap(({ disposition, title }) =>
    disposition === 'already_applied' ? [] : title,
  );
const promoteIn = (root, title) => {
  cliJson(root, ['capture', 'bug', title, '--affects', 'src/a.ts']);
  return cliJson(root, ['promote', '--yes']);
};

test('a promoted finding is kept until its entry is committed', async (t) => {
  const { root } = await newBoard(t);
  for (const wipe of [
    ['clean', '-fdx'],
    ['clean', '-fd'],
    ['stash', '-u'],
  ]) {
    promoteIn(root, 'Mail is sent twice');
    assert.deepEqual(waitingIn(root), []);
    git(root, ...wipe);
    assert.deepEqual(waitingIn(root), ['Mail is sent twice']);
    assert.equal(cliJson(root, ['status']).boards[0].unpromoted_scratch, 1);
    const [{ scratch_id }] = cliJson(root, ['promote']).findings;
    cliJson(root, ['promote', '--yes', '--decisions', JSON.stringify({ scratch_id, discard: true })]);
    assert.deepEqual(waitingIn(root), []);
  }

  const [kept, removed] = [worktreeOf(root, 'kept'), worktreeOf(root, 'removed')];
  promoteIn(kept, 'Committed on its branch');
  commitAll(kept);
  promoteIn(removed, 'Never committed');
  assert.deepEqual(waitingIn(root), []);
  for (const worktree of [kept, removed]) git(root, 'worktree', 'remove', '--force', worktree);
  assert.deepEqual(waitingIn(root), ['Never committed']);
  cliJson(root, ['promote', '--yes']);
  commitAll(root);
  git(root, 'rm', '-rq', `${BOARD}/bugs`);
  assert.deepEqual(waitingIn(root), []);
});

test('added evidence, a typed finding, a created entry and a lesson come back as well', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Mail is sent twice', { affects: 'src/a.ts' });
  commitAll(root);
  writeFiles(root, { [`${BOARD}/_sessions/mine.md`]: '## 2026-05-26 — bug: Typed by hand\n' });
  promoteIn(root, 'Mail is sent twice');
  await bug('Created directly', { body: 'With its details.' });
  await call('board_remember', { insight: 'Flush the cache first' });
  git(root, 'reset', '--hard');
  git(root, 'clean', '-fdx');
  assert.deepEqual(waitingIn(root).sort(), [
    'Created directly',
    'Flush the cache first',
    'Mail is sent twice',
    'Typed by hand',
  ]);
  cliJson(root, ['promote', '--yes']);
  assert.match(JSON.stringify(filesUnder(join(root, BOARD, 'bugs'))), /Reported again.*With its details/);
  assert.deepEqual(waitingIn(root), []);
});

test('only resuming ends a pause, and it covers one worktree', async (t) => {
  const board = await newBoard(t);
  const worktree = worktreeOf(board.root, 'other');
  const session = sessionOn(board);
  await session.session('pause');
  writeFiles(board.root, { 'scratch.txt': '' });
  git(board.root, 'stash', '-a');
  git(board.root, 'clean', '-fdx');
  rmSync(join(board.root, '.engineering-board'), { recursive: true, force: true });
  await session.prompt('A private matter');
  assert.doesNotMatch(JSON.stringify(filesUnder(join(board.root, '.git/engineering-board'))), /private matter/);
  assert.equal(cliJson(worktree, ['session']).paused, false);
  cliJson(worktree, ['session', 'pause']);
  git(board.root, 'worktree', 'move', worktree, `${worktree}-moved`);
  assert.equal((await session.session('unpause')).paused, false);
  assert.equal(cliJson(`${worktree}-moved`, ['session']).paused, true);
});

test('a finding is kept when the agent stands in a submodule or outside the repository', async (t) => {
  const board = await newBoard(t);
  git(board.root, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository({ 'lib.ts': '' }), 'vendor/lib');
  const submodule = join(board.root, 'vendor/lib');
  await sessionOn(board, 'one', submodule).stop(ASIDE.replace('src/a.ts', 'lib.ts'));
  await sessionOn(board, 'two').prompt('Look at the mailer');
  await sessionOn(board, 'two', scratchFolder('elsewhere')).stop(ASIDE);
  cliJson(submodule, ['capture', 'bug', 'From the command line']);
  const { findings } = await board.call(PROMOTE);
  assert.deepEqual(findings.map(({ affects }) => affects).sort(), [null, 'src/a.ts', 'vendor/lib/lib.ts']);
  assert.equal(cliJson(submodule, ['setup']).root, submodule);
});

test('a finding is kept whatever looks like an id in it, and however many there are', async (t) => {
  const board = await newBoard(t);
  for (let count = 0; count < 6; count++) await board.bug('Invoices are numbered twice');
  const session = sessionOn(board);
  const aside = (defect) => session.stop(`I also noticed an unrelated bug that I did not fix: ${defect}.`);
  await aside('`train.py` leaks memory on an H100');
  await aside('`api.py` has a broken mutable default, which ruff B006 flags');
  await aside('the invoices are numbered twice, which is B002');
  assert.equal((await board.call(PROMOTE)).findings.length, 2);
  const list = Array.from({ length: 14 }, (_, at) => `- \`src/m${at}.ts\` leaks a file handle`);
  await session.stop(`Other issues that I did not fix:\n\n${list.join('\n')}`);
  assert.equal((await board.call(PROMOTE)).findings.length, 16);
});

test('a more urgent duplicate raises its entry, and says so', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Mail is sent twice', { priority: 'P3' });
  for (const priority of ['P0', 'P2'])
    await call('board_capture_finding', { kind: 'bug', title: 'Mail is sent twice', affects: 'src/app.ts', priority });
  assert.match(cli(root, ['promote', '--yes']).stdout, /raises B001 from P3 to P0/);
  assert.equal((await call('board_get_entry', { entry_id: 'B001' })).frontmatter.priority, 'P0');
});

test('setup and writes replace nothing that a sparse checkout left out', async (t) => {
  const { root, call } = await newBoard(t, { 'src/a.ts': '' });
  await call('board_init', { project: 'web' });
  commitAll(root);
  git(root, 'sparse-checkout', 'set', 'src');
  git(root, 'clean', '-fdx');
  assert.match(cli(root, ['setup']).stderr, /git sparse-checkout add engineering-board"/);
  git(root, 'sparse-checkout', 'add', 'engineering-board/web');
  for (const args of [
    ['setup', 'shop'],
    ['remember', 'A lesson', '--project', 'shop'],
  ])
    assert.match(cli(root, args).stderr, /git sparse-checkout add engineering-board\/shop"/);
  git(root, 'sparse-checkout', 'set', '--no-cone', '/engineering-board/');
  assert.match(cli(root, ['setup']).stdout, /AGENTS.md is outside this sparse checkout/);
  assert.equal(git(root, 'status', '--porcelain'), '');
});

test("a subagent's tool call is sent to its own worktree", async (t) => {
  const board = await newBoard(t);
  const worktree = worktreeOf(board.root, 'agent');
  const before = (fields) =>
    sessionOn(board, 'one', worktree).send('PreToolUse', {
      tool_name: 'mcp__plugin_engineering-board_board__board_remember',
      tool_input: JSON.stringify({ insight: 'A lesson' }),
      ...fields,
    });
  assert.deepEqual((await before({ agent_id: 'a1' })).hookSpecificOutput.updatedInput, {
    insight: 'A lesson',
    root: worktree,
  });
  assert.deepEqual(await before({ agent_id: '' }), {});
  assert.deepEqual(await before({ agent_id: 'a1', tool_input: { root: board.root } }), {});
});

test('a state file of the wrong shape breaks no call and loses no finding', async (t) => {
  const board = await newBoard(t);
  await board.bug('Cart is empty');
  await board.call('board_claim', { entry_id: 'B001', session_id: 'one' });
  await sessionOn(board, 'one').stop(ASIDE);
  await board.call(PROMOTE);
  const state = join(board.root, '.git/engineering-board');
  const files = Object.keys(filesUnder(state)).filter((file) => !file.startsWith('cache/'));
  const worktree = worktreeOf(board.root, 'other');
  for (const damage of [
    '{}',
    '[1]',
    '{"finding":{},"session":1,"highest":null,"host":7}',
    '{"type":"shown","at":""}\n',
  ]) {
    for (const file of files) writeFileSync(join(state, file), damage);
    for (const args of [['status'], ['context', 'mail'], ['remember', 'A lesson']]) cliJson(worktree, args);
    assert.equal(waitingIn(board.root).length, 1);
    cliJson(board.root, ['claim', 'B001', '--session', 'one']);
  }
});
