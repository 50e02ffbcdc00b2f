import assert from 'node:assert/strict';
import { test } from 'node:test';
import { recordFile } from '../page/sample-board.ts';
import { firstRelease } from '../support/first-release.ts';
import { cliJson, connect, newBoard, proposal, SHARED_ONLY } from '../support/product.ts';
import { change, outcome } from '../support/results.ts';
import { repository, writeFiles } from '../support/scratch.ts';

const HYPOTHESES = 'board_hypotheses';

/** Entries by id, each with its title and other fields. */
function entryFiles(entries: Record<string, [string, object?]>) {
  const files = Object.entries(entries).map(([id, [title, fields]]) =>
    recordFile(id, { title, discovered: '2026-05-26', status: 'open', ...fields }),
  );
  return Object.assign({}, ...files);
}

const listClusters = async (call) => (await call('board_insights')).ranked_clusters;

test('planning links and features form no cluster, and add nothing to a score', async (t) => {
  const { call } = await newBoard(
    t,
    entryFiles({
      B001: ['Login hangs', { parent: 'F001' }],
      B002: ['Avatar is blurred', { blocked_by: ['B001'], parent: 'F001', related: ['F001'] }],
      B003: ['Old price shows', { pattern: ['stale'], priority: 'P3', affects: 'api/a.ts' }],
      B004: ['Cart lags', { pattern: ['stale'], affects: 'api/b.ts', blocked_by: ['B003'] }],
      B005: ['Menu is cut off', { pattern: ['mobile'], merged_into: ['B001'] }],
      F001: ['Add the export dialog', { affects: 'web/export.ts', pattern: ['mobile'] }],
      F002: ['Polish the export dialog', { affects: 'web/export.ts', blocked_by: ['F001'] }],
      F003: ['Add a purge button', { pattern: ['stale'], priority: 'P0', affects: 'web/purge.ts' }],
    }),
  );
  const [stale, ...others] = await listClusters(call);
  assert.deepEqual([stale.members, others], [['B003', 'B004', 'F003'], []]);
  assert.deepEqual(stale.components, {
    recurrence: 10,
    domain_diversity: 5,
    severity: 5,
    relative_recency: 15,
    evidence_quality: 10,
  });
  assert.match(JSON.stringify(await call('board_graph', { full: true })), /blocked-by/);
});

test('a group is named for what its members share', async (t) => {
  const { call } = await newBoard(
    t,
    entryFiles({
      B001: ['Export drops the header row', { affects: 'src/export.ts' }],
      B002: ['The header row of an export is doubled', { affects: 'src/export.ts' }],
      B003: ['Login hangs'],
      B004: ['Spinner never stops', { recurrence_of: ['B003'] }],
      B005: ['Disk fills'],
      O001: ['Workers restart', { related: ['B005'] }],
    }),
  );
  assert.deepEqual((await listClusters(call)).map(({ title }) => title).sort(), [
    'Linked entries B005, O001',
    'Recurring: Login hangs',
    'header row of an export (src/export.ts)',
  ]);
});

test('a hypothesis follows its group when a bug joins, and a feature is no relapse', async (t) => {
  const { call, apply, root } = await newBoard(
    t,
    entryFiles({ B001: ['Login hangs', { status: 'resolved' }], B002: ['Spinner stays', { related: ['B001'] }] }),
  );
  await apply(HYPOTHESES, proposal((await listClusters(call))[0].cluster_fingerprint, ['B001', 'B002']));
  await apply('board_outcomes', outcome('held', 'confirmed'));
  writeFiles(root, entryFiles({ F001: ['Add single sign-on', { recurrence_of: ['B001'] }] }));
  const toReview = async () => (await call('board_status')).boards[0].needs_review;
  assert.deepEqual([await toReview(), (await call(HYPOTHESES)).hypotheses[0].stale], [undefined, false]);
  writeFiles(root, entryFiles({ B003: ['Blank page', { recurrence_of: ['B001'] }] }));
  const [{ members, hypothesis_refs }] = await listClusters(call);
  assert.deepEqual(members, ['B001', 'B002', 'B003']);
  assert.match(hypothesis_refs[0].stale_because, /^B003 joined/);
  assert.match((await toReview())[0].reason, /back as B003/);
});

