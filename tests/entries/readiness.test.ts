import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { sessionOn } from '../support/hooks.ts';
import { BOARD, cli, cliJson, connect, newBoard, SHARED_ONLY } from '../support/product.ts';
import { commitAll, git, readFile, worktreeOf, writeFiles } from '../support/scratch.ts';

const readyIn = (root) => cliJson(root, ['list', '--ready']).entries.map(({ id }) => id);
const editByHand = (root, file, from, to) => writeFiles(root, { [file]: readFile(root, file).replace(from, to) });

async function boardWithWorktree(t) {
  const board = await newBoard(t);
  const { file } = await board.bug('Cart is empty');
  commitAll(board.root);
  return { ...board, file, worktree: worktreeOf(board.root, 'fix') };
}

test(
  'an entry that is resolved elsewhere is not handed out, until it is merged and reopened',
  SHARED_ONLY,
  async (t) => {
    const board = await boardWithWorktree(t);
    const { root, worktree } = board;
    cliJson(worktree, ['claim', 'B001', '--session', 'fixer']);
    assert.ok(cliJson(worktree, ['update', 'B001', '--status', 'resolved']).changes.includes('released its claim'));
    assert.equal(cliJson(worktree, ['status']).boards[0].claims, undefined);
    assert.deepEqual(readyIn(root), []);
    commitAll(worktree);
    git(root, 'worktree', 'remove', worktree);
    assert.deepEqual(readyIn(root), []);
    assert.match(cli(root, ['status']).stdout, /B001 is resolved on the branch fix/);
    assert.match(
      (await sessionOn(board, 'run').session('next', { entry_id: 'B001' })).reason,
      /resolved on the branch fix/,
    );
    const worker = sessionOn(board, 'worker');
    await worker.session('mode', { mode: 'worker', discipline: 'tdd' });
    assert.equal((await worker.session('next')).done, true);

    git(root, 'merge', '--squash', 'fix');
    commitAll(root, 'Squashed');
    editByHand(root, board.file, 'status: resolved', 'status: open');
    assert.deepEqual(readyIn(root), ['B001']);
  },
);

test('a resolution by hand counts, and one that is thrown away does not', SHARED_ONLY, async (t) => {
  const board = await boardWithWorktree(t);
  const { root, worktree, file } = board;
  editByHand(worktree, file, 'status: open', 'status: resolved');
  await sessionOn(board, 'one', worktree).tool('Edit', join(worktree, file));
  assert.deepEqual(readyIn(root), []);
  git(worktree, 'checkout', '.');
  assert.deepEqual(readyIn(root), ['B001']);
  git(worktree, 'checkout', '--detach');
  editByHand(worktree, file, 'status: open', 'status: resolved');
  commitAll(worktree);
  assert.deepEqual(readyIn(root), []);
  cliJson(worktree, ['update', 'B001', '--status', 'open']);
  commitAll(worktree);
  assert.deepEqual(readyIn(root), ['B001']);
});

test("only a claim's session, connection or worktree moves its entry, unless forced", async (t) => {
  const { root, worktree, call } = await boardWithWorktree(t);
  await call('board_claim', { entry_id: 'B001', session_id: 'holder', root: worktree });
  const stranger = await connect(t, root);
  assert.match(
    await stranger.refused('board_update_entry', { entry_id: 'B001', status: 'resolved' }),
    /session holder/,
  );
  assert.equal(cli(root, ['update', 'B001', '--needs', 'review']).status, 3);
  await call('board_update_entry', { entry_id: 'B001', status: 'in_progress' });
  cliJson(worktree, ['update', 'B001', '--status', 'in_progress']);
  assert.ok(cliJson(root, ['update', 'B001', '--status', 'resolved', '--force']).changes.includes('status=resolved'));
});

test('a run does not start an entry that is marked as blocked', async (t) => {
  const board = await newBoard(t);
  await board.bug('Cart is empty', { status: 'blocked' });
  const { done, reason } = await sessionOn(board).session('next', { entry_id: 'B001' });
  assert.deepEqual([done, reason], [true, 'B001 is marked as blocked.']);
});

test('an entry is ready again when its session is cancelled, releases it or ends', async (t) => {
  const board = await boardWithWorktree(t);
  const { root, worktree } = board;
  const ways = [
    ({ id }) => cliJson(root, ['cancel', id]),
    ({ id }) => board.call('board_session', { action: 'cancel', target: id }),
    ({ id }) => cliJson(root, ['release', 'B001', '--session', id]),
    (session) => session.session('mode', { mode: 'pm' }),
    (session) => session.end(),
  ];
  for (const [at, leave] of ways.entries()) {
    const session = sessionOn(board, `session-${at}`, worktree);
    await session.session('next', { entry_id: 'B001' });
    assert.deepEqual(readyIn(worktree), []);
    await leave(session);
    assert.deepEqual(readyIn(worktree), ['B001']);
  }
});

test('a cycle of blockers is refused, and one made by hand is named', async (t) => {
  const { root, bug, refused } = await newBoard(t);
  const { file } = await bug('First');
  await bug('Second', { blocked_by: ['B001'] });
  await bug('Third', { blocked_by: ['B002', 'B004'] });
  assert.match(
    await refused('board_update_entry', { entry_id: 'B001', blocked_by: ['B003'] }),
    /itself waits for B001/,
  );
  const fourth = { type: 'question', title: 'Fourth', blocked_by: ['B003'] };
  await refused('board_create_entry', { ...fourth, type: 'bug', priority: 'P2', affects: 'a.ts' });
  editByHand(root, file, 'status: open', 'status: open\nblocked_by: [B003]');
  const { status, stdout } = cli(root, ['doctor']);
  assert.equal(status, 1);
  assert.match(stdout, new RegExp(`${BOARD}.*B001, B003, B002 wait for each other`));
  assert.match(cli(root, ['list', '--ready']).stdout, /wait for each other/);
});
