import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { ASIDE, sessionOn } from '../support/hooks.ts';
import { cliJson, connect, modeFile, newBoard } from '../support/product.ts';
import { commitAll, git, worktreeOf, writeFiles } from '../support/scratch.ts';

const report = (session, result: string) => session.session('report', { result, notes: 'Checked.' });
const fieldsOf = async (board, entry_id: string) => (await board.call('board_get_entry', { entry_id })).frontmatter;

async function worker(board, discipline: string, id = `worker-${discipline}`) {
  const session = sessionOn(board, id);
  await session.session('mode', { mode: 'worker', discipline });
  return session;
}

/** Runs a loop to its end, and gives each step as `entry:step`. */
async function drain(session, resultOf: (step: string) => string, first = {}) {
  const steps: string[] = [];
  let next = await session.session('next', first);
  while (!next.done) {
    steps.push(`${next.input.entry_id}:${next.step}`);
    next = await report(session, resultOf(next.step));
    if (!next.done) next = await session.session('next');
  }
  return { steps, reason: next.reason };
}

test('a session keeps one mode, a new one is passive, and a pause comes first', async (t) => {
  const board = await newBoard(t);
  const session = await worker(board, 'tdd');
  const mode = (more) => board.refused('board_session', { action: 'mode', session_id: session.id, ...more });
  assert.match(await mode({ mode: 'pm' }), /keeps one mode/);
  assert.match(await mode({ mode: 'worker', discipline: 'review' }), /keeps one mode/);
  assert.match(await mode({ mode: 'worker' }), /discipline/);
  assert.equal((await sessionOn(board, 'another').session('mode')).mode, 'passive');
  await session.session('pause');
  assert.match(await mode({ session_id: 'another', mode: 'pm' }), /paused/);
  assert.match((await session.session('next')).reason, /paused/);
  assert.equal((await session.session('unpause')).discipline, 'tdd');
});

test('a worker takes ready entries of its discipline by priority, passes each on and stops', async (t) => {
  const board = await newBoard(t);
  await board.bug('Low', { priority: 'P3' });
  await board.bug('Urgent', { priority: 'P0' });
  await board.bug('Blocked', { priority: 'P0', blocked_by: ['B001'] });
  await board.bug('In review', { needs: 'review' });
  await board.bug('Taken');
  await board.call('board_claim', { entry_id: 'B005', session_id: 'someone' });
  const { steps, reason } = await drain(await worker(board, 'tdd'), () => 'done');
  assert.deepEqual(steps, ['B002:tdd', 'B001:tdd']);
  assert.match(reason, /Nothing that is ready needs tdd/);
  const { frontmatter, markdown, claim } = await board.call('board_get_entry', { entry_id: 'B002' });
  assert.deepEqual([frontmatter.needs, claim], ['review', undefined]);
  assert.match(markdown, /\*\*tdd\*\* .*done\. Checked\./);
});

test('workers in separate processes never do one entry twice', async (t) => {
  const board = await newBoard(t);
  for (let index = 0; index < 12; index++) await board.bug(`Bug ${index}`);
  const workers = await Promise.all(
    [1, 2, 3].map(async (index) => worker(await connect(t, board.root), 'tdd', `worker-${index}`)),
  );
  const steps = (await Promise.all(workers.map((session) => drain(session, () => 'done')))).flatMap(
    ({ steps }) => steps,
  );
  assert.deepEqual([steps.length, new Set(steps).size], [12, 12]);
});

test('a loop ends when it makes no progress, or its steps are never reported', async (t) => {
  const board = await newBoard(t);
  for (let index = 0; index < 5; index++) await board.bug(`Bug ${index}`);
  const session = await worker(board, 'tdd');
  assert.deepEqual((await drain(session, () => 'cannot_proceed')).steps, ['B001:tdd', 'B002:tdd', 'B003:tdd']);
  assert.equal((await fieldsOf(board, 'B001')).status, 'open');
  for (let offer = 0; offer < 3; offer++) assert.equal((await session.session('next')).input.entry_id, 'B004');
  assert.match((await session.session('next')).reason, /never reported/);
  assert.equal((await board.call('board_status')).boards[0].claims, undefined);
});

