import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, boardWithHypothesis, cliJson, proposal } from '../support/product.ts';
import { assertKeys, change, outcome } from '../support/results.ts';
import { commitAll, readFile, writeFiles } from '../support/scratch.ts';

const HYPOTHESES = 'board_hypotheses';
const H001 = `${BOARD}/hypotheses/H001-amounts-are-floats.md`;
const MEMBERS = ['B001', 'B002'];

test('evaluations and outcomes follow one state table', async (t) => {
  const { call, raw, apply, bug, cluster, root } = await boardWithHypothesis(t);
  await apply(HYPOTHESES, proposal(cluster, MEMBERS, { claim_key: 'other' }));
  await bug('New evidence');
  await call('board_update_entry', { entry_id: 'B001', status: 'resolved' });
  const evidence_ids = ['B001', 'B003'];
  const evaluate = (status) => [HYPOTHESES, change('evaluate', { status, evidence_ids })];
  const ways = {
    proposed: [evaluate('proposed')],
    weakened: [evaluate('weakened'), ['board_outcomes', outcome('failed', 'weakened')]],
    confirmed: [evaluate('confirmed'), ['board_outcomes', outcome('held', 'confirmed')]],
    rejected: [evaluate('rejected'), ['board_outcomes', outcome('failed', 'rejected')]],
    split: [
      [HYPOTHESES, change('split', { claim_keys: ['a', 'b'] })],
      ['board_outcomes', outcome('partial', 'split')],
    ],
    merged: [[HYPOTHESES, change('merge', { into: 'H002' })]],
    reopened: [[HYPOTHESES, change('reopen', { evidence_ids })]],
  };
  const table = {
    proposed: 'proposed weakened confirmed rejected split merged',
    weakened: 'proposed weakened confirmed rejected split merged',
    confirmed: 'weakened confirmed rejected',
    rejected: 'rejected split merged reopened',
    split: '',
    merged: '',
  };
  const text = readFile(root, H001);
  for (const [from, allowed] of Object.entries(table)) {
    writeFiles(root, { [H001]: text.replace('status: proposed', `status: ${from}`) });
    for (const [to, calls] of Object.entries(ways))
      for (const [tool, args] of calls)
        assert.equal(!(await raw(tool, args)).isError, allowed.includes(to), `${from} to ${to} by ${tool}`);
  }
});

test('a rejected claim blocks its rewordings, and not another cause', async (t) => {
  const { call, apply, refused, bug, cluster } = await boardWithHypothesis(t);
  const claim = (root_cause, claim_key = 'another', title = 'Wrong prices') =>
    proposal(cluster, MEMBERS, { claim_key, title, root_cause });
  await apply(HYPOTHESES, claim('The CDN edge cache serves an outdated price list after each deploy.', 'stale-cdn'));
  await apply(
    HYPOTHESES,
    change('evaluate', { hypothesis_id: 'H002', status: 'rejected', reason: 'It happens without the CDN.' }),
  );
  await bug('A third member', { pattern: ['money-rounding'] });
  for (const same of [
    claim('Other words, and the old key.', 'stale-cdn'),
    claim('After each deploy an outdated price list is served by the CDN edge cache.'),
    claim('The edge cache serves an outdated price list.'),
  ]) {
    const blocked = await call(HYPOTHESES, same);
    assertKeys(
      blocked,
      'project action claim_fingerprint rejecting_outcome evaluated_evidence message writes_canonical',
    );
    assert.deepEqual(
      [blocked.disposition, blocked.hypothesis_id, blocked.plan_token, blocked.rejected_because],
      ['blocked_by_negative_memory', 'H002', null, 'It happens without the CDN.'],
    );
  }
  for (const other of [
    'The checkout total is a cent short because tax is rounded per line.',
    'A deploy runs the price migration twice.',
    'The CDN cache keeps serving old price lists after deploys.',
    'The Redis cache serves an outdated price list after each deploy.',
  ])
    assert.ok((await call(HYPOTHESES, claim(other))).plan_token, other);
  assert.equal((await call('board_insights')).negative_memory[0].rejected_because, 'It happens without the CDN.');

  assert.match(
    await refused(HYPOTHESES, change('reopen', { hypothesis_id: 'H002' })),
    /evidence that H002 has not weighed/,
  );
  await apply(
    HYPOTHESES,
    change('reopen', { hypothesis_id: 'H002', evidence_ids: ['B003'], cluster_fingerprint: cluster }),
  );
  assert.deepEqual((await call('board_insights')).negative_memory, []);
});

