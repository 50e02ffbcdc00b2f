import assert from 'node:assert/strict';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { assertHealthy, cloneOf, commitLater, fault, gitLater, pull, recordsIn } from '../support/parallel.ts';
import { BOARD, cli, cliJson, connect, newBoard, proposal } from '../support/product.ts';
import { git, readFile, worktreeOf, writeFiles } from '../support/scratch.ts';

const SHARED = `${BOARD}/questions/Q001-shared.md`;
const fix = (root: string) => cliJson(root, ['doctor', '--fix']);
const textOf = (root: string, id: string) =>
  Object.entries(recordsIn(root)).find(([file]) => file.includes(`/${id}-`))?.[1] ?? '';

function edit(root: string, file: string, from: string | RegExp, to: string) {
  writeFiles(root, { [file]: readFile(root, file).replace(from, to) });
}

/** Two clones with a B001 each. Later commits name it in a new record and in Q001, which both sides edit. */
async function collidingClones(t: TestContext) {
  const board = await newBoard(t);
  await board.call('board_create_entry', {
    type: 'question',
    title: 'Shared',
    body: 'Top.\n\nOne.\n\nTwo.\n\nBottom.',
  });
  commitLater(board.root);
  const [early, late] = [board.root, cloneOf(board.root)];
  for (const [root, name, type, place] of [
    [early, 'Zebra', 'feature', 'Top.'],
    [late, 'Apple', 'observation', 'Bottom.'],
  ]) {
    await board.bug(name, { root, body: 'This is B001.' });
    commitLater(root, `Add ${name}`);
    const fields = type === 'feature' ? { priority: 'P2', affects: 'a.ts' } : {};
    await board.call('board_create_entry', { root, type, title: `After B001`, blocked_by: ['B001'], ...fields });
    edit(root, SHARED, place, `${name} is B001, see bugs/B001-${name.toLowerCase()}.md.`);
    commitLater(root, `Refer to ${name}`);
  }
  return { ...board, early, late };
}

function assertRepaired(root: string) {
  assert.match(recordsIn(root)['bugs/B001-zebra.md'], /id: B001\n.*This is B001/s);
  assert.match(recordsIn(root)['bugs/B002-apple.md'], /id: B002\n.*This is B002/s);
  assert.match(textOf(root, 'F001'), /title: After B001\n.*blocked_by: \[B001\]/s);
  assert.match(textOf(root, 'O001'), /title: After B002\n.*blocked_by: \[B002\]/s);
  assert.match(
    readFile(root, SHARED),
    /Zebra is B001, see bugs\/B001-zebra\.md.*Apple is B002, see bugs\/B002-apple\.md/s,
  );
  assertHealthy(root);
}

test('after a collision everything answers, only that id is refused, and both clones make the same repair', async (t) => {
  const { early, late, call, refused } = await collidingClones(t);
  const lateAlone = cloneOf(late);
  pull(late, early);
  pull(early, lateAlone);
  assert.equal((await call('board_get_entry', { entry_id: 'B001' })).same_id.length, 1);
  assert.equal((await call('board_context', { task: 'Zebra', files: ['src/app.ts'] })).incidents[0].title, 'Zebra');
  assert.match(await refused('board_update_entry', { entry_id: 'B001', priority: 'P0' }), /doctor --fix/);
  assert.match(cli(early, ['doctor']).stdout, /B001 is also the id of/);
  for (const root of [early, late]) {
    assert.deepEqual(fix(root).check, []);
    assertRepaired(root);
    commitLater(root);
  }
  assert.deepEqual(recordsIn(early), recordsIn(late));
  pull(early, late);
  assert.deepEqual(fix(early).fixed, []);
});

const MEETINGS = {
  'an uncommitted merge': (early, late) => pull(late, early, '--no-commit'),
  'a squashed merge': (early, late) => pull(early, late, '--squash'),
  'a rebase of the younger side': (early, late) => pull(late, early, '--rebase'),
  'a rebase of the older side': (early, late) => pull(early, late, '--rebase'),
};
for (const [name, meet] of Object.entries(MEETINGS)) {
  test(`references are repaired after ${name}, and in a clone of the result`, async (t) => {
    const { early, late } = await collidingClones(t);
    meet(early, late);
    const root = recordsIn(early)['bugs/B001-apple.md'] ? early : late;
    for (const place of name.includes('rebase') ? [cloneOf(root), root] : [root]) {
      fix(place);
      assertRepaired(place);
    }
  });
}

