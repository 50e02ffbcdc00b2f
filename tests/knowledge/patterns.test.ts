import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, newBoard } from '../support/product.ts';
import { bugFiles } from '../support/records.ts';
import { assertKeys } from '../support/results.ts';
import { readFile, writeFiles } from '../support/scratch.ts';

const PATTERNS = 'board_patterns';

test('patterns are created, aliased, assigned, corrected and merged', async (t) => {
  const { call, apply, refused, root } = await newBoard(
    t,
    bugFiles(['title: One\npattern: [Old_Data]', 'title: Two', 'title: Three']),
  );
  const clusters = async () => (await call('board_insights')).ranked_clusters;
  const create = {
    action: 'create',
    label: 'Stale cache',
    aliases: ['TTL'],
    definition: 'Old data is served.',
    inclusion_evidence: 'A flush helps.',
    exclusions: 'Browsers.',
  };
  const preview = await call(PATTERNS, create);
  assertKeys(preview, 'action operation source_fingerprint plan_id writes_canonical');
  const applied = await call(PATTERNS, { ...create, apply: preview.plan_id });
  assertKeys(applied, 'action applied plan_id source_fingerprint graph cache');
  assert.deepEqual(applied.changed, ['patterns/P001-stale-cache.md']);
  assert.match(await refused(PATTERNS, { action: 'create', label: 'ｔｔｌ' }), /already belongs to P001/);
  await apply(PATTERNS, { action: 'alias', pattern_id: 'P001', alias: 'old data' });
  await apply(PATTERNS, { action: 'assign', entry_id: 'B002', pattern_id: 'P001', reason: 'Same cache.' });
  const [two] = await clusters();
  await apply(PATTERNS, { action: 'assign', entry_id: 'B003', pattern_id: 'P001' });
  const [three] = await clusters();
  assert.deepEqual([three.members, three.cluster_fingerprint], [['B001', 'B002', 'B003'], two.cluster_fingerprint]);

  const { changed } = await apply(PATTERNS, { action: 'create', label: 'race' });
  await apply(PATTERNS, {
    action: 'correct',
    entry_id: 'B001',
    replace: 'old-data',
    with: 'P002',
    reason: 'No cache.',
  });
  assert.deepEqual((await clusters())[0].members, ['B002', 'B003']);
  assert.match(readFile(root, `${BOARD}/bugs/B001.md`), /Replaced `old-data` with `P002` — No cache\./);
  const file = `${BOARD}/${changed[0]}`;
  writeFiles(root, { [file]: readFile(root, file).replace('status: active', 'status: merged\nmerged_into: P001') });
  assert.equal((await clusters())[0].members.length, 3);
  assertKeys((await call(PATTERNS)).patterns[1], 'id status label aliases merged_into source');
  assert.match(
    (await call('board_get_entry', { entry_id: 'P001' })).markdown,
    /Old data is served.*A flush helps.*Browsers/s,
  );
});

test('the score adds five parts, and only rare files with like wording tie unlabelled entries', async (t) => {
  const { call } = await newBoard(
    t,
    bugFiles([
      'title: One\npattern: [slow]\npriority: P1\naffects: src/api/a.ts\ndiscovered: 2026-05-01',
      'title: Two\npattern: [slow]\naffects: packages/web/b.ts\nstatus: resolved\nrelated: [B001]\ndiscovered: 2026-04-01',
      'title: Export drops the header row\naffects: src/export.ts',
      'title: Header row is missing from the export\naffects: src/export.ts',
      'title: Crash on a leap day\naffects: src/export.ts',
    ]),
  );
  const insights = await call('board_insights');
  assertKeys(
    insights,
    'project graph_source_fingerprint ranking_rule_version reference_discovered negative_memory warnings',
  );
  const [slow] = insights.ranked_clusters;
  assertKeys(slow, 'cluster_id member_sources pattern_ids patterns signal_kinds inputs hypothesis_refs');
  assert.deepEqual(
    insights.ranked_clusters.map(({ members }) => members),
    [
      ['B001', 'B002'],
      ['B003', 'B004'],
    ],
  );
  assert.deepEqual(slow.components, {
    recurrence: 10,
    domain_diversity: 10,
    severity: 15,
    relative_recency: 10,
    evidence_quality: 15,
  });
  assert.deepEqual([slow.score, slow.affected_domains], [60, ['api', 'web']]);
  assert.equal(
    (await call('board_insights', { cluster_fingerprint: slow.cluster_fingerprint })).ranked_clusters[0].member_titles
      .B002,
    '[resolved] Two',
  );
});
