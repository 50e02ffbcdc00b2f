import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, cli, cliJson, newBoard } from '../support/product.ts';
import { filesUnder, git } from '../support/scratch.ts';

const beads = [
  {
    id: 'a-1',
    title: 'Total: #12 is short',
    issue_type: 'bug',
    priority: 0,
    dependencies: [{ depends_on_id: 'a-2', type: 'blocks' }],
  },
  { id: 'a-2', title: 'Dark mode', status: 'closed', close_reason: "Won't do", closed_at: '2025-03-04T10:00:00Z' },
];
const github = [
  {
    url: 'https://example.invalid/issues/1',
    title: 'Crash',
    state: 'CLOSED',
    stateReason: 'NOT_PLANNED',
    body: 'In `src/a.ts`',
  },
];
const cases = [
  [
    'beads',
    'in',
    `${beads.map((row) => JSON.stringify(row)).join('\r\n')}\n{cut`,
    1,
    [/priority: P0/, /blocked_by: \[F001\]/, /resolved: 2025-03-04/],
  ],
  ['github', 'in', JSON.stringify([...github, {}]), 1, [/affects: src\/a.ts/]],
  [
    'backlog',
    'in/tasks/t.md',
    "---\nid: task-1\ntitle: Old\nstatus: Won't Do\nassignee: @dev\n---\n## Notes\nToo costly",
    0,
    [/Too costly/, /@dev/],
  ],
];

for (const [format, file, content, skipped, expected] of cases) {
  test(`${format} previews, imports once, and records no fix for a task not planned`, async (t) => {
    const { root } = await newBoard(t, { [file]: content });
    assert.equal(cliJson(root, ['import', format, 'in']).skipped.length, skipped);
    assert.equal(git(root, 'status', '--porcelain'), '');
    cliJson(root, ['import', format, 'in', '--yes']);
    const written = Object.values(filesUnder(`${root}/${BOARD}`)).join('\n');
    for (const form of [...expected, /resolution: not_planned/]) assert.match(written, form);
    assert.deepEqual(cliJson(root, ['import', format, 'in', '--yes']).added, []);
    assert.equal(cli(root, ['doctor']).status, 0);
  });
}
