import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { BOARD, cli } from '../../support/product.ts';
import { commitAll, ENV, EXECUTABLE, git, worktreeOf, writeFiles } from '../../support/scratch.ts';
import { boardIn, bySource, entriesOf, exportOf, importRows } from './support.ts';

const bead = (id, more = {}) => ({ id, title: `Task ${id}`, ...more });
const needs = (id, type = 'blocks') => ({ dependencies: [{ depends_on_id: id, type }] });
const issue = (number, more = {}) => ({
  ...{ url: `https://example.invalid/o/r/issues/${number}`, title: `Issue ${number}`, state: 'OPEN' },
  ...more,
});
const many = (count) => Array.from({ length: count }, (_, at) => bead(`bd-${at}`, needs(`bd-${at + 1}`)));

test('beads keep their fields, with dates in UTC and secrets masked, and each skipped row is named', () => {
  const root = boardIn();
  const fix = commitAll(writeFiles(root, { 'api/total.ts': '', '.beads/issues.jsonl': '' }), 'Use cents (bd-a1)');
  const token = `ghp_${'a1'.repeat(18)}`;
  const { skipped } = importRows(root, 'beads', [
    { _schema: 1 },
    bead('bd-a1', {
      ...{ issue_type: 'bug', priority: 0, status: 'closed', close_reason: 'Rejected promises are now caught' },
      ...{ created_at: '2025-03-01T23:30:00.123456-08:00', closed_at: '2025-03-04T10:00:00Z' },
      ...{ notes: `See web/cart.ts:4, with ${token}`, comments: [{ id: 1, author: 'qa', text: 'Again' }] },
    }),
    bead('bd-a2', { status: 'closed', close_reason: 'Obsolete: the page is gone' }),
    bead('bd-a3', { status: 'closed', ...needs('bd-a1', 'duplicates') }),
    bead('bd-a3'),
    bead('bd-a4', { status: 'tombstone' }),
    bead('bd-a5', { created_at: '01/02/2025' }),
    bead('bd-a6', { description: 'x '.repeat(600_000) }),
    { _type: 'memory', key: 'k', value: 'v' },
  ]);
  assert.deepEqual(
    skipped.map(({ row }) => row),
    ['line 1', 'line 6', 'line 9', 'beads:bd-a3', 'beads:bd-a6'],
  );
  assert.match(bySource(root)['bd-a5'].text, /Dates not understood: 01\/02\/2025/);
  const { 'bd-a1': bug, 'bd-a2': obsolete, 'bd-a3': duplicate } = bySource(root);
  assert.deepEqual(
    [bug.type, bug.priority, bug.discovered, bug.resolved, bug.resolution, bug.commits, bug.files],
    ['bug', 'P0', '2025-03-02', '2025-03-04', undefined, [fix], ['api/total.ts', 'web/cart.ts']],
  );
  assert.match(bug.text, /with \[masked\][\s\S]*by qa:\n\nAgain/);
  assert.deepEqual(
    [obsolete.resolution, duplicate.resolution, duplicate.related],
    ['not_planned', 'duplicate', [bug.id]],
  );
});

