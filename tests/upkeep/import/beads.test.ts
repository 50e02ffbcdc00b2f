import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { BOARD, cli } from '../../support/product.ts';
import { writeFiles } from '../../support/scratch.ts';
import { boardIn, bySource, importRows } from './support.ts';

const bead = (id, more = {}) => ({ id, title: `Task <${id}>`, status: 'open', ...more });
const link = (type, id, more = {}) => ({ dependencies: [{ depends_on_id: id, type, ...more }] });
const listReady = (root) =>
  cli(root, ['list', '--ready'])
    .stdout.match(/(?<=Task <)[\w-]+/g)
    .sort();

const NOTES = {
  duplicate: [
    'Duplicates',
    'Dupe of x-4 (fixed there)',
    'Closing as a duplicate',
    'Duplicate ticket, fixed in x-2',
    'Duplicates x-12',
    'Superseded by the new design',
    'Old plan, superseded by x-3',
    'Replaced by x-9a',
  ],
  not_planned: [
    'stale:auto-closed',
    'Stale wish list items (spring cleanup)',
    'Stale after 90 days',
    'Stale MR - branch no longer exists',
    'Cleanup: stale issue',
    'False positive',
    'False positive because the probe is old',
    'This was a false positive from the scanner',
    'False-positive: the probe was down',
    'Not needed - the job passed',
  ],
  fixed: [
    'Stale cache is now invalidated',
    'Duplicate rows are no longer written',
    'Duplicates removed before insert',
    'Stale locks get cleaned up',
    'Stale reads: fixed with a version check',
    'False positives no longer reported',
    'Superseded tokens are revoked',
    'Fixed: stale cache',
    'Root cause: stale cache',
    'Replaced by a streaming parser',
    'Added two states: open, stale',
    'Stale tasks are hidden',
    'Stale entries expire after an hour',
    'Duplicate detection works',
    'Done',
  ],
};

test('a closing note that dismisses a bead is told from one that reports a fix', () => {
  const root = boardIn();
  const notes = Object.entries(NOTES).flatMap(([meaning, list]) => list.map((note) => [note, meaning]));
  importRows(
    root,
    'beads',
    notes.map(([note], at) => bead(`n-${at}`, { status: 'closed', close_reason: note })),
  );
  const entries = bySource(root);
  assert.deepEqual(
    notes.map(([note], at) => [note, entries[`n-${at}`].resolution ?? 'fixed']),
    notes,
  );
});

test('a bead that another replaces is a duplicate, and its replacement is a fix', () => {
  const root = boardIn();
  const closed = [{}, link('supersedes', 'r-0'), { superseded_by: 'r-0' }, { duplicate_of: 'r-0' }];
  importRows(
    root,
    'beads',
    closed.map((more, at) => bead(`r-${at}`, { status: 'closed', ...more })),
  );
  assert.deepEqual(
    Object.values(bySource(root)).map(({ resolution, related }) => [resolution, related]),
    [[undefined, []], ...Array(3).fill(['duplicate', ['F001']])],
  );
});

test('deferred and pinned beads are never ready, and waiting ones only when the wait is over', () => {
  const root = boardIn();
  importRows(root, 'beads', [
    bead('first'),
    bead('done', { status: 'closed' }),
    bead('gate', { issue_type: 'gate' }),
    bead('deferred', { status: 'deferred', ...link('blocks', 'first') }),
    bead('postponed', { defer_until: '2999-01-01T00:00:00Z', ...link('blocks', 'done') }),
    bead('postponed-part', link('parent-child', 'postponed')),
    bead('due', { defer_until: '2020-01-01T00:00:00Z' }),
    bead('pinned', { status: 'pinned' }),
    bead('flagged', { pinned: true, ...link('blocks', 'done') }),
    bead('stuck', { status: 'blocked', ...link('blocks', 'done') }),
    bead('gated', link('blocks', 'gate')),
    bead('waiter', link('waits-for', 'first')),
    bead('fallback', link('conditional-blocks', 'first')),
    bead('fallback-part', link('parent-child', 'fallback')),
    bead('spawned', link('parent-child', 'done')),
    bead('finished', { status: 'closed', ...link('parent-child', 'done') }),
    bead('all', link('waits-for', 'done')),
    bead('any', link('waits-for', 'done', { metadata: '{"gate":"any-children"}' })),
  ]);
  assert.deepEqual(listReady(root), ['any', 'due', 'first', 'spawned']);
  assert.equal(cli(root, ['doctor']).status, 0);
  const { file, text } = bySource(root).first;
  writeFiles(join(root, BOARD), { [file]: text.replace('status: open', 'status: resolved') });
  assert.deepEqual(listReady(root), ['any', 'due', 'fallback', 'fallback-part', 'spawned', 'waiter']);
});

test('the parts of an epic that waits for them are ready', () => {
  const root = boardIn();
  const parts = ['one', 'two'];
  importRows(root, 'beads', [
    bead('epic', { dependencies: parts.map((id) => ({ depends_on_id: id, type: 'blocks' })) }),
    ...parts.map((id) => bead(id, link('parent-child', 'epic'))),
  ]);
  assert.deepEqual(listReady(root), parts);
});

test('beads that are not work are skipped, and a type of the team is imported', () => {
  const types = ['agent', 'role', 'rig', 'merge-request', 'convoy', 'slot', 'event'];
  const { added, skipped } = importRows(boardIn(), 'beads', [
    ...types.map((type) => bead(type, { issue_type: type })),
    bead('marked', { issue_type: 'task', labels: ['gt:merge-request'] }),
    bead('wisp', { wisp: true }),
    bead('work', { issue_type: 'research', labels: ['agent'] }),
  ]);
  assert.deepEqual([added.map(({ source }) => source), skipped.length], [['beads:work'], types.length + 2]);
});
