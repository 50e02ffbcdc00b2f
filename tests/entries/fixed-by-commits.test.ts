import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFixClaims } from '../../src/reading/fix-claims.ts';
import { sessionOn } from '../support/hooks.ts';
import { cli, cliJson, IS_PRIVATE, newBoard, SHARED_ONLY } from '../support/product.ts';
import { commitAll, git, readFile, writeFiles } from '../support/scratch.ts';

const readyIn = (root) => cliJson(root, ['list', '--ready']).entries.map(({ id }) => id);

let edits = 0;
function commitCode(root, message, file = 'src/app.ts') {
  writeFiles(root, { [file]: `export const edit = ${++edits};\n` });
  return commitAll(root, message);
}

async function boardWithBug(t) {
  const board = await newBoard(t);
  const { file } = await board.bug('Cart is empty');
  commitAll(board.root);
  return { ...board, file };
}

test('a message fixes the ids that it plainly says it fixes', () => {
  const expected = {
    'Fixes B002': 'B002',
    'fix(B002): keep the cart': 'B002',
    'fix(B002,B003)!: handle partial writes': 'B002 B003',
    'Keep the cart\n\nCloses B002, B003 and F004. See B005.': 'B002 B003 F004',
    'Do not drop the cart (resolves F004)': 'F004',
    'Do not drop the cart, fixes b002': 'B002',
    'Keep the cart. This fixes bug B002, not B003': 'B002',
    'see B002': '',
    'This does not fix B002': '',
    "Doesn't fix B002": '',
    'Partially fixes B002': '',
    'Partial fix: B002': '',
    'Fixes B002 partially': '',
    'Prepare to fix B002': '',
    'TODO: fix B002': '',
    'Test the commit that fixed B002': '',
    'fix ruff B006': '',
    "Fix B002's title": '',
    'prefixes B002': '',
  };
  for (const [message, ids] of Object.entries(expected))
    assert.equal(
      readFixClaims(message)
        .map(({ id }) => id)
        .join(' '),
      ids,
      message,
    );
});

test('an entry that a commit fixes leaves the queue at once, until the commit is reverted or dropped', async (t) => {
  const board = await boardWithBug(t);
  const { root } = board;
  assert.deepEqual(readyIn(root), ['B001']);
  const short = commitCode(root, 'Keep the cart\n\nFixes B001').slice(0, 12);
  assert.deepEqual(readyIn(root), []);
  for (const command of [['list', '--ready'], ['list'], ['status'], ['get', 'B001']])
    assert.ok(cli(root, command).stdout.includes(short), command.join(' '));
  const worker = sessionOn(board, 'worker');
  await worker.session('mode', { mode: 'worker', discipline: 'tdd' });
  assert.equal((await worker.session('next')).done, true);
  assert.match((await sessionOn(board, 'run').session('next', { entry_id: 'B001' })).reason, /says that it fixes B001/);
  assert.equal(git(root, 'status', '--porcelain'), '');

  git(root, 'revert', '--no-edit', 'HEAD');
  assert.deepEqual(readyIn(root), ['B001']);
  git(root, 'revert', '--no-edit', 'HEAD');
  assert.deepEqual(readyIn(root), []);
  git(root, 'reset', '--hard', 'HEAD~3');
  assert.deepEqual(readyIn(root), ['B001']);
  assert.deepEqual((await board.call('board_status')).boards[0].ready, ['B001']);
});

test('a reverted merge undoes the fixes of its branch', async (t) => {
  const { root } = await boardWithBug(t);
  git(root, 'checkout', '-qb', 'fix');
  commitCode(root, 'Fixes B001');
  git(root, 'checkout', '-q', 'main');
  assert.deepEqual(readyIn(root), ['B001']);
  git(root, 'merge', '--no-ff', '--no-edit', 'fix');
  assert.deepEqual(readyIn(root), []);
  git(root, 'revert', '--no-edit', '-m1', 'HEAD');
  assert.deepEqual(readyIn(root), ['B001']);
});

test("an older commit, a linter's rule and an edit of the entry fix nothing", async (t) => {
  const board = await newBoard(t);
  const { root } = board;
  git(root, 'commit', '--allow-empty', '-m', 'Fixes B001', `--date=${new Date(Date.now() - 5000).toISOString()}`);
  await board.bug('Cart is empty');
  if (!IS_PRIVATE) commitAll(root, 'fix(B001): word the entry better');
  commitCode(root, 'Fix B001 warnings of flake8-bugbear');
  assert.deepEqual(readyIn(root), ['B001']);
});

