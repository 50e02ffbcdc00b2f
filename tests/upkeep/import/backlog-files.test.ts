import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cliJson } from '../../support/product.ts';
import { boardIn, bySource, importRows } from './support.ts';

const importBacklog = (root) => cliJson(root, ['import', 'backlog', '.', '--yes']);

test('each form of file that Backlog.md reads becomes an entry', () => {
  const forms = [
    '---\nid: task-0\ntitle: Tune it\n---Flat on top\n',
    '\uFEFF---\r\nid: task-1\r\ntitle: Tune it\r\n--- Flat on top',
    '---yaml\nid: task-2\ntitle: Tune it\n-----\nFlat on top',
    '---\n{"id": "task-3", "title": "Tune it"}\n---\nFlat on top',
    '---\n  id: task-4\n  title: Tune it # soon\n  assignee: ["@a", @b]\n---\nFlat on top',
    '---\nid: task-5\ntitle: [Tune it]\nlabels:\n  - area: keys\nmilestone: [a]\n---\nFlat on top',
    '---\nstatus: To Do\n---\nFlat on top',
  ];
  const root = boardIn({
    ...Object.fromEntries(forms.map((text, at) => [`backlog/tasks/task-${at} - Tune-it.md`, text])),
    'backlog/completed/2024/q1/task-7.md': '---\nid: task-7\ntitle: Never closed\n',
    'backlog/docs/kept.md': '---\nid: task-8\ntitle: Linked\n---\n',
    'private.md': '---\nid: task-10\ntitle: Elsewhere\n---\n',
  });
  symlinkSync('../docs/kept.md', join(root, 'backlog/tasks/task-8.md'));
  symlinkSync('../../private.md', join(root, 'backlog/tasks/task-10.md'));
  writeFileSync(join(root, 'backlog/tasks/task-9.md'), '---\nid: task-9\ntitle: Old\n---\nCafé', 'latin1');
  assert.deepEqual(
    importBacklog(root).skipped.map(({ row }) => row),
    ['tasks/task-10.md'],
  );
  const entries = bySource(root);
  for (const at of forms.keys()) {
    assert.equal(entries[`TASK-${at}`].title, 'Tune it');
    assert.match(entries[`TASK-${at}`].text, /Flat on top/);
  }
  assert.deepEqual(
    [7, 8, 9].map((at) => entries[`TASK-${at}`].title),
    ['Never closed', 'Linked', 'Old'],
  );
  assert.deepEqual([entries['TASK-7'].status, entries['TASK-5'].tags], ['resolved', ['area: keys']]);
  assert.match(entries['TASK-4'].text, /Assignees: @a, @b\n/);
});

test('short dates are day first, and an unusable date is kept as text', () => {
  const dates = ['09-11-24', '09/11/24', "'09.11.24'", 'last spring', '2024-02-31'];
  const root = boardIn(
    Object.fromEntries(
      dates.map((date, at) => [
        `backlog/tasks/${at}.md`,
        `---\nid: task-${at}\ntitle: Tune it\nstatus: Done\ncreated_date: ${date}\nupdated_date: 01-12-24\n---\n`,
      ]),
    ),
  );
  importBacklog(root);
  importRows(root, 'github', [{ url: 'o/r/issues/1', title: 'Odd', state: 'OPEN', createdAt: { day: 3 } }]);
  const entries = bySource(root);
  assert.deepEqual(
    dates.map((_, at) => entries[`TASK-${at}`]).map(({ discovered, resolved }) => [discovered, resolved]),
    [...Array(3).fill(['2024-11-09', '2024-12-01']), ...Array(2).fill(['2024-12-01', '2024-12-01'])],
  );
  assert.match(entries['TASK-3'].text, /Dates not understood: last spring/);
  assert.match(entries[1].text, /Dates not understood: \{"day":3\}/);
});
