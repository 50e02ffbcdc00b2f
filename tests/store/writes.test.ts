import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertHealthy, cloneOf, fault, pull, range, recordsIn } from '../support/parallel.ts';
import { BOARD, cli, cliJson, connect, newBoard } from '../support/product.ts';
import { commitAll, git, readFile, writeFiles } from '../support/scratch.ts';

const comment = (text: string, entry_id = 'B001') => ({ entry_id, comment: { author: 'test', text } });

test('8 processes adding 25 comments each keep all 200, and a reader sees only whole files', async (t) => {
  const { root, bug, call } = await newBoard(t);
  const { file } = await bug('Much discussed');
  let isWriting = true;
  const reader = (async () => {
    for (let seen = 0; isWriting; await sleep(5)) {
      const { markdown, warnings } = await call('board_get_entry', { entry_id: 'B001' });
      assert.match(markdown, /^---\nid: B001\n.*\n$/s);
      assert.ok(markdown.length >= seen && !warnings);
      seen = markdown.length;
    }
  })();
  const writers = range(8).map(async (writer) => {
    const server = await connect(t, root);
    for (const n of range(25)) await server.call('board_update_entry', comment(`note-${writer}-${n}`));
  });
  const written = Promise.all(writers).finally(() => {
    isWriting = false;
  });
  await Promise.all([written, reader]);
  const notes = readFile(root, file).match(/note-\d+-\d+/g);
  assert.deepEqual([notes.length, new Set(notes).size], [200, 200]);
});

test('100 SIGKILLs during writes lose nothing acknowledged, tear no file and leave no stuck lock', async (t) => {
  const { root, bug } = await newBoard(t);
  for (const lane of range(4)) await bug(`Lane ${lane}`);
  const acknowledged: string[] = [];
  const writeUntilKilled = async (lane: number, round: number) => {
    const { raw, pid } = await connect(t, root);
    for (let n = 0; ; n++) {
      // The first answer shows that the last victim left no lock, and that this one is at work when it dies.
      if (n === 1) setTimeout(() => process.kill(pid, 'SIGKILL'), (round * 7 + lane * 3) % 40);
      const mark = `mark-${lane}-${round}-${n}.`;
      const [tool, input] =
        (n + round) % 2
          ? ['board_update_entry', comment(mark, `B00${lane + 1}`)]
          : ['board_create_entry', { type: 'question', title: mark }];
      const answer = await raw(tool, input).catch(() => undefined);
      if (!answer) return assert.ok(n > 0);
      assert.ok(!answer.isError, answer.text);
      acknowledged.push(mark);
    }
  };
  await Promise.all(
    range(4).map(async (lane) => {
      for (const round of range(25)) await writeUntilKilled(lane, round);
    }),
  );
  await bug('After the storm');
  const texts = Object.values(recordsIn(root));
  assert.deepEqual(
    acknowledged.filter((mark) => !texts.some((text) => text.includes(mark))),
    [],
  );
  assert.ok(texts.every((text) => text.endsWith('\n')));
  assertHealthy(root);
  const untracked = git(root, 'status', '--porcelain', '-uall').split('\n');
  assert.deepEqual(
    untracked.filter((line) => !/\/[BQ]\d+-[^/]+\.md$/.test(line)),
    [],
  );
});

test('a kill at any step of a write leaves the old or the new record, a whole index and no litter', async (t) => {
  const { root, bug, call } = await newBoard(t);
  const { file } = await bug('Fragile');
  commitAll(root);
  const before = readFile(root, file);
  let at = 1;
  for (; cli(root, ['update', 'B001', '--priority', 'P0'], fault('kill', at)).status !== 0; at++) {
    assert.ok(at < 50);
    assert.ok([before, before.replace('P2', 'P0')].includes(readFile(root, file)));
    assert.match(readFile(root, `${BOARD}/BOARD.md`), /Fragile/);
    await call('board_update_entry', { entry_id: 'B001', priority: 'P2' });
    assert.equal(git(root, 'status', '--porcelain'), '');
  }
  assert.ok(at > 5);
});

test('a writer whose lock was taken during a pause writes nothing', async (t) => {
  const { root, bug } = await newBoard(t);
  await bug('Slept on');
  const before = recordsIn(root);
  const { stderr } = cli(root, ['update', 'B001', '--priority', 'P0'], fault('lose-lock', 1, '.staged-'));
  assert.match(stderr, /Nothing was changed.*took the lock/);
  assert.deepEqual(recordsIn(root), before);
});

test('a running server sees what a pull brought, and its write touches one record', async (t) => {
  const { root, bug, call } = await newBoard(t);
  await bug('Known');
  commitAll(root);
  const other = cloneOf(root);
  cliJson(other, ['update', 'B001', '--title', 'Retitled']);
  await bug('Pulled', { root: other });
  commitAll(other);
  pull(root, other);
  const { file } = await call('board_update_entry', comment('Seen', 'B002'));
  assert.equal(git(root, 'status', '--porcelain'), ` M ${file}`);
  assert.match(readFile(root, `${BOARD}/BOARD.md`), /Retitled/);
});

test('a saved record is reported as saved when the index cannot be rebuilt', async (t) => {
  const { root, bug } = await newBoard(t);
  rmSync(join(root, BOARD, 'BOARD.md'));
  mkdirSync(join(root, BOARD, 'BOARD.md'));
  const { file, warnings } = await bug('Saved', { body: 'The details.', done_when: ['It passes.'] });
  assert.match(warnings.join(), /saved, but BOARD\.md was not rebuilt/);
  assert.match(readFile(root, file), /It passes\..*The details\./s);
});

test('an edit keeps the mode of a file', {
  skip: process.platform === 'win32' && 'Windows has no modes',
}, async (t) => {
  const { root, bug, call } = await newBoard(t);
  const { file } = await bug('Shared with the group');
  chmodSync(join(root, file), 0o666);
  await call('board_update_entry', comment('Still shared'));
  assert.equal(statSync(join(root, file)).mode & 0o777, 0o666);
});

test('damaged state costs no record and no id', async (t) => {
  const { root, bug } = await newBoard(t);
  await bug('First');
  writeFiles(root, {
    '.git/engineering-board/ids/shop.json': '{"highest',
    '.git/engineering-board/claims/shop@B001.json': '',
  });
  assert.equal((await bug('Second')).id, 'B002');
  assert.ok(cliJson(root, ['claim', 'B001', '--session-id', 'first']).acquired);
});
