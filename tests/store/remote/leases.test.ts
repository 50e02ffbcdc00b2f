import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { sessionOn } from '../../support/hooks.ts';
import { pull } from '../../support/parallel.ts';
import { commitAll, git, scratchFolder, worktreeOf } from '../../support/scratch.ts';
import { team } from './team.ts';

const YEAR = 365 * 24 * 60;

test("another clone's claim is in every list, guards the status, and ends with a release or a cancel", async (t) => {
  const { join, refs } = await team(t, 2);
  const [ann, bob] = await Promise.all([join('ann'), join('bob')]);
  assert.equal((await ann.claim()).warnings, undefined);
  assert.match(await bob.refused('board_update_entry', { entry_id: 'B001', status: 'in_progress' }), /claimed by/);
  assert.deepEqual(await bob.ready(), ['B002']);
  const { holder, worktree } = await bob.claim();
  assert.match(`${holder} in ${worktree}`, /^remote-[0-9a-f]{12} in another clone$/);
  assert.equal((await bob.call('board_status')).boards[0].claims[0].holder, holder);
  assert.equal((await bob.run('monitor')).claims[0].session, holder);
  assert.deepEqual((await bob.call('board_session', { action: 'list' })).sessions, []);
  assert.equal((await bob.release()).released, false);

  await ann.release();
  assert.equal(refs(), '');
  assert.ok((await bob.claim()).acquired);
  await bob.run('resume', 'bob', '--session', 'heir');
  assert.equal((await ann.claim()).acquired, false);
  await bob.run('cancel', 'heir');
  assert.deepEqual(await ann.ready(), ['B001', 'B002']);
});

test('a release by force holds against a living holder, which is told', async (t) => {
  const { join, refs } = await team(t);
  const [ann, bob] = await Promise.all([join('ann'), join('bob')]);
  await ann.claim();
  assert.ok((await bob.release('B001', { force: true })).released);
  const { boards, warnings } = await ann.call('board_status');
  assert.match(warnings[0], /ann has lost its claim on B001, because another clone released it by force/);
  assert.equal(boards[0].claims, undefined);
  assert.deepEqual([await ann.ready(), await bob.ready(), refs()], [['B001'], ['B001'], '']);
});

for (const skew of [YEAR, -YEAR]) {
  test(`with its clock a year ${skew > 0 ? 'ahead' : 'behind'}, a living clone keeps its lease and a dead one loses it`, async (t) => {
    const { join } = await team(t);
    const [ann, bob] = await Promise.all([join('ann', { minutes: skew }), join('bob')]);
    await ann.claim();
    assert.equal((await bob.claim()).acquired, false);
    for (const { wait } of [ann, bob]) wait(20);
    await ann.claim();
    bob.wait(20);
    assert.equal((await bob.claim()).acquired, false);
    process.kill(ann.pid, 'SIGKILL');
    bob.wait(29);
    assert.equal((await bob.claim()).acquired, false);
    bob.wait(2);
    assert.match((await bob.claim()).taken_over_from, /^remote-/);
  });
}

test("one wrong clock takes no live lease, and short-lived clones still outwait a dead one's", async (t) => {
  const { join } = await team(t);
  const ann = await join('ann');
  await ann.claim();
  await ann.client.close();
  const tryAt = async (minutes: number) => {
    const { claim, client } = await join('visitor', { minutes });
    return (await claim().finally(() => client.close())).acquired;
  };
  assert.deepEqual([await tryAt(YEAR), await tryAt(10)], [false, false]);
  assert.deepEqual([await tryAt(600), await tryAt(620), await tryAt(631)], [false, false, true]);
});