test('two workers do not pass an entry back and forth for ever', async (t) => {
  const board = await newBoard(t);
  await board.bug('Disputed');
  const [builder, reviewer] = [await worker(board, 'tdd'), await worker(board, 'review')];
  let rounds = 0;
  while ((await drain(builder, () => 'done')).steps.length > 0 && rounds++ < 10) await drain(reviewer, () => 'failed');
  assert.equal(rounds, 3);
});

test('a run follows the results, holds its claim between rounds, and stops at five', async (t) => {
  const board = await newBoard(t);
  await board.bug('Easy');
  await board.bug('Hard');
  const session = sessionOn(board);
  await session.session('next', { entry_id: 'b1' });
  await report(session, 'done');
  assert.equal((await board.call('board_claim', { entry_id: 'B001', session_id: 'other' })).acquired, false);
  assert.deepEqual((await drain(session, () => 'done')).steps, ['B001:review', 'B001:validate']);
  const { needs, status } = await fieldsOf(board, 'B001');
  assert.deepEqual([needs, status], ['resolved', 'in_progress']);

  const { steps, reason } = await drain(session, (step) => (step === 'validate' ? 'weak_tests' : 'done'), {
    entry_id: 'B002',
  });
  assert.deepEqual(
    steps.map((step) => step.slice(5)),
    ['tdd', 'review', 'validate', 'review', 'validate'],
  );
  assert.match(reason, /still needs review/);
  assert.equal((await board.call('board_status')).boards[0].claims, undefined);
});

test('a report is refused once the entry has gone to another session', async (t) => {
  const board = await newBoard(t);
  await board.bug('Contested');
  const session = await worker(board, 'tdd');
  await session.session('next');
  await board.call('board_release', { entry_id: 'B001', force: true });
  await board.call('board_claim', { entry_id: 'B001', session_id: 'other' });
  assert.match(
    await board.refused('board_session', { action: 'report', session_id: session.id, result: 'done', notes: 'Late.' }),
    /moved on/,
  );
  assert.equal((await fieldsOf(board, 'B001')).needs, 'tdd');
});

test('Stop starts a loop once a turn, only for new work, in the form that each host accepts', async (t) => {
  const board = await newBoard(t);
  const session = await worker(board, 'tdd');
  await session.prompt('Hello');
  assert.deepEqual(await session.stop('Hi.'), {});
  await board.bug('New work');
  await session.prompt('Hello again');
  assert.match((await session.stop('Hi.')).hookSpecificOutput.additionalContext, /action "next"/);
  assert.deepEqual(await session.stop('I will not.', { stop_hook_active: 'true' }), {});
  assert.deepEqual(await session.stop('I will not.'), {});
  await session.prompt('Once more');
  assert.deepEqual(Object.keys(await session.stop('Hi.', { host: 'codex' })), ['decision', 'reason']);
});

test('a PM pass runs only the stages with something new, and does not cause the next pass', async (t) => {
  const board = await newBoard(t);
  for (const title of ['One', 'Two', 'Three']) await board.bug(title, { status: 'resolved', pattern: ['double-send'] });
  const session = sessionOn(board);
  await session.session('mode', { mode: 'pm' });
  await session.prompt('Rename it');
  assert.ok((await session.stop(ASIDE)).hookSpecificOutput);
  const work = {
    extract: async () =>
      board.call('board_session', {
        action: 'findings',
        batch: (await board.call('board_session', { action: 'turns' })).batch,
        findings: [],
      }),
    consolidate: () => board.apply('board_promote_findings', { findings_only: true }),
    tidy: () => board.call('board_rebuild'),
    curate: () => board.apply('board_outcomes', { action: 'curate' }),
  };
  let next = await session.session('next');
  for (; !next.done; next = await session.session('next')) await work[next.step]();
  assert.deepEqual(next.summary.stages, Object.keys(work));
  assert.deepEqual(await session.stop('The pass is over.', { stop_hook_active: 'true' }), {});
  assert.equal((await session.session('next')).reason, 'Nothing is new.');
});

const claimsOf = (board) => cliJson(board.root, ['monitor']).claims.map(({ project, entry }) => `${project}/${entry}`);

