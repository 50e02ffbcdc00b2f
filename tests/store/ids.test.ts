import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertHealthy, cloneOf, range, recordsIn } from '../support/parallel.ts';
import { BOARD, connect, newBoard } from '../support/product.ts';
import { commitAll, git, readFile, worktreeOf, writeFiles } from '../support/scratch.ts';

const handWritten = (id: string) => ({
  [`${BOARD}/bugs/${id}-typed.md`]: `---\nid: ${id}\ntitle: Typed\ndiscovered: 2026-01-01\nstatus: open\n---\n`,
});

test('8 processes that make 25 entries each get 200 ids, files and index rows', async (t) => {
  const { root } = await newBoard(t);
  const made = await Promise.all(
    range(8).map(async (writer) => {
      const { bug } = await connect(t, root);
      const ids = [];
      for (const n of range(25)) ids.push((await bug(`Writer ${writer} finds fault ${n}`)).id);
      return ids;
    }),
  );
  assert.equal(new Set(made.flat()).size, 200);
  assert.equal(Object.keys(recordsIn(root)).length, 200);
  assert.equal(new Set(readFile(root, `${BOARD}/BOARD.md`).match(/\bB\d{3}\b/g)).size, 200);
  assertHealthy(root);
});

test('worktrees that write at once share no id', async (t) => {
  const { root } = await newBoard(t);
  const servers = await Promise.all(range(4).map((n) => connect(t, worktreeOf(root, `w${n}`))));
  const made = await Promise.all(servers.flatMap(({ bug }) => range(5).map((n) => bug(`Fault ${n}`))));
  assert.equal(new Set(made.map(({ id }) => id)).size, 20);
});

test('a new id is past those of branches, remotes and files typed in a sibling', async (t) => {
  const { root, bug } = await newBoard(t);
  git(root, 'switch', '-qc', 'topic/old');
  commitAll(writeFiles(root, handWritten('B010')));
  git(root, 'switch', '-q', 'main');
  assert.equal((await bug('After a branch')).id, 'B011');
  const remote = cloneOf(root);
  commitAll(writeFiles(remote, handWritten('B020')));
  git(root, 'fetch', '-q', remote, 'main:refs/remotes/other/main');
  git(root, 'pack-refs', '--all');
  assert.equal((await bug('After a remote')).id, 'B021');
  writeFiles(worktreeOf(root, 'sibling'), handWritten('B030'));
  assert.equal((await bug('After a sibling')).id, 'B031');
});

test('the id of a resolved or deleted entry is not used again, even in a new clone', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Same title');
  await call('board_update_entry', { entry_id: 'B001', status: 'resolved' });
  const second = await bug('Same title');
  rmSync(join(root, second.file));
  const third = await bug('Same title');
  assert.deepEqual([second.id, third.id], ['B002', 'B003']);
  commitAll(root);
  rmSync(join(root, third.file));
  commitAll(root);
  assert.equal((await bug('Same title', { root: cloneOf(root) })).id, 'B004');
});

test('ids grow past three digits and sort as numbers', async (t) => {
  const { root, bug, call } = await newBoard(t);
  writeFiles(root, handWritten('B998'));
  await bug('Next');
  await bug('Wider', { blocked_by: ['B999'] });
  await call('board_update_entry', { entry_id: 'b1000', priority: 'P1' });
  const { entries } = await call('board_list_entries');
  assert.deepEqual(
    entries.map(({ id }) => id),
    ['B998', 'B999', 'B1000'],
  );
});

test('a record that two worktrees have, edited in one, is one record', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Checkout total is short');
  commitAll(root);
  await call('board_update_entry', {
    root: worktreeOf(root, 'edit'),
    entry_id: 'B001',
    title: 'Checkout total is low',
  });
  const { incidents } = await call('board_context', { task: 'Checkout total', files: ['src/app.ts'] });
  assert.deepEqual(
    incidents.filter(({ kind }) => kind === 'entry').map(({ id }) => id),
    ['B001'],
  );
  assertHealthy(root);
});
