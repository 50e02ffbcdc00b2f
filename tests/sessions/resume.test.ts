import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sessionOn } from '../support/hooks.ts';
import { cli, cliJson, connect, newBoard } from '../support/product.ts';
import {
  commitAll,
  ENV,
  EXECUTABLE,
  filesUnder,
  repository,
  scratchFolder,
  worktreeOf,
  writeFiles,
} from '../support/scratch.ts';

const listed = (root: string, ...flags: string[]) => cliJson(root, ['resume', '--list', ...flags]).sessions;
const journalOf = (root: string, id: string) => join(root, '.git/engineering-board/sessions', `${id}.jsonl`);

/** A worker that was in the middle of B001's tdd step when its server died. */
async function interruptedWorker(t) {
  const board = await newBoard(t);
  await board.bug('Mail is sent twice');
  commitAll(board.root);
  const session = sessionOn(await connect(t, board.root), 'old-session');
  await session.prompt('Work through the queue');
  await session.session('mode', { mode: 'worker', discipline: 'tdd' });
  await session.session('next');
  await session.tool('Edit', 'src/mail.ts');
  await session.failure('Error: expected 1 mail, got 2');
  session.end();
  return board;
}

test('with no sessions it says so, and no read-only command writes anything', async (t) => {
  const home = scratchFolder();
  for (const empty of [repository(), scratchFolder()]) {
    const before = filesUnder(empty);
    assert.deepEqual(cli(empty, ['resume', '--list'], { env: { HOME: home } }), {
      status: 0,
      stdout: 'No in-flight sessions found\n',
      stderr: '',
    });
    assert.deepEqual(filesUnder(empty), before);
  }
  const { root, client } = await interruptedWorker(t);
  await client.close();
  const journals = () => Object.entries(filesUnder(root)).filter(([path]) => !path.includes('/cache/'));
  const before = journals();
  for (const args of [['resume', '--list'], ['status', 'old', '--events'], ['monitor']]) {
    assert.match(
      cli(root, args, { env: { HOME: home } }).stdout,
      /old-session .*interrupted +B001 +worker \(tdd\) +tdd +gone/,
    );
  }
  assert.deepEqual([journals(), filesUnder(home)], [before, {}]);
});

test('it lists the last 20 by activity, with sessions known only by their claims, and none that finished', async (t) => {
  const board = await newBoard(t);
  const finished = sessionOn(board, 'finished');
  await finished.prompt('Hello');
  await finished.stop('Hi.');
  finished.end();
  for (let index = 0; index < 22; index++) {
    await board.call('board_claim', { entry_id: (await board.bug(`Bug ${index}`)).id, session_id: `Agent/${index}` });
  }
  await board.call('board_release', { entry_id: 'B001', session_id: 'Agent/0' });
  await board.call('board_claim', { entry_id: 'B005', session_id: 'Agent/4' });
  assert.deepEqual(
    listed(board.root)
      .map(({ session_id }) => session_id)
      .slice(0, 3),
    ['Agent/4', 'Agent/21', 'Agent/20'],
  );
  assert.deepEqual([listed(board.root).length, listed(board.root, '--all').length], [20, 21]);
  await board.call('board_session', { action: 'pause' });
  const [{ state, entry, worktree, process, run_id }] = listed(board.root);
  assert.deepEqual([state, entry, worktree, process], ['paused', 'B005', board.root, 'unknown']);
  assert.equal(cliJson(board.root, ['status', run_id]).session_id, 'Agent/4');
});

test('a torn last line is ignored, also after later writes; other damage is named with exit code 2', async (t) => {
  const board = await interruptedWorker(t);
  appendFileSync(journalOf(board.root, 'old-session'), '{"at":"2027-01-01T00:00:00Z","type":"canc');
  assert.equal(listed(board.root)[0].step, 'tdd');
  await sessionOn(board, 'old-session').tool('Edit', 'src/b.ts');
  assert.equal(listed(board.root)[0].step, 'tdd');
  appendFileSync(journalOf(board.root, 'damaged'), 'garbage\n');
  const { status, stdout } = cli(board.root, ['resume', '--list']);
  assert.equal(status, 2);
  assert.match(stdout, /old-session.*damaged\.jsonl: line 1/s);
});

