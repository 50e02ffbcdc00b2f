import assert from 'node:assert/strict';
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { assertHealthy, fault, promoteIn, recordsIn } from '../support/parallel.ts';
import { BOARD, cli, cliJson, newBoard } from '../support/product.ts';
import { commitAll, git, readFile, scratchFolder, worktreeOf } from '../support/scratch.ts';

/** A board on which a promotion adds evidence to B001 and makes two entries. */
async function boardWithFindings(t: TestContext) {
  const board = await newBoard(t);
  await board.bug('Known fault');
  commitAll(board.root);
  for (const title of ['Known fault', 'Second fault', 'Third fault']) {
    await board.call('board_capture_finding', { kind: 'bug', title, affects: 'src/app.ts', evidence: `Saw: ${title}` });
  }
  const promotion = async (root = board.root) => [
    'promote',
    '--apply',
    (await board.call('board_promote_findings', { root })).plan_id,
  ];
  const waiting = async (root = board.root) =>
    (await board.call('board_promote_findings', { root })).findings.filter(
      ({ disposition }) => disposition !== 'already_applied',
    ).length;
  return { ...board, promotion, waiting };
}

const evidenceIn = (root: string) => Object.values(recordsIn(root)).join().match(/Saw: /g)?.length ?? 0;

for (const kind of ['kill', 'full'] as const) {
  test(`a plan of several files is all or nothing when any of its steps meets the fault "${kind}"`, async (t) => {
    const board = await boardWithFindings(t);
    const outcomes = new Set();
    for (let at = 1, status = null; status !== 0; at++) {
      assert.ok(at < 100);
      const root = scratchFolder();
      cpSync(board.root, root, { recursive: true });
      const run = cli(root, await board.promotion(root), fault(kind, at));
      status = run.status;
      if (kind === 'full' && status !== 0) assert.match(run.stderr, /^Error: .*the disk is full/);
      const waiting = await board.waiting(root);
      outcomes.add(`${waiting} waiting, ${evidenceIn(root)} promoted`);
      await promoteIn(board.call, root);
      assert.deepEqual([evidenceIn(root), Object.keys(recordsIn(root)).length], [3, 3]);
      assert.doesNotMatch(git(root, 'status', '--porcelain', '-uall'), /tmp|BOARD|GRAPH/);
    }
    assert.deepEqual([...outcomes], ['3 waiting, 0 promoted', '0 waiting, 3 promoted']);
  });
}

test('a record edited after a crash keeps the edit, and the findings still wait', async (t) => {
  const { root, promotion, waiting } = await boardWithFindings(t);
  assert.equal(cli(root, await promotion(), fault('kill', 1, 'B001-known')).status === 0, false);
  const file = `${BOARD}/bugs/B001-known-fault.md`;
  appendFileSync(join(root, file), '\nTyped after the crash.\n');
  assert.equal(await waiting(), 3);
  assert.match(readFile(root, file), /Typed after the crash/);
  assert.deepEqual(Object.keys(recordsIn(root)), ['bugs/B001-known-fault.md']);
});

test("a sibling's write completes a crashed plan, so no finding is promoted twice", async (t) => {
  const { root, call, promotion, waiting } = await boardWithFindings(t);
  const [gone, crashing] = [worktreeOf(root, 'gone'), worktreeOf(root, 'crashing')];
  await call('board_capture_finding', { root: gone, kind: 'bug', title: 'Stranded', evidence: 'Saw: it' });
  git(root, 'worktree', 'remove', gone);
  assert.equal(await waiting(), 4);
  assert.notEqual(cli(crashing, await promotion(crashing), fault('kill', 1, 'receipts.jsonl')).status, 0);
  cliJson(root, ['claim', 'B001', '--session-id', 'first']);
  assert.deepEqual([await waiting(), evidenceIn(crashing)], [3, 1]);
  assertHealthy(crashing);
});
