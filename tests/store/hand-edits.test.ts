import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { BOARD, newBoard } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const record = (id, title) => `---\nid: ${id}\ntitle: ${title}\ndiscovered: 2026-01-01\n---\n`;

/** A server that has read three records and trusts what it knows of them. */
async function watchedBoard(t) {
  const board = await newBoard(t);
  const folder = join(board.root, BOARD, 'bugs');
  const file = (id) => join(folder, `${id}-a.md`);
  const titles = async () => (await board.call('board_list_entries')).entries.map(({ title }) => title);
  // A file that changed in the last 20 ms is read again in any case.
  const settle = () => sleep(25).then(titles);
  for (const id of ['B001', 'B002', 'B003']) fs.writeFileSync(file(id), record(id, 'old'));
  await settle();
  return { ...board, folder, file, titles, settle };
}

test('a running server shows each change to a record or its folder in the very next call', async (t) => {
  const { root, folder, file, titles, settle } = await watchedBoard(t);
  const refill = (id, title) => {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(file(id), record(id, title));
  };
  const changes = [
    refill,
    refill,
    (id, title) => {
      fs.writeFileSync(`${file(id)}~`, record(id, title));
      fs.renameSync(`${file(id)}~`, file(id));
    },
    (id) => fs.rmSync(file(id), { force: true }),
    (id, title) => {
      fs.rmSync(folder, { recursive: true });
      refill(id, title);
    },
    (id, title) => {
      fs.renameSync(join(root, BOARD), join(root, `${BOARD}-${title}`));
      refill(id, title);
    },
  ];
  const step = fc.tuple(fc.constantFrom(...changes), fc.constantFrom('B001', 'B002', 'B003'));
  for (const [at, [change, id]] of fc.sample(step, { seed: 18, numRuns: 50 }).entries()) {
    change(id, `t${100 + at}`);
    const onDisk = fs.readdirSync(folder).filter((name) => name.endsWith('.md'));
    const expected = onDisk.map((name) => /title: (.*)/.exec(fs.readFileSync(join(folder, name), 'utf8'))[1]);
    assert.deepEqual(await titles(), expected, `step ${at}`);
    await settle();
  }
});

test('an edit through another hard link shows', async (t) => {
  const { file, titles, settle } = await watchedBoard(t);
  const other = join(scratchFolder(), 'other.md');
  fs.writeFileSync(other, record('B004', 'old'));
  fs.linkSync(other, file('B004'));
  await settle();
  fs.writeFileSync(other, record('B004', 'new'));
  assert.deepEqual(await titles(), ['old', 'old', 'old', 'new']);
});

test('an edit shows after more changes than the system keeps notices of', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { root, pid, file, titles } = await watchedBoard(t);
  const others = ['a', 'b'].map((name) => fs.openSync(join(root, BOARD, 'features', name), 'w'));
  process.kill(pid, 'SIGSTOP');
  // The system merges a notice with the one before it, so two files take turns.
  for (let count = 0; count < 17_000; count++) fs.writeSync(others[count % 2], 'x');
  fs.writeFileSync(file('B002'), record('B002', 'new'));
  process.kill(pid, 'SIGCONT');
  for (const other of others) fs.closeSync(other);
  assert.deepEqual(await titles(), ['old', 'new', 'old']);
});