test('resume hands the claim, the mode and the step to a session in another worktree, once', async (t) => {
  const board = await interruptedWorker(t);
  assert.match(sessionOn(board, 'onlooker').start(), /Interrupted here: session "old-session" \(B001, tdd\)/);
  const other = worktreeOf(board.root, 'other');
  assert.doesNotMatch(sessionOn(board, 'onlooker', other).start(), /Interrupted/);
  const { run_id } = listed(board.root).find(({ entry }) => entry);
  const { stdout } = cli(other, ['resume', 'old-session'], { env: { CODEX_SESSION_ID: 'new-session' } });
  assert.match(
    stdout,
    /Task: "Work through the queue"\nStep reached: tdd\nFiles touched: "src\/mail.ts"\nLast result: .*got 2.*\nNext: .*claude --resume old-session/s,
  );
  assert.match(cli(other, ['resume', 'old-session', '--session', 'third']).stderr, /handed over already/);
  assert.deepEqual(
    listed(other)
      .filter(({ entry }) => entry)
      .map((row) => [row.session_id, row.run_id]),
    [['new-session', run_id]],
  );

  const session = sessionOn(board, 'new-session', other);
  assert.equal((await session.session('next')).input.entry_id, 'B001');
  assert.equal((await session.session('report', { result: 'done', notes: 'Fixed.' })).needs, 'review');
});

test('resumed from a plain terminal, the work goes to the next session that starts', async (t) => {
  const board = await interruptedWorker(t);
  assert.match(cli(board.root, ['resume', 'old']).stdout, /next session that starts/);
  assert.match(
    sessionOn(board, 'next-one').start(),
    /"next-one" takes over.*Mode: worker \(tdd\).*Work through the queue.*src\/mail.ts/s,
  );
  assert.doesNotMatch(sessionOn(board, 'later-one').start(), /takes over/);
  assert.equal((await board.call('board_status')).boards[0].claims[0].holder, 'next-one');
});

test('cancel frees the claims and the mode', async (t) => {
  const board = await interruptedWorker(t);
  assert.deepEqual(cliJson(board.root, ['cancel', 'old-session']).released, ['B001']);
  assert.deepEqual(listed(board.root), []);
  assert.equal((await sessionOn(board, 'old-session').session('mode')).mode, 'passive');
  assert.match(cli(board.root, ['cancel', 'nobody']).stderr, /No session "nobody"/);
});

test("a claim outlives its server, and is free at once when its host's process ends", {
  skip: process.platform !== 'linux' && 'needs /proc',
}, async (t) => {
  const board = await newBoard(t);
  await board.bug('Mail is sent twice');
  const payload = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 'hosted',
    cwd: board.root,
    source: 'startup',
  });
  const script = `require('child_process').spawnSync(process.execPath, [process.argv[2], 'hook'], { input: process.argv[3] }); console.log('up'); process.stdin.resume();`;
  const standIn = join(writeFiles(scratchFolder(), { claude: script }), 'claude');
  const host = spawn(process.execPath, [standIn, EXECUTABLE, payload], { env: ENV });
  t.after(() => host.kill());
  await once(host.stdout, 'data');
  cliJson(board.root, ['claim', 'B001', '--session', 'hosted']);
  const takeOver = async () => (await board.call('board_claim', { entry_id: 'B001', session_id: 'rival' })).acquired;
  assert.equal(await takeOver(), false);
  assert.match(cli(board.root, ['resume', 'hosted', '--session', 'rival']).stderr, /still running/);
  host.kill('SIGKILL');
  await once(host, 'exit');
  assert.equal(listed(board.root)[0].state, 'interrupted');
  assert.equal(await takeOver(), true);
});

test('a session that resolved its entry, or paused and left, is not interrupted', async (t) => {
  const board = await newBoard(t);
  await board.bug('Mail is sent twice');
  const [finished, paused] = [sessionOn(board, 'finished'), sessionOn(board, 'paused')];
  await board.call('board_claim', { entry_id: 'B001', session_id: finished.id });
  await board.call('board_update_entry', { entry_id: 'B001', status: 'resolved', session_id: finished.id });
  finished.end();
  await paused.prompt('Fix it, then pause the board');
  await paused.tool('Edit', 'src/a.ts');
  await paused.session('pause');
  await paused.stop('Paused.');
  paused.end();
  await paused.session('unpause');
  assert.deepEqual(listed(board.root), []);
});

test('each of two handovers from a terminal reaches a session, also one reopened under its old id', async (t) => {
  const board = await interruptedWorker(t);
  await board.bug('Search is slow');
  await board.call('board_claim', { entry_id: 'B002', session_id: 'second' });
  for (const id of ['old-session', 'second']) cliJson(board.root, ['resume', id]);
  assert.match(cli(board.root, ['cancel', 'second']).stderr, /handed over already.*run-/);
  const reopened = sessionOn(board, 'old-session');
  assert.match(reopened.start('resume'), /Claims: B001/);
  assert.match(sessionOn(board, 'next-one').start(), /Claims: B002/);
  assert.equal((await reopened.session('report', { result: 'done', notes: 'Fixed.' })).needs, 'review');
});