for (const [fixedIn, flag] of [
  ['its own commit', '--no-rebase'],
  ['the merge commit', '--no-rebase'],
  ['its own commit', '--rebase'],
]) {
  test(`references written elsewhere during a repair in ${fixedIn} follow it after pull ${flag}`, async (t) => {
    const { early, late, bug, call } = await collidingClones(t);
    pull(early, late, fixedIn === 'the merge commit' ? '--no-commit' : '--commit');
    fix(early);
    commitLater(early, 'Renumber');
    await bug('Waits for Zebra', { blocked_by: ['B001'] });
    commitLater(early, 'Wait for Zebra');
    await call('board_create_entry', { root: late, type: 'question', title: 'Waits for Apple', blocked_by: ['B001'] });
    commitLater(late, 'Wait for Apple');
    pull(late, early, flag);
    assert.equal(fix(late).fixed.length, 1);
    assert.match(textOf(late, 'Q002'), /blocked_by: \[B002\]/);
    assert.match(textOf(late, 'B003'), /blocked_by: \[B001\]/);
    assertRepaired(late);
    commitLater(late);
    assert.deepEqual(fix(late).fixed, []);
  });
}

test('a record and references that were never committed give way to the pulled one', async (t) => {
  const { root: origin, bug } = await newBoard(t);
  const root = cloneOf(origin);
  await bug('Local', { root });
  await bug('Pulled');
  commitLater(origin);
  await bug('Waits', { root, blocked_by: ['B001'] });
  pull(root, origin);
  fix(root);
  assert.match(textOf(root, 'B003'), /title: Local/);
  assert.match(textOf(root, 'B002'), /blocked_by: \[B003\]/);
});

test('a list in which each side named its own record gets both, however it was typed or edited since', async (t) => {
  const { early, late, call } = await collidingClones(t);
  for (const root of [early, late]) {
    edit(root, SHARED, 'status: open\n', 'status: open\nrelated:\n  - b1\n');
    commitLater(root);
  }
  pull(early, late);
  edit(early, SHARED, '  - b1\n', '  - b1\n  - F001\n');
  git(early, 'mv', SHARED, SHARED.replace('shared', 'renamed'));
  commitLater(early);
  edit(early, SHARED.replace('shared', 'renamed'), /\n/g, '\r\n');
  fix(early);
  assert.deepEqual((await call('board_get_entry', { entry_id: 'Q001' })).frontmatter.related.sort(), [
    'B001',
    'B002',
    'F001',
  ]);
  assert.doesNotMatch(textOf(early, 'Q001'), /[^\r]\n/);
});

test('what history cannot tell, and quoted code, is left alone and listed', async (t) => {
  const { early, late } = await collidingClones(t);
  const quoted = '\n```\nflake8: B001 bare except\n```\n\nNot ids: P1, src/B001.ts, https://example.invalid/B001\n';
  appendFileSync(join(late, SHARED), quoted);
  commitLater(late);
  pull(early, late);
  appendFileSync(join(early, SHARED), '\nWritten later about B001.\n');
  commitLater(early);
  const { status, stdout } = cli(early, ['doctor', '--fix']);
  const lines = readFile(early, SHARED).split('\n');
  const listed = [...stdout.matchAll(/Q001-shared\.md:(\d+): B001 .* may mean B002/g)].map(
    ([, line]) => lines[line - 1],
  );
  assert.deepEqual([status, listed], [1, ['flake8: B001 bare except', 'Written later about B001.']]);
  assert.ok(readFile(early, SHARED).includes(quoted));
  assertRepaired(early);
});

test('outside git it renumbers, and lists every reference from another record', async (t) => {
  const { early, late } = await collidingClones(t);
  pull(early, late);
  rmSync(join(early, '.git'), { recursive: true });
  const { check, problems } = JSON.parse(cli(early, ['doctor', '--fix', '--json']).stdout);
  assert.deepEqual([check.length, problems], [6, []]);
});

test('it waits for a conflict that names the id, and for the rest of a rebase', async (t) => {
  const { early, late } = await collidingClones(t);
  for (const [root, name] of [
    [early, 'zebra'],
    [late, 'apple'],
  ]) {
    appendFileSync(join(root, SHARED), `\nB001 is the ${name}.\n`);
    commitLater(root, `Note the ${name}`);
  }
  commitLater(late, 'More');
  assert.throws(() => pull(late, early, '--rebase'));
  assert.match(cli(late, ['doctor', '--fix']).stdout, /rebase has commits left/);
  gitLater(late, 'rebase', '--abort');
  assert.throws(() => pull(late, early));
  const before = recordsIn(late);
  assert.match(cli(late, ['doctor', '--fix']).stdout, /Q001-shared\.md names B001 and has a merge conflict/);
  assert.deepEqual(recordsIn(late), before);
  edit(late, SHARED, /^[<=>]{7}.*\n/gm, '');
  fix(late);
  assert.match(readFile(late, SHARED), /B002 is the apple.*B001 is the zebra/s);
});