test('only a completed GitHub issue is a fix, and its text cannot become structure', () => {
  const root = boardIn();
  const closed = (number, stateReason) => issue(number, { state: 'CLOSED', stateReason });
  importRows(root, 'github', [
    ...['COMPLETED', 'NOT_PLANNED', 'DUPLICATE', ''].map((reason, at) => closed(at, reason)),
    issue(4, { labels: [{ name: 'type: bug' }, { name: 'priority: high' }], body: '## Done when\r\n<<<<<<< a\r\n```' }),
  ]);
  const entries = Object.values(bySource(root));
  assert.deepEqual(
    entries.map(({ resolution }) => resolution),
    [undefined, 'not_planned', 'duplicate', 'unknown', undefined],
  );
  assert.deepEqual(
    [entries[4].type, entries[4].priority, entries[4].tags],
    ['bug', 'P1', ['type: bug', 'priority: high']],
  );
  assert.deepEqual(entries[4].text.match(/^## .*/gm), ['## Done when', '## Description', '## In the tracker']);
});

test('a file in another format fails with the cause', () => {
  const root = boardIn();
  const run = (format, path) => cli(root, ['import', format, path]);
  assert.match(run('beads', exportOf('github', [issue(1)])).stderr, /one issue on each line/);
  assert.match(run('github', exportOf('beads', many(2))).stderr, /not the JSON of/);
  assert.match(run('beads', exportOf('beads', [])).stderr, /it is empty/);
  const rest = run('github', exportOf('github', [issue(1, { html_url: 'x' })]));
  assert.match(rest.stdout, /REST API/);
  assert.equal(rest.status, 1);
});

test('links reach tasks of earlier and later runs, and a local edit stays', () => {
  const root = boardIn();
  const rows = [bead('bd-1', needs('bd-2')), bead('bd-2'), bead('bd-3', needs('bd-1', 'parent-child'))];
  importRows(root, 'beads', rows.slice(0, 1));
  importRows(root, 'beads', rows.slice(1));
  const { 'bd-1': first, 'bd-2': second, 'bd-3': third } = bySource(root);
  assert.deepEqual([first.blocked_by, first.extra, third.parent], [[second.id], undefined, first.id]);

  const edited = `${first.text.replace(/blocked_by.*\n/, '').replace('Task bd-1', 'Mine')}My note\n`;
  writeFiles(join(root, BOARD), { [first.file]: edited });
  assert.equal(importRows(root, 'beads', rows).present, 3);
  assert.equal(bySource(root)['bd-1'].text, edited);
});

test('the link that would close a loop becomes related', () => {
  const root = boardIn();
  importRows(root, 'beads', [
    bead('a-1', needs('a-2')),
    bead('a-2', needs('a-3')),
    bead('a-3', needs('a-1')),
    bead('a-4', needs('a-4')),
  ]);
  assert.deepEqual(
    entriesOf(root).map(({ blocked_by, related }) => [blocked_by, related]),
    [
      [['F002'], []],
      [[], ['F003']],
      [['F001'], []],
      [[], []],
    ],
  );
  assert.equal(cli(root, ['doctor']).status, 0);
});

test('a bead and the GitHub issue that it refers to are one entry, in either order', () => {
  const beads = [bead('bd-1', { external_ref: 'gh-9' }), bead('bd-2', needs('bd-1'))];
  const root = boardIn();
  importRows(root, 'github', [issue(9)]);
  assert.match(importRows(root, 'beads', beads).skipped[0].reason, /it is F001/);
  assert.deepEqual(bySource(root)['bd-2'].blocked_by, ['F001']);
  const parts = [bead('bd-3', { external_ref: 'gh-9' }), bead('bd-4', { external_ref: 'gh-9' })];
  assert.equal(importRows(root, 'beads', parts).added.length, 2);

  const other = boardIn();
  importRows(other, 'beads', beads);
  assert.deepEqual(
    importRows(other, 'github', [issue(9), issue(19)]).added.map(({ title }) => title),
    ['Issue 19'],
  );
});

test('a sibling worktree does not import the same tasks again', () => {
  const root = boardIn();
  const sibling = worktreeOf(root, 'other');
  importRows(root, 'beads', [bead('bd-1')]);
  const rows = [bead('bd-1'), bead('bd-2', needs('bd-1'))];
  assert.match(importRows(sibling, 'beads', rows).skipped[0].reason, /F001 in the worktree/);
  for (const folder of [root, sibling]) commitAll(folder);
  git(root, 'merge', '-q', 'other');
  assert.deepEqual(importRows(root, 'beads', rows).added, []);
  assert.deepEqual(bySource(root)['bd-2'].blocked_by, ['F001']);
});

test('after a kill, two imports at once leave each task once, with its link', async () => {
  const root = boardIn();
  const args = [EXECUTABLE, 'import', 'beads', exportOf('beads', many(1100))];
  const options = { cwd: root, env: ENV };
  assert.match(cli(root, args.slice(1)).stderr, /Checking: 100 of 1100/);
  const child = spawn(process.execPath, [...args, '--yes'], { ...options, stdio: 'ignore' });
  const ended = once(child, 'exit');
  while (child.exitCode === null && !existsSync(join(root, BOARD, 'features/F001-task-bd-0.md'))) await pause(1);
  child.kill('SIGKILL');
  await ended;
  await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, [...args, '--yes'], options)));
  assert.equal(entriesOf(root).length, 1100);
  const entries = bySource(root);
  for (let at = 0; at < 1099; at++) assert.deepEqual(entries[`bd-${at}`].blocked_by, [entries[`bd-${at + 1}`].id]);
});