test('a step done in one worktree is not done again in another, and goes on after the merge', async (t) => {
  const board = await newBoard(t);
  for (const title of ['Done there', 'Stuck there']) await board.bug(title);
  commitAll(board.root);
  const other = await connect(t, worktreeOf(board.root, 'other'));
  const results = ['done', 'cannot_proceed'];
  writeFiles(other.root, { 'src/app.ts': 'fixed' });
  await drain(await worker(other, 'tdd', 'worker-there'), () => results.shift());
  assert.deepEqual((await drain(await worker(board, 'tdd'), () => 'cannot_proceed')).steps, ['B002:tdd']);
  git(board.root, 'reset', '--hard');
  commitAll(other.root);
  git(board.root, 'merge', '-q', 'other');
  assert.deepEqual((await drain(await worker(board, 'review'), () => 'done')).steps, ['B001:review']);
});

test('a worker keeps its one mode when it moves to a worktree, until the mode file is deleted', async (t) => {
  const board = await newBoard(t);
  await board.bug('Mail is sent twice');
  commitAll(board.root);
  const { id } = await worker(board, 'tdd');
  const root = worktreeOf(board.root, 'other');
  const moved = sessionOn(board, id, root);
  await moved.prompt('Go on here');
  assert.match(await board.refused('board_session', { session_id: id, mode: 'pm', root }), /keeps one mode/);
  assert.deepEqual((await drain(moved, () => 'done')).steps, ['B001:tdd']);
  rmSync(modeFile(board.root));
  assert.equal((await moved.session('mode')).mode, 'passive');
});

test('a run that was cut short gives way, with its claim, to another run or a mode', async (t) => {
  const board = await newBoard(t);
  await board.bug('In the shop');
  await board.call('board_init', { project: 'mail' });
  await board.bug('In the mail', { project: 'mail' });
  const session = sessionOn(board);
  await session.session('next', { entry_id: 'B001', project: 'shop' });
  await report(session, 'done');
  assert.equal((await session.session('next', { entry_id: 'B001', project: 'mail' })).input.title, 'In the mail');
  assert.deepEqual(claimsOf(board), ['mail/B001']);
  await session.session('mode', { mode: 'pm' });
  assert.equal((await session.session('next')).reason, 'Nothing is new.');
  assert.deepEqual(claimsOf(board), []);
});

test('a worker stays with its open step, and lets go of one that was settled by hand', async (t) => {
  const board = await newBoard(t);
  await board.call('board_init', { project: 'mail' });
  await board.bug('In the mail', { project: 'mail' });
  const session = await worker(board, 'tdd');
  await session.session('next');
  await board.bug('In the shop', { project: 'shop' });
  assert.match((await session.stop('An agent is on it.')).hookSpecificOutput.additionalContext, /B001 is open/);
  assert.equal((await session.session('next')).input.project, 'mail');
  await board.call('board_update_entry', { project: 'mail', entry_id: 'B001', needs: 'review' });
  assert.equal((await session.session('next')).input.project, 'shop');
  assert.deepEqual(claimsOf(board), ['shop/B001']);
});

test('a pause in the middle of a step takes the report, journals no notes and keeps no claim', async (t) => {
  const board = await newBoard(t);
  await board.bug('Mail is sent twice');
  const session = sessionOn(board);
  await session.session('next', { entry_id: 'B001' });
  await session.session('pause');
  const { done, needs } = await report(session, 'done');
  assert.deepEqual([done, needs, claimsOf(board)], [true, 'review', []]);
  assert.doesNotMatch(JSON.stringify(cliJson(board.root, ['status', session.id, '--events'])), /Checked/);
});

test('a PM pass leaves interrupted work resumable, and tidies a claim on a resolved entry', async (t) => {
  const board = await newBoard(t);
  for (const status of ['open', 'resolved']) {
    const { id } = await board.bug(`It is ${status}`, { status });
    await board.call('board_claim', { entry_id: id, session_id: 'gone' });
  }
  sessionOn(board, 'gone').end();
  const session = sessionOn(board);
  await session.session('mode', { mode: 'pm' });
  assert.deepEqual((await session.session('next')).input.problems, [
    'B002 of project shop: the claim of session gone has lapsed',
  ]);
});
