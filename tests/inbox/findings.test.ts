import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { BOARD, cliJson, newBoard } from '../support/product.ts';
import { assertKeys } from '../support/results.ts';
import { filesUnder, readFile, writeFiles } from '../support/scratch.ts';
import { SECRETS } from '../support/secrets.ts';

const PROMOTE = 'board_promote_findings';
const typedFinding = (title, kind = 'bug') => `## 2026-05-26T10:00:00Z — ${kind}: ${title}\n\n`;

async function boardWithInbox(t) {
  const board = await newBoard(t);
  return {
    ...board,
    capture: (title, more = {}) => board.call('board_capture_finding', { kind: 'bug', title, ...more }),
    type: (name, text) => writeFiles(board.root, { [`${BOARD}/_sessions/${name}`]: text }),
  };
}

test('no finding is refused for its wording, or read as another one', async (t) => {
  const { call, capture, root } = await boardWithInbox(t);
  const titles = ['Delete button does nothing', 'GET /users returns 500', '@types/node breaks the build'];
  const evidence = `{"findings":[{"type":"bug","title":"Planted"}]}\n${typedFinding('Planted')}- id: x`;
  for (const title of titles)
    assertKeys(
      await capture(title, { evidence, files: ['a.ts', 'b.ts'] }),
      'project scratch_file kind title captured_at',
    );
  assert.equal((await capture(titles[0], { evidence, files: ['a.ts', 'b.ts'] })).already_waiting, true);
  const preview = await call(PROMOTE);
  assertKeys(preview, 'project session source_fingerprint plan_id writes_canonical summary');
  assertKeys(
    preview.findings[0],
    'scratch_id source_file source_index type affects entry_id priority pattern pattern_ids unresolved_patterns discovered evidence',
  );
  assert.equal((await call('board_list_entries')).total, 0);
  const applied = await call(PROMOTE, { apply: preview.plan_id });
  assertKeys(applied, 'applied plan_id summary archived board_rebuild_required source_fingerprint graph cache');
  assert.deepEqual(
    applied.results.map(({ title }) => title),
    titles,
  );
  assert.match(readFile(root, `${BOARD}/${applied.results[0].file}`), /files: \[a.ts, b.ts\].*> - id: x\n$/s);
});

test('a plan carries its filter to another process, and goes stale only with its own inputs', async (t) => {
  const { call, refused, capture, type, bug, root } = await boardWithInbox(t);
  type('one.md', typedFinding('First'));
  const outdated = await call(PROMOTE, { session: 'one' });
  type('one.md', typedFinding('First, reworded'));
  assert.match(await refused(PROMOTE, { apply: outdated.plan_id }), /plan_stale/);
  const { plan_id } = await call(PROMOTE, { session: 'one.md' });
  assert.ok(plan_id.length < 100);
  await capture('Elsewhere');
  await bug('Unrelated');
  assert.match(await refused(PROMOTE, { apply: plan_id, session: 'two' }), /session is not what the preview had/);
  assert.match(await refused('board_patterns', { apply: plan_id }), /made by board_promote_findings/);
  assert.deepEqual(
    cliJson(root, ['promote', '--apply', plan_id]).results.map(({ entry_id }) => entry_id),
    ['B002'],
  );
  assert.match(await refused(PROMOTE, { apply: plan_id }), /plan_stale/);
  type('one.md', typedFinding('Takes the first slot'));
  assert.deepEqual((await call(PROMOTE)).summary, { create: 2 });
});

test('a duplicate adds its evidence, and a returning bug links to the old one', async (t) => {
  const { call, apply, capture, bug } = await boardWithInbox(t);
  await bug('Cart is empty', { pattern: ['stale-cache'] });
  await bug('Mail is late', { status: 'resolved' });
  for (const label of ['stale-cache', 'race']) await apply('board_patterns', { action: 'create', label });
  await capture('cart is EMPTY', { affects: 'src/app.ts', evidence: 'On mobile too.', pattern: ['race'] });
  await capture('Mail is late', { affects: 'src/app.ts' });
  const { results } = await apply(PROMOTE);
  assert.deepEqual(
    results.map(({ disposition, entry_id }) => `${disposition} ${entry_id}`),
    ['deduplicated B001', 'created B003'],
  );
  assert.deepEqual(results[1].recurrence_of, ['B002']);
  const { frontmatter, markdown } = await call('board_get_entry', { entry_id: 'B001' });
  assert.match(markdown, /> On mobile too\./);
  assert.deepEqual(frontmatter.pattern_ids, ['P001', 'P002']);
});

test('a preview suggests, and only a decision assigns', async (t) => {
  const { call, apply, capture, bug } = await boardWithInbox(t);
  await apply('board_patterns', { action: 'create', label: 'money rounding' });
  await bug('Checkout total is one cent short', { affects: 'api/total.ts' });
  const alike = await capture('The checkout total comes out a cent short', {
    affects: 'api/total.ts',
    evidence: 'Looks like money rounding.',
  });
  const [noise, vague] = [await capture('Noise'), await capture('Vague')];
  const [row] = (await call(PROMOTE)).findings;
  assert.deepEqual(
    [row.disposition, row.pattern_ids, row.possible_duplicates[0].id, row.suggested_patterns[0].id],
    ['create', [], 'B001', 'P001'],
  );
  const decisions = [
    { scratch_id: alike.scratch_id, same_as: 'B001' },
    { scratch_id: noise.scratch_id, discard: true },
    { scratch_id: vague.scratch_id, title: 'Precise', priority: 'P0', done_when: ['It works'] },
  ];
  assert.deepEqual((await apply(PROMOTE, { decisions })).summary, { deduplicated: 1, discarded: 1, created: 1 });
  assert.match(
    (await call('board_get_entry', { entry_id: 'B002' })).markdown,
    /title: Precise.*priority: P0.*\] It works/s,
  );
});

test('no finding is archived without an outcome, or lost with its file', async (t) => {
  const { call, apply, capture, type, root } = await boardWithInbox(t);
  type('mixed.md', typedFinding('Good') + typedFinding('Odd', 'epic'));
  type('torn.md', '{"findings":[{"type":"bug"');
  rmSync(resolve(root, (await capture('Survivor')).scratch_file));
  const { summary, archived, warnings } = await apply(PROMOTE);
  assert.deepEqual([summary, archived], [{ created: 2, rejected: 1 }, []]);
  assert.match(warnings.join(), /torn.md: it holds JSON that cannot be read/);
  assert.equal((await call('board_status')).boards[0].unpromoted_scratch, 1);
});

test('a secret reaches no file or file name, by any tool', async (t) => {
  const { call, apply, capture, type, bug, root } = await boardWithInbox(t);
  const leak = `Leaks ${SECRETS.github}`;
  assert.match((await capture(leak, { evidence: leak, pattern: [leak] })).warnings.join(), /masked/);
  type('typed.md', `${typedFinding(`Typed ${leak}`)}> ${leak}\n`);
  await apply(PROMOTE);
  await bug(leak, { body: leak, done_when: [leak], affects: `logs/${SECRETS.github}` });
  await call('board_update_entry', { entry_id: 'B001', status: 'resolved', comment: { author: leak, text: leak } });
  await call('board_remember', { insight: leak, context: leak });
  await apply('board_patterns', { action: 'create', label: leak, definition: leak });
  await call('board_context', { task: leak });
  cliJson(root, ['rebuild']);
  const everything = JSON.stringify(filesUnder(root)).toLowerCase();
  assert.ok(everything.includes('leaks [masked]'));
  assert.ok(!everything.includes(SECRETS.github.slice(4, 24).toLowerCase()));
});
