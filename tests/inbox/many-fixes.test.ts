import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cliJson, newBoard } from '../support/product.ts';
import { filesUnder, writeFiles } from '../support/scratch.ts';

const FIXES = '.git/engineering-board/fixes';
const idOf = (number) => `fix-${String(number).padStart(10, '0')}`;

function fixFile(number, title, revision = 1) {
  const [id, time] = [idOf(number), '2026-01-01T00:00:00Z'];
  const lists = { ruledOut: [], edits: [], namedFiles: [], commits: [], sources: [] };
  const fix = { id, revision, session: 'old', startedAt: time, endedAt: time, title, cause: title, ...lists };
  return { [`${FIXES}/${id}.${revision}.json`]: JSON.stringify(fix) };
}

test('a large inbox is cached, and a server and a new process both follow each change to it', async (t) => {
  const { root, call } = await newBoard(t);
  for (let number = 0; number < 250; number++) writeFiles(root, fixFile(number, number ? 'Some bug' : 'Walrus bug'));
  const assertFound = async (query, numbers) => {
    for (const { unreviewed = [] } of [cliJson(root, ['list', query]), await call('board_list_entries', { query })])
      assert.deepEqual(unreviewed.map(({ id }) => id).sort(), numbers.map(idOf), query);
  };
  await assertFound('walrus', [0]);
  assert.ok(existsSync(join(root, FIXES, 'words.cache')));

  // A save that is under way has written the new revision and not yet deleted the old.
  writeFiles(root, { ...fixFile(0, 'Otter bug', 2), ...fixFile(300, 'Walrus bug') });
  await assertFound('walrus', [300]);
  rmSync(join(root, FIXES, `${idOf(0)}.1.json`));
  await assertFound('otter', [0]);

  await call('board_forget', { id: idOf(0) });
  await assertFound('otter', []);
  assert.doesNotMatch(Object.values(filesUnder(join(root, FIXES))).join(), /otter/i);
  await call('board_forget', { id: idOf(300) });
  assert.doesNotMatch(Object.values(filesUnder(join(root, FIXES))).join(), /walru/i);
});
