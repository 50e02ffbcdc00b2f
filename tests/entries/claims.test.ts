import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { PRELOAD, range } from '../support/parallel.ts';
import { connect, newBoard } from '../support/product.ts';
import { commitAll, scratchFolder, worktreeOf } from '../support/scratch.ts';

/** Agents in a worktree each, on a board with B001, under one clock that `wait` moves. */
async function agents(t: TestContext, count: number) {
  const { root, bug } = await newBoard(t);
  await bug('Wanted by all');
  commitAll(root);
  const CLOCK_FILE = join(scratchFolder(), 'clock');
  let offset = 0;
  const wait = (minutes: number) => {
    offset += minutes * 60_000;
    writeFileSync(CLOCK_FILE, String(offset));
  };
  wait(0);
  const start = async (n: number) => {
    const server = await connect(t, worktreeOf(root, `w${n}`), { env: { ...PRELOAD, CLOCK_FILE } });
    return {
      ...server,
      claim: (session_id: string, entry_id = 'B001') => server.call('board_claim', { entry_id, session_id }),
    };
  };
  return { all: await Promise.all(range(count).map(start)), wait };
}

test('8 worktrees racing for a free claim, then for an expired one, have one winner in each of 50 rounds', async (t) => {
  const { all, wait } = await agents(t, 8);
  const race = async (round: string) => {
    const results = await Promise.all(all.map(({ claim }, n) => claim(`${round}-${n}`)));
    assert.equal(results.filter(({ acquired }) => acquired).length, 1, round);
    const at = results.findIndex(({ acquired }) => acquired);
    for (const loser of results.toSpliced(at, 1)) {
      assert.deepEqual([loser.holder, loser.worktree], [`${round}-${at}`, all[at].root]);
      assert.ok(Date.parse(loser.expires_at) > Date.now());
    }
    return { ...results[at], session_id: `${round}-${at}` };
  };
  for (const round of range(50)) {
    const first = await race(`free${round}`);
    assert.equal(first.taken_over_from, undefined);
    wait(31);
    const { session_id, taken_over_from } = await race(`expired${round}`);
    assert.equal(taken_over_from, first.session_id);
    assert.ok((await all[0].call('board_release', { entry_id: 'B001', session_id })).released);
  }
});

test("a holder's activity renews its claim, and its server's death does not end it", async (t) => {
  const {
    all: [ann, bob],
    wait,
  } = await agents(t, 2);
  await ann.claim('first');
  wait(20);
  assert.ok((await ann.claim('first')).renewed);
  wait(20);
  await ann.call('board_update_entry', { entry_id: 'B001', priority: 'P1', session_id: 'first' });
  process.kill(ann.pid, 'SIGKILL');
  wait(29);
  assert.equal((await bob.claim('second')).acquired, false);
  wait(2);
  assert.equal((await bob.claim('second')).taken_over_from, 'first');
});

test('claimed work is not ready, and only its holder changes its status or releases it', async (t) => {
  const {
    all: [ann, bob],
  } = await agents(t, 2);
  await ann.claim('first');
  assert.equal((await bob.call('board_list_entries', { ready: true })).count, 0);
  const change = { entry_id: 'B001', status: 'in_progress' };
  assert.match(
    await bob.refused('board_update_entry', { ...change, session_id: 'second' }),
    /claimed by session first/,
  );
  assert.match(await bob.refused('board_update_entry', change), /claimed by session first/);
  assert.equal((await bob.call('board_release', { entry_id: 'B001', session_id: 'second' })).released, false);
  assert.match(await bob.refused('board_claim', { entry_id: 'B002', session_id: 'second' }), /No record "B002"/);
  assert.equal((await bob.claim('second', 'b1')).holder, 'first');
  await ann.call('board_release', { entry_id: 'B001', session_id: 'first' });
  assert.equal((await ann.call('board_list_entries', { ready: true })).count, 1);
});