test('a server renews in the background, and an ended session frees the entry', async (t) => {
  const { remote, join, refs } = await team(t);
  const [first, bob] = await Promise.all([join('ann-session'), join('bob')]);
  await first.claim();
  await first.client.close();
  const changeOf = async (before: string) => {
    while (refs() === before) await sleep(200);
  };
  // This server is sent nothing but hooks.
  const ann = await join('ann-session', { root: first.root, minutes: 20 });
  const [session, claimed, requests] = [sessionOn(ann, 'ann-session'), refs(), remote.requests];
  session.start();
  assert.equal(remote.requests, requests);
  await session.prompt('Go on');
  await changeOf(claimed);
  assert.equal((await bob.claim()).acquired, false);
  const renewed = refs();
  session.end();
  await changeOf(renewed);
  assert.ok((await bob.claim()).acquired);
});

test('an agent that only edits is told that its claim is lost', async (t) => {
  const { join } = await team(t);
  const [ann, bob] = await Promise.all([join('ann-session'), join('bob')]);
  await ann.claim();
  await bob.release('B001', { force: true });
  // Another worktree of the clone learns of it.
  await ann.call('board_status', { root: worktreeOf(ann.root, 'other') });
  const edit = () => sessionOn(ann, 'ann-session').tool('Edit', `${ann.root}/src/app.ts`);
  assert.match(await edit(), /ann-session has lost its claim on B001/);
  assert.doesNotMatch(await edit(), /lost its claim/);
});

test('a session that loses a race is told only that, even if another process of its clone finds out first', async (t) => {
  const { remote, join } = await team(t);
  const [ann, bob] = await Promise.all([join('ann'), join('bob')]);
  const neighbour = await join('neighbour', { root: worktreeOf(ann.root, 'other') });
  await bob.claim();
  remote.trouble = () => {
    remote.trouble = undefined;
    return neighbour.ready().then(() => undefined);
  };
  const { acquired, warnings } = await ann.claim();
  assert.deepEqual([acquired, warnings], [false, undefined]);
});

test('copies of one clone are rivals, even with one session id', async (t) => {
  const { join } = await team(t);
  const ann = await join('worker');
  await ann.claim();
  await ann.release();
  const root = scratchFolder();
  cpSync(ann.root, root, { recursive: true });
  const copy = await join('worker', { root });
  const results = await Promise.all([ann.claim(), copy.claim()]);
  assert.deepEqual(results.map(({ acquired }) => acquired).sort(), [false, true]);
});

test('workers in three clones take different entries, and none repeats a step that it has not merged', async (t) => {
  const { join } = await team(t, 3);
  const workers = await Promise.all(['ann', 'bob', 'cat'].map((name) => join(name)));
  for (const { session } of workers) await session('mode', { mode: 'worker', discipline: 'tdd' });
  const taken = await Promise.all(workers.map(async ({ session }) => (await session('next')).input.entry_id));
  assert.deepEqual(taken.toSorted(), ['B001', 'B002', 'B003']);
  for (const [n, { root }] of workers.entries())
    assert.match(git(root, 'status', '--porcelain'), new RegExp(`^ M \\S+${taken[n]}\\S+$`));
  const [ann, bob, cat] = workers;
  for (const { session } of [ann, bob]) await session('report', { result: 'done', notes: 'Done.' });
  await cat.call('board_update_entry', { entry_id: taken[2], status: 'resolved' });
  assert.match((await bob.session('next')).reason, /Nothing that is ready/);
  const unmerged = (await bob.call('board_status')).boards[0].unmerged_work.map(Object.values).sort();
  assert.deepEqual(
    unmerged,
    [
      [taken[0], 'step', 'in another clone'],
      [taken[2], 'resolved', 'in another clone'],
    ].sort(),
  );

  const dan = await join('dan');
  assert.match((await dan.session('next', { entry_id: taken[0] })).reason, /a step further in another clone/);
  commitAll(ann.root);
  pull(dan.root, ann.root);
  assert.equal((await dan.session('next', { entry_id: taken[0] })).step, 'review');
  await cat.call('board_update_entry', { entry_id: taken[2], status: 'open' });
  assert.deepEqual(await dan.ready(), [taken[2]]);
  assert.match((await dan.claim(taken[1])).warnings[0], /a step further in another clone/);
});
