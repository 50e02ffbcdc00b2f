import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, boardWithHypothesis, cliJson, newBoard } from '../support/product.ts';
import { assertKeys, outcome } from '../support/results.ts';
import { readFile, writeFiles } from '../support/scratch.ts';

const OUTCOMES = 'board_outcomes';

test('an outcome must fit its entry, its result and its brief', async (t) => {
  const { call, refused, bug } = await boardWithHypothesis(t);
  await bug('Unrelated');
  const brief = await call('board_context', { files: ['src/app.ts'] });
  assertKeys(
    brief,
    'project context_fingerprint source_fingerprint ranking_rule_version context_contract_version results incidents warnings',
  );
  const refusals = [
    [outcome('held', 'confirmed'), /only for a resolved entry/],
    [outcome('failed', 'confirmed'), /must be one of unchanged, weakened, rejected/],
    [outcome('failed', 'unchanged', { observed_until: '2001-01-01' }), /before B001 was discovered/],
    [outcome('failed', 'unchanged', { entry_id: 'B003' }), /shares no cluster or pattern/],
    [outcome('failed', 'unchanged', { context_used: true }), /needs the context_token/],
    [outcome('failed', 'unchanged', { context_token: brief.context_token }), /returned neither H001/],
    [{ action: 'apply' }, /apply is required/],
  ];
  for (const [args, message] of refusals) assert.match(await refused(OUTCOMES, args), message);
});

test("outcomes set a learning's status and confidence, and a repeat adds nothing", async (t) => {
  const { call, apply, bug, root } = await boardWithHypothesis(t);
  const learn = async (...args) => {
    const [plan] = (await apply(OUTCOMES, outcome(...args))).learning_feedback;
    if (plan.error) return plan.error;
    assertKeys(
      plan,
      'project pattern_id learning_id operation old new cited_sources rationale plan_id writes_canonical',
    );
    assertKeys(
      await call(OUTCOMES, { action: 'apply_learning', apply: plan.plan_token }),
      'project applied action id changed learning_inventory_fingerprint',
    );
    const { frontmatter } = await call('board_get_entry', { entry_id: 'L001' });
    return `${frontmatter.outcome_status} ${frontmatter.confidence} ${frontmatter.recurrence}`;
  };
  assert.equal(await learn('inconclusive', 'unchanged'), 'learning_feedback_unavailable');
  for (const entry_id of ['B001', 'B002']) await call('board_update_entry', { entry_id, status: 'resolved' });
  assert.equal(await learn('inconclusive', 'weakened'), 'untested low 2');
  assert.equal(await learn('held', 'confirmed'), 'supported medium 2');
  await bug('A third', { status: 'resolved', pattern: ['money-rounding'] });
  assert.equal(await learn('held', 'unchanged'), 'supported high 3');

  const preview = await call(OUTCOMES, outcome('failed', 'unchanged'));
  assertKeys(preview, 'project action event operation plan_id writes_canonical');
  assert.deepEqual(
    [preview.learning_feedback[0].outcome_status, preview.learning_feedback[0].confidence],
    ['contested', 'low'],
  );
  const applyIt = () => call(OUTCOMES, { action: 'apply', apply: preview.plan_token });
  assertKeys(await applyIt(), 'project action applied id event_id changed plan_id hypothesis_inventory_fingerprint');
  assert.equal((await applyIt()).applied, false);
  assert.equal((await call(OUTCOMES, outcome('failed', 'unchanged'))).disposition, 'already_applied');
  await apply(OUTCOMES, { action: 'learning', pattern_id: 'P001' });
  const report = await call(OUTCOMES, { action: 'report' });
  assert.deepEqual([report.learning_outcomes.contested, report.confirmed_systemic_fixes], [1, 1]);
  assert.deepEqual(await call('board_context', { report: true }), report);
  cliJson(root, ['forget', 'L001']);
  assert.equal((await call(OUTCOMES, { action: 'report' })).learning_outcomes.contested, 0);
});

test("curation starts at three fixes, and keeps a person's takeaway", async (t) => {
  const { call, apply, bug, root } = await newBoard(t);
  const fixed = (title) => bug(title, { status: 'resolved', pattern: ['clock skew'] });
  for (const title of ['One', 'Two', 'Closed']) await fixed(title);
  await call('board_update_entry', { entry_id: 'B003', resolution: 'not_planned' });
  assert.deepEqual((await call(OUTCOMES, { action: 'curate' })).learnings, []);
  await fixed('Three');
  const [{ changed, outcome_status, confidence }] = (await apply(OUTCOMES, { action: 'curate' })).learnings;
  assert.deepEqual([outcome_status, confidence], ['untested', 'medium']);
  const file = `${BOARD}/${changed}`;
  writeFiles(root, { [file]: readFile(root, file).replace(/^clock-skew recurs.*/m, 'Use a monotonic clock.') });
  await fixed('Four');
  await apply(OUTCOMES, { action: 'curate' });
  assert.match(readFile(root, file), /recurrence: 4.*Use a monotonic clock\..*- B005: Four/s);
  assert.equal((await call(OUTCOMES, { action: 'curate' })).disposition, 'already_up_to_date');
});

test('the reason for a match names a path whole, even one with a tilde', async (t) => {
  const { call } = await newBoard(t);
  await call('board_remember', { insight: 'Admin pages skip the cache.', applies_to: ['routes/~admin'] });
  const { results } = await call('board_context', { files: ['routes/~admin/page.ts'] });
  assert.equal(results[0].why, 'applies to routes/~admin');
});