test('a proposal cites its cluster, and split and merge keep their links', async (t) => {
  const { call, apply, refused, cluster, root } = await boardWithHypothesis(t);
  const child = (more = {}, cited = MEMBERS) => proposal(cluster, cited, { claim_key: 'in-api', ...more });
  assert.match(await refused(HYPOTHESES, child({}, ['B001'])), /at least two members/);
  assert.match(await refused(HYPOTHESES, child({}, [...MEMBERS, 'abcdef12'])), /nor a commit/);
  assert.match(await refused(HYPOTHESES, proposal(cluster, MEMBERS)), /duplicate_claim/);
  assert.match(await refused(HYPOTHESES, child({ supersedes: ['H001'] })), /must first be split/);
  await apply(HYPOTHESES, change('split', { claim_keys: ['in-api', 'in-web'] }));
  const commit = commitAll(root);
  await apply(
    HYPOTHESES,
    child({ supersedes: ['H001'], counter_evidence: ['Whole prices are right.'] }, [...MEMBERS, commit]),
  );
  await apply(HYPOTHESES, child({ claim_key: 'in-web' }));
  await apply(HYPOTHESES, change('merge', { hypothesis_id: 'H003', into: 'H002' }));
  const [parent, kept, merged] = (await call(HYPOTHESES)).hypotheses;
  assert.deepEqual([parent.status, parent.revision, parent.split_claim_keys], ['split', 2, ['in-api', 'in-web']]);
  assert.deepEqual(
    [kept.supersedes, kept.merged_from, kept.commits, merged.merged_into],
    [['H001'], ['H003'], [commit], 'H002'],
  );
  assert.match((await call('board_get_entry', { entry_id: 'H002' })).markdown, /Whole prices are right/);
});

test('a hypothesis and its plans go stale only with their own evidence', async (t) => {
  const { call, apply, refused, bug, root } = await boardWithHypothesis(t);
  const staleness = async () => (await call(HYPOTHESES)).hypotheses[0].stale_because;
  const preview = await call(HYPOTHESES, change('evaluate', { status: 'weakened' }));
  assertKeys(
    preview,
    'project action operation graph_source_fingerprint hypothesis_inventory_fingerprint plan_id writes_canonical',
  );
  assertKeys(preview.operation.record, 'frontmatter sections');
  await bug('Unrelated');
  await call('board_update_entry', { entry_id: 'B001', status: 'resolved', priority: 'P0' });
  assert.equal(await staleness(), undefined);
  assertKeys(cliJson(root, ['hypotheses', '--apply', preview.plan_token]), 'project action applied id changed plan_id');
  assert.match(await refused(HYPOTHESES, { apply: preview.plan_token }), /plan_stale/);

  const { plan_token } = await call(HYPOTHESES, change('evaluate', { status: 'confirmed' }));
  await call('board_update_entry', {
    entry_id: 'B002',
    append_section: { heading: 'Evidence', body: 'Also with integers.' },
  });
  await bug('A third member', { pattern: ['money-rounding'] });
  assert.match(await staleness(), /^B002 changed and B004 joined/);
  assert.match(await refused(HYPOTHESES, { apply: plan_token }), /plan_stale/);
  await apply(HYPOTHESES, change('evaluate', { status: 'weakened' }));
  assert.equal(await staleness(), undefined);
});