test('an entry that is reopened is ready again, until another commit fixes it', async (t) => {
  const { root, file } = await boardWithBug(t);
  commitCode(root, 'Fixes B001');
  cliJson(root, ['update', 'B001', '--status', 'resolved']);
  cliJson(root, ['update', 'B001', '--status', 'open']);
  assert.deepEqual(readyIn(root), ['B001']);
  git(root, 'commit', '--amend', '-qam', 'Fixes B001', '-m', 'Reworded.');
  assert.deepEqual(readyIn(root), ['B001']);
  commitCode(root, 'Closes B001');
  assert.deepEqual(readyIn(root), []);

  // Only git's history shows that an entry was reopened by hand.
  if (IS_PRIVATE) return;
  for (const [from, to] of [
    ['open', 'resolved'],
    ['resolved', 'open'],
  ]) {
    writeFiles(root, { [file]: readFile(root, file).replace(`status: ${from}`, `status: ${to}`) });
    commitAll(root);
  }
  assert.deepEqual(readyIn(root), ['B001']);
  commitCode(root, 'Resolves B001');
  assert.deepEqual(readyIn(root), []);
  cliJson(root, ['update', 'B001', '--status', 'open']);
  assert.deepEqual(readyIn(root), ['B001']);
});

test('a fix that a step commits is still reviewed, and can be sent back', async (t) => {
  const board = await boardWithBug(t);
  const run = sessionOn(board, 'run');
  assert.equal((await run.session('next', { entry_id: 'B001' })).step, 'tdd');
  commitCode(board.root, 'Fixes B001');
  assert.equal((await run.session('next')).step, 'tdd');
  await run.session('report', { result: 'done', notes: 'Kept the cart.' });
  assert.equal((await run.session('next')).step, 'review');
  await run.session('report', { result: 'failed', notes: 'Guests still lose it.' });
  await board.call('board_release', { entry_id: 'B001', session_id: 'run' });
  assert.deepEqual(readyIn(board.root), ['B001']);
});

test('an entry that a later commit strongly matches stays ready, and is marked', async (t) => {
  const board = await newBoard(t);
  const { root } = board;
  const title = 'Webhook signature verification rejects payloads with unicode escapes';
  const message = 'Stop webhook signature verification rejecting payloads with unicode escapes';
  await board.bug(title, { affects: 'src/webhook.ts' });
  commitCode(root, message, 'docs/notes.md');
  commitCode(root, 'Rename a variable', 'src/webhook.ts');
  assert.equal(cliJson(root, ['get', 'B001']).probably_fixed_by, undefined);

  const short = commitCode(root, message, 'src/webhook.ts').slice(0, 12);
  assert.equal(cliJson(root, ['list', '--ready']).entries[0].probably_fixed_by, short);
  assert.ok(cli(root, ['get', 'B001']).stdout.includes(`probably fixed by commit ${short}`));
  assert.ok((await sessionOn(board).session('next', { entry_id: 'B001' })).input.probably_fixed.includes(short));
  git(root, 'revert', '--no-edit', 'HEAD');
  assert.equal(cliJson(root, ['get', 'B001']).probably_fixed_by, undefined);
});

test('a probable fix is found for an entry that names a folder or the whole repository', async (t) => {
  const board = await newBoard(t);
  const title = 'Webhook signature verification rejects payloads with unicode escapes';
  const scopes = ['src/Hooks/', 'src', '.', 'src/hook', 'lib'];
  for (const affects of scopes) await board.bug(title, { affects });
  const hash = commitCode(board.root, `Fix: ${title}`, 'src/hooks/webhook.ts').slice(0, 12);
  assert.deepEqual(
    cliJson(board.root, ['list']).entries.map((entry) => entry.probably_fixed_by),
    [hash, hash, hash, undefined, undefined],
  );
});

test('a matching commit is no probable fix of an entry that was reopened by hand since', SHARED_ONLY, async (t) => {
  const board = await newBoard(t);
  const { root } = board;
  const title = 'Webhook signature verification rejects payloads with unicode escapes';
  const { file } = await board.bug(title, { affects: 'src/webhook.ts' });
  await board.bug(title, { affects: 'src/webhook.ts' });
  const hash = commitCode(root, `Fix: ${title}`, 'src/webhook.ts').slice(0, 12);
  const open = readFile(root, file);
  for (const text of [open.replace('status: open', 'status: resolved'), open])
    commitAll(writeFiles(root, { [file]: text }));
  assert.deepEqual(
    cliJson(root, ['list']).entries.map((entry) => entry.probably_fixed_by),
    [undefined, hash],
  );
});

test('a probable fix is found for an entry about a generated file or folder', async (t) => {
  const title = 'Webhook signature verification rejects payloads with unicode escapes';
  for (const [affects, changed] of [
    ['package-lock.json', 'package-lock.json'],
    ['vendor', 'vendor/webhook.js'],
  ]) {
    const board = await newBoard(t);
    await board.bug(title, { affects });
    const hash = commitCode(board.root, `Fix: ${title}`, changed).slice(0, 12);
    assert.equal(cliJson(board.root, ['get', 'B001']).probably_fixed_by, hash);
  }
});
