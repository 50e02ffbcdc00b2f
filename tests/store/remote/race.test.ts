import assert from 'node:assert/strict';
import { test } from 'node:test';
import { range, recordsIn } from '../../support/parallel.ts';
import { git } from '../../support/scratch.ts';
import { isPush, issuesFile, team } from './team.ts';

const CLONES = 8;

test('8 clones race over a git server, with kills and cut connections: one winner for each claim, 200 distinct ids', async (t) => {
  const { remote, join } = await team(t, 5);
  const branches = git(remote.bare, 'for-each-ref', 'refs/heads', 'refs/tags');
  const clones = await Promise.all(range(CLONES).map((n) => join(`clone${n}`)));

  // When it pushes, a clone in `killed` loses its server and one in `cut` the answer. Either way git gets the push.
  const killed = new Set<string>();
  const cut = new Set<string>();
  const troubles: string[] = [];
  remote.trouble = (request) => {
    const clone = clones.find(({ name }) => name === request.headers['x-clone']);
    if (!isPush(request)) return undefined;
    if (killed.delete(clone.name)) {
      troubles.push('kill');
      process.kill(clone.pid, 'SIGKILL');
    }
    if (!cut.has(clone.name)) return undefined;
    troubles.push('cut');
    return 'cut-answer';
  };
  /** Does it again in a new server if the old one dies. */
  const surviving = async (n: number, act) => {
    try {
      return await act(clones[n]);
    } catch (error) {
      assert.match(error.message, /Connection closed|Not connected/);
      clones[n] = await join(clones[n].name, { root: clones[n].root });
      return act(clones[n]);
    }
  };

  for (const round of range(5)) {
    const entry = `B00${round + 1}`;
    // Whoever pushes in these rounds is killed, or loses the answer, so the winner is among them.
    for (const { name } of clones) [undefined, killed, undefined, cut, undefined][round]?.add(name);
    const first = await Promise.all(range(CLONES).map((n) => surviving(n, ({ claim }) => claim(entry))));
    killed.clear();
    cut.clear();
    // A clone that lost the answer goes on locally, and says so. Every other answer is final.
    const sure = first.filter(({ acquired, warnings }) => acquired && !/cannot be used/.test(String(warnings)));
    assert.equal(sure.length, round === 3 ? 0 : 1, entry);
    const holders = await Promise.all(
      clones.map(async ({ call }) => (await call('board_get_entry', { entry_id: entry })).claim.holder),
    );
    const winners = holders.filter((holder, n) => holder === clones[n].name);
    assert.equal(winners.length, 1, `${entry}: ${holders}`);
    assert.equal(new Set(holders).size, 2, 'all the others name one holder');
  }

  killed.add('clone1').add('clone5');
  // All must finish even if one fails, or a server that is started late would keep the test from ending.
  const outcomes = await Promise.allSettled(
    range(CLONES).map(async (n) => {
      for (const k of range(3)) await surviving(n, ({ bug }) => bug(`Single ${k} of clone ${n}`));
      const { added, warnings } = await clones[n].run(
        'import',
        'github',
        issuesFile(`clone ${n}`, n * 100 + 1, 22),
        '--yes',
      );
      assert.deepEqual([added.length, warnings], [22, []]);
    }),
  );
  assert.ifError(outcomes.find(({ reason }) => reason)?.reason);
  const ids = clones.flatMap(({ root }) => Object.keys(recordsIn(root)).map((file) => /[A-Z]\d+/.exec(file)[0]));
  const fresh = ids.filter((id) => id > 'B005');
  assert.deepEqual([fresh.length, new Set(fresh).size], [200, 200]);
  assert.ok(troubles.filter((kind) => kind === 'kill').length >= 3 && troubles.includes('cut'), String(troubles));
  assert.equal(git(remote.bare, 'for-each-ref', 'refs/heads', 'refs/tags'), branches);
});
