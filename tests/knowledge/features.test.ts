import assert from 'node:assert/strict';
import { test } from 'node:test';
import { recordFile } from '../page/sample-board.ts';
import { cli, newBoard } from '../support/product.ts';
import { git, writeFiles } from '../support/scratch.ts';

const DONE = { discovered: '2026-05-26', status: 'resolved', resolved: '2026-05-27', affects: 'src/export.ts' };
const TASK = 'invoice export drops the header row';

const entry = (id, title, fields = {}, ...blocks) => recordFile(id, { title, ...DONE, ...fields }, ...blocks);
const listIds = (items = []) => items.map(({ id }) => id).sort();

test('a feature is no incident, and is listed apart when it holds a dead end', async (t) => {
  const { call, root } = await newBoard(t, {
    ...entry('B001', 'Invoice export drops the header row'),
    ...entry('F001', 'Add a header row to the invoice export'),
    ...entry(
      'F002',
      'Stream the header row of an invoice export',
      {},
      'Ruled out: buffering, which ran out of memory.',
    ),
  });
  await call('board_capture_finding', { kind: 'feature', title: 'Let the invoice export omit its header row' });
  const { incidents, features } = await call('board_context', { task: TASK, limit: 10 });
  assert.deepEqual([listIds(incidents), listIds(features)], [['B001'], ['F002']]);
  assert.match(cli(root, ['context', TASK]).stdout, /Learned in features\n {2}F002.*\n.*Ruled out: buffering/);
});

test("a feature's commit is a change that may have brought the bug in, and no earlier fix", async (t) => {
  const { call, root } = await newBoard(t);
  writeFiles(root, { 'src/export.ts': 'export const writeHeaderRow = (invoice) => invoice.columns;\n' });
  git(root, 'add', 'src');
  git(root, 'commit', '-qm', 'Give the invoice export a header row\n\nFixes #12');
  const hash = git(root, 'rev-parse', 'HEAD');
  writeFiles(root, entry('F001', 'Add a header row to the invoice export', { commits: [hash] }));
  const { incidents, ask } = await call('board_context', { task: TASK });
  assert.deepEqual([incidents.map(({ id, status }) => [id, status]), ask], [[[hash, 'change']], undefined]);
});

test('features earn a pattern no learning, share no cause, and do not recur', async (t) => {
  const tagged = (id, title, fields = {}) => entry(id, title, { pattern: ['lost-header'], ...fields });
  const { call, apply, refused, root } = await newBoard(t, {
    ...tagged('B001', 'Totals lack a heading'),
    ...tagged('B002', 'Refunds open with a blank line'),
    ...tagged('F001', 'Add spreadsheets', { affects: 'src/sheets.ts' }),
    ...tagged('F002', 'Add a preview'),
  });
  assert.deepEqual((await call('board_outcomes', { action: 'curate' })).learnings, []);
  const { results } = await call('board_context', { files: ['src/export.ts'] });
  assert.deepEqual(listIds(results[0].earlier), ['B001', 'B002']);
  assert.deepEqual((await call('board_context', { files: ['src/sheets.ts'] })).results, []);

  const decisions = [{ scratch_id: 'cause-own', label: 'haste', cause: 'It has no tests.', members: ['B001', 'F001'] }];
  assert.match(await refused('board_promote_findings', { decisions }), /F001 is a feature/);
  const again = { type: 'feature', title: 'Add a preview', priority: 'P2', affects: 'src/export.ts' };
  assert.equal((await call('board_create_entry', again)).recurrence_of, undefined);

  writeFiles(root, tagged('B003', 'Credit notes have no columns'));
  const { learnings } = await apply('board_outcomes', { action: 'curate' });
  assert.equal(learnings[0].recurrence, 3);
});