const PLANNED = entryFiles({
  F001: ['Add accounts'],
  F002: ['Add teams', { blocked_by: ['F001'] }],
  B001: ['Login hangs'],
  B002: ['Avatar is blurred', { blocked_by: ['B001'] }],
  B003: ['Mail bounces'],
  B004: ['Queue stalls', { related: ['B003'], blocked_by: ['F003'] }],
  F003: ['Replace the broker'],
  F004: ['Add a dark theme', { pattern: ['theming'] }],
  F005: ['Pick accent colours', { pattern: ['theming'] }],
  // B007 is too loosely tied to join while features pad the group, and would join without them.
  B005: ['Export drops the header row', { affects: 'src/export.ts', blocked_by: ['F006'] }],
  B006: ['Totals are wrong', { related: ['B005'] }],
  B007: ['Header row is missing from the export', { affects: 'src/export.ts' }],
  F006: ['Stream large files'],
});

async function assertKept(t, root: string, before) {
  const { call, apply } = await connect(t, root);
  for (const [index, { members }] of before.entries()) {
    const id = `H00${index + 1}`;
    const find = async () => (await listClusters(call)).find(({ hypothesis_refs: [first] }) => first?.id === id);
    const cluster = await find();
    assert.deepEqual([cluster.members, cluster.hypothesis_refs[0].stale], [members, false]);
    const evaluation = { hypothesis_id: id, evidence_ids: [members[0]] };
    await apply(HYPOTHESES, change('evaluate', { ...evaluation, status: 'weakened' }));
    const { cluster_fingerprint } = cluster;
    await apply(HYPOTHESES, change('evaluate', { ...evaluation, status: 'confirmed', cluster_fingerprint }));
    const [{ status, stale }] = (await find()).hypothesis_refs;
    assert.deepEqual([status, stale], ['confirmed', false]);
  }
  const clusters = await listClusters(call);
  assert.equal(clusters.filter(({ members }) => members.includes('B003')).length, 1);
  assert.equal(clusters.find(({ members }) => members.includes('F001')).score, 0);
}

test('hypotheses of format 1 keep clusters that planning links and features held together', SHARED_ONLY, async (t) => {
  const old = firstRelease();
  const root = repository();
  old(root, ['init']);
  const before = old(writeFiles(root, PLANNED), ['insights']).ranked_clusters;
  assert.equal(before.length, 5);
  for (const [index, { cluster_fingerprint, members }] of before.entries()) {
    const claim = proposal(cluster_fingerprint, members.slice(0, 2), { claim_key: `cause-${index}` });
    old(root, ['hypotheses', '--input', '-', '--yes'], claim);
  }
  await assertKept(t, root, before);
});

test("the Python product's hypotheses keep such clusters too", SHARED_ONLY, async (t) => {
  const root = repository();
  cliJson(root, ['init']);
  const before = ['F001 F002', 'B001 B002', 'B003 B004 F003', 'B005 B006 F006'].map((ids) => ({
    members: ids.split(' '),
  }));
  // It cites every member, and its fingerprints are not today's.
  const hypotheses = before.map(({ members }, index) =>
    recordFile(
      `H00${index + 1}`,
      {
        status: 'proposed',
        title: 'A cause',
        claim_key: `cause-${index}`,
        cluster_fingerprint: `c-000000000000000${index}`,
        derived_from: members,
      },
      '## Proposed root cause\n\nOne cause.',
    ),
  );
  await assertKept(t, writeFiles(root, Object.assign({}, PLANNED, ...hypotheses)), before);
});