test('a claim and an archive row follow their entry, and a crash in the repair is completed', async (t) => {
  const { early, late: root, call } = await collidingClones(t);
  await call('board_update_entry', { root, entry_id: 'B001', status: 'resolved' });
  await call('board_claim', { root, entry_id: 'B001', session_id: 'first' });
  commitLater(root);
  pull(root, early);
  assert.notEqual(cli(root, ['doctor', '--fix'], fault('kill', 1, 'B001-apple.md')).status, 0);
  assertHealthy(root);
  assertRepaired(root);
  assert.equal((await call('board_get_entry', { root, entry_id: 'B002' })).claim.holder, 'first');
  assert.equal((await call('board_get_entry', { root, entry_id: 'B001' })).claim, undefined);
  assert.match(readFile(root, `${BOARD}/ARCHIVE.md`), /\n- B002 \| Apple/);
});

/** A pattern, two entries, a confirmed hypothesis and a learning. */
async function investigate(t: TestContext, root: string, label: string, name = label) {
  const { call, apply, bug } = await connect(t, root);
  const { operation } = await apply('board_patterns', { action: 'create', label, definition: `As seen in ${name}.` });
  const { id: first } = await bug(`First ${name}`, { affects: `${name}/a.ts`, pattern: [label] });
  const { id: second } = await bug(`Second ${name}`, {
    affects: `${name}/b.ts`,
    pattern: [label],
    body: `Like ${first}.`,
  });
  const { ranked_clusters } = await call('board_insights');
  const cluster = ranked_clusters.find(({ members }) => members.includes(first)).cluster_fingerprint;
  const claim = proposal(cluster, [first, second], { claim_key: `${name}-cause` });
  const { id: hypothesis_id } = await apply('board_hypotheses', claim);
  await call('board_update_entry', { entry_id: first, status: 'resolved' });
  const outcome = {
    entry_id: first,
    hypothesis_id,
    fix_result: 'held',
    hypothesis_disposition: 'confirmed',
    actor: 'test',
    fix_summary: `Mended ${name}.`,
    evidence_ids: [first],
    observed_until: '2999-01-01',
  };
  const { learning_feedback } = await apply('board_outcomes', outcome);
  await call('board_outcomes', { action: 'apply_learning', apply: learning_feedback[0].plan_token });
  commitLater(root);
  return operation.id;
}

test('a whole investigation is renumbered into just what it would have been with free ids', async (t) => {
  const { root, call } = await newBoard(t);
  const late = cloneOf(root);
  await investigate(t, root, 'money');
  const informed = cloneOf(root);
  await investigate(t, informed, 'cache');
  await investigate(t, late, 'cache');
  pull(root, late);
  assert.deepEqual(fix(root).check, []);
  const timeless = (place: string) =>
    JSON.stringify(recordsIn(place), null, 1).replace(/graph_source_fingerprint: "?\w+|T[\d:]+Z/g, '');
  assert.equal(timeless(root), timeless(informed));
  const { hypotheses } = await call('board_hypotheses', { action: 'list' });
  assert.deepEqual(
    hypotheses.map(({ stale }) => stale),
    [false, false],
  );
});

for (const [places, second] of [
  ['branches', (root) => worktreeOf(root, 'other')],
  ['clones', cloneOf],
] as const) {
  test(`two ${places} that registered one label and curated its learning end with one of each`, async (t) => {
    const { root, call } = await newBoard(t);
    const other = second(root);
    await investigate(t, root, 'money', 'cart');
    await investigate(t, other, 'money', 'refund');
    if (places === 'clones') assert.throws(() => pull(root, other));
    else pull(root, other);
    assert.equal(cli(root, ['doctor']).status, 1);
    fix(root);
    commitLater(root);
    assertHealthy(root);
    assert.match(textOf(root, 'P002'), /status: merged.*merged_into: P001.*As seen in refund/s);
    assert.match(textOf(root, 'L001'), /derived_from: \[B001, B003\]/);
    const { ranked_clusters } = await call('board_insights');
    assert.deepEqual(
      ranked_clusters.map(({ members }) => members),
      [['B001', 'B002', 'B003', 'B004']],
    );
    const { results } = await call('board_context', { task: 'money', files: ['refund/a.ts'], limit: 10 });
    assert.deepEqual(
      results.filter(({ kind }) => kind === 'learning').map(({ id }) => id),
      ['L001'],
    );
  });
}
