import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cli, cliJson } from '../../support/product.ts';
import { commitAll, git, writeFiles } from '../../support/scratch.ts';
import { boardIn, bySource, entriesOf } from './support.ts';

const task = (id, title, more = '', body = '') => `---\nid: ${id}\ntitle: ${title}\n${more}\n---\n${body}`;

/** In the form that Backlog.md 1.52 writes. */
const FULL = `---
id: SHOP-1
title: >-
  Checkout: order #12 is
  one cent short
status: Live
assignee:
  - @dev
created_date: '2025-01-02 08:16'
updated_date: '2025-02-03 23:59'
labels: [money, api]
references:
  - 'src/a.ts:12'
  - 'https://example.invalid/x'
modified_files:
  - src/total.ts
priority: high
type: bug
onStatusChange: 'touch ran'
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
## Inner
\`\`\`
never closed
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 Totals agree
<!-- AC:END -->

## Comments

<!-- COMMENTS:BEGIN -->
author: @qa
created: 2025-01-03 09:00
---
Seen again
---

created: 2025-01-04 09:00
---
And again
---
<!-- COMMENTS:END -->

## Final Summary

<!-- SECTION:FINAL_SUMMARY:BEGIN -->
Use cents
<!-- SECTION:FINAL_SUMMARY:END -->
`;

test('a project with its own folder and statuses keeps text, dates, paths and links', () => {
  const root = boardIn({
    'backlog.config.yml': 'statuses: ["Inbox", "Building", "Live", "Blocked"]\nbacklog_directory: "work/plan"\n',
    'work/plan/tasks/shop-1 - Checkout.md': FULL.replaceAll('\n', '\r\n'),
    'work/plan/tasks/b.md': task('SHOP-1.01', 'Part', 'status: Building\nparent_task_id: task-1\nassignee: [@a, @b]'),
    'work/plan/tasks/c.md': task('shop-2', 'Later', 'status: Inbox\ndependencies:\n  - shop-1.1'),
    'work/plan/tasks/readme.md': 'About',
    'work/plan/tasks/torn.md': '---\ntitle: No id\n---\n',
    'work/plan/completed/d.md': task('SHOP-3', 'Dropped', "status: Won't Do"),
    'work/plan/drafts/e.md': task('DRAFT-1', 'Idea', 'status: Draft'),
    'work/plan/archive/tasks/f.md': task('SHOP-4', 'Shelved', 'status: Inbox'),
  });
  const preview = cliJson(root, ['import', 'backlog', 'work/plan']);
  assert.equal(git(root, 'status', '--porcelain'), '');
  assert.deepEqual(
    preview.skipped.map(({ row }) => row),
    ['tasks/torn.md', 'drafts/', 'archive/tasks/'],
  );
  assert.deepEqual(cliJson(root, ['import', 'backlog', '.', '--yes']).added, preview.added);
  assert.equal(cliJson(root, ['import', 'backlog', '.', '--yes', '--all']).added.length, 2);

  const { 'SHOP-1': full, 'SHOP-1.01': part, 'SHOP-2': later, ...rest } = bySource(root);
  assert.deepEqual(
    [full.type, full.title, full.status, full.resolution, full.priority, full.discovered, full.resolved],
    ['bug', 'Checkout: order #12 is one cent short', 'resolved', undefined, 'P1', '2025-01-02', '2025-02-03'],
  );
  assert.deepEqual(
    [full.files, full.tags],
    [
      ['src/total.ts', 'src/a.ts'],
      ['money', 'api'],
    ],
  );
  assert.deepEqual(full.text.match(/(?<=^## ).*/gm), [
    'Done when',
    'Description',
    'Comments',
    'Final Summary',
    'In the tracker',
  ]);
  assert.match(full.text, /by @qa, 2025-01-03 09:00:\n\nSeen again\n\nComment, 2025-01-04 09:00:\n\nAnd again\n/);
  assert.doesNotMatch(full.text, /<!--|touch ran/);
  assert.deepEqual(
    [part.status, part.parent, later.status, later.blocked_by],
    ['in_progress', full.id, 'open', [part.id]],
  );
  assert.match(part.text, /Assignees: @a, @b/);
  assert.deepEqual(
    ['SHOP-3', 'SHOP-4', 'DRAFT-1'].map((id) => rest[id].resolution),
    ['not_planned', 'not_planned', undefined],
  );
  assert.equal(cli(root, ['doctor']).status, 0);
});

test('commits that cite a task give it commits, and paths where it lists none', () => {
  const root = boardIn({
    '.backlog/tasks/1.md': task('TASK-1', 'One'),
    '.backlog/tasks/12.md': task('TASK-12', 'Twelve', 'modified_files: [listed.ts]'),
  });
  const commit = (file, subject) => commitAll(writeFiles(root, { [file]: subject }), subject);
  const one = commit('src/é one.ts', 'Round totals (task-1).');
  const twelve = commit('src/twelve.ts', 'TASK-12: retry');
  commit('src/part.ts', 'TASK-1.2 is a subtask');
  commit('.backlog/docs/note.md', 'Update task TASK-1');
  cliJson(root, ['import', 'backlog', '.', '--yes']);
  assert.deepEqual(
    entriesOf(root).map(({ commits, affects }) => [commits, affects]),
    [
      [[one], 'src/é one.ts'],
      [[twelve], 'listed.ts'],
    ],
  );
});

test('a task that is renamed or completed is the same task, and a new holder of its id is not', () => {
  const first = "created_date: '2025-01-02 08:00'";
  const root = boardIn({ 'backlog/tasks/a.md': task('TASK-1', 'First', first), 'backlog/completed/.gitkeep': '' });
  const added = () => cliJson(root, ['import', 'backlog', 'backlog', '--yes']).added.map(({ title }) => title);
  assert.deepEqual(added(), ['First']);
  writeFiles(root, { 'backlog/tasks/a.md': task('task-01', 'Renamed', first) });
  renameSync(join(root, 'backlog/tasks/a.md'), join(root, 'backlog/completed/a.md'));
  assert.deepEqual(added(), []);
  rmSync(join(root, 'backlog/completed/a.md'));
  writeFiles(root, { 'backlog/tasks/b.md': task('TASK-1', 'Second', "created_date: '2025-03-02 08:00'") });
  assert.deepEqual([added(), added()], [['Second'], []]);
});

test('a configured folder outside the project is refused', () => {
  const root = boardIn({ 'backlog.config.yml': 'backlog_directory: ../other' });
  assert.match(cli(root, ['import', 'backlog', '.']).stderr, /leads outside/);
});
