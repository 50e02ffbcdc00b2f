import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, cli, connect, IS_PRIVATE, proposal } from '../support/product.ts';
import { commitAll, git, readFile, repository } from '../support/scratch.ts';

test('a finding becomes a confirmed cause, and its learning is in the next brief', async (t) => {
  const { call, apply, root } = await connect(t, repository());
  assert.equal((await call('board_init', { storage: IS_PRIVATE ? 'private' : undefined })).project, 'shop');
  commitAll(root);
  assert.deepEqual(
    (await call('board_context', { task: 'Totals are a cent short', files: ['api/total.ts'] })).results,
    [],
  );

  await apply('board_patterns', { action: 'create', label: 'Money rounding' });
  const reports = { 'api/total.ts': 'Checkout: order #12 is a cent short', 'web/cart.ts': 'Cart shows 19.989999' };
  for (const [affects, title] of Object.entries(reports)) {
    await call('board_capture_finding', {
      kind: 'bug',
      title,
      affects,
      pattern: ['money rounding'],
      priority: 'P1',
      evidence: 'Seen in staging.',
    });
  }
  assert.equal(git(root, 'status', '--porcelain'), IS_PRIVATE ? '' : `?? ${BOARD}/patterns/`);
  assert.deepEqual((await apply('board_promote_findings')).summary, { created: 2 });

  const [cluster] = (await call('board_insights')).ranked_clusters;
  assert.deepEqual(cluster.members, ['B001', 'B002']);
  assert.deepEqual(cluster.components, {
    recurrence: 10,
    domain_diversity: 10,
    severity: 15,
    relative_recency: 15,
    evidence_quality: 10,
  });
  assert.equal(cluster.score, 60);

  const cdn = {
    claim_key: 'stale-cdn',
    title: 'The CDN is stale',
    root_cause: 'The edge cache serves an outdated price list.',
  };
  await apply('board_hypotheses', proposal(cluster.cluster_fingerprint, cluster.members, cdn));
  const reason = 'It happens with the CDN bypassed.';
  await apply('board_hypotheses', {
    action: 'evaluate',
    actor: 'test',
    hypothesis_id: 'H001',
    status: 'rejected',
    reason,
    evidence_ids: ['B001'],
  });
  await apply('board_hypotheses', proposal(cluster.cluster_fingerprint, cluster.members));

  const brief = await call('board_context', { task: 'The total is wrong again', files: ['api/total.ts'] });
  assert.deepEqual(
    brief.results.map(({ kind }) => kind),
    ['negative_memory', 'hypothesis', 'cluster'],
  );
  assert.equal(brief.results[0].rejected_because, reason);
  assert.equal(brief.incidents[0].id, 'B001');

  await call('board_update_entry', { entry_id: 'B001', status: 'resolved' });
  assert.match(readFile(root, `${BOARD}/ARCHIVE.md`), /- B001 \| Checkout: order #12 is a cent short/);
  const outcome = await apply('board_outcomes', {
    entry_id: 'B001',
    hypothesis_id: 'H002',
    fix_result: 'held',
    hypothesis_disposition: 'confirmed',
    actor: 'test',
    fix_summary: 'Amounts are integer cents.',
    evidence_ids: ['B001'],
    observed_until: '2999-01-01',
    context_token: brief.context_token,
    context_used: true,
  });
  await call('board_outcomes', { action: 'apply_learning', apply: outcome.learning_feedback[0].plan_token });

  const next = await call('board_context', { task: 'A refund has a money rounding problem', limit: 5 });
  const learning = next.results.find(({ kind }) => kind === 'learning');
  assert.equal(learning.status, 'supported');
  assert.match(learning.summary, /binary float.*integer cents.*Ruled out \(H001\)/);
  const report = await call('board_outcomes', { action: 'report' });
  assert.deepEqual([report.confirmed_systemic_fixes, report.useful_resurfacing_events], [1, 1]);
  assert.equal(cli(root, ['doctor']).status, 0);
});
