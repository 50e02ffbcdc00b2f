import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertHealthy, commitLater, pull, recordsIn } from '../../support/parallel.ts';
import { proposal } from '../../support/product.ts';
import { team } from './team.ts';

const idsIn = (root: string) => Object.keys(recordsIn(root)).map((file) => /[A-Z]\d+/.exec(file)[0]);

test('every kind of record gets an id that the other clone has not', async (t) => {
  const { join } = await team(t, 0);
  const clones = await Promise.all([join('ann'), join('bob')]);
  await Promise.all(
    clones.map(async ({ name, call, apply, bug }) => {
      await apply('board_patterns', { action: 'create', label: `rounding-${name}` });
      const pattern = [`rounding-${name}`];
      const bugs = [
        await bug('Total is short', { affects: 'api/a.ts', pattern }),
        await bug('Price is long', { affects: 'web/b.ts', pattern }),
      ];
      const [{ cluster_fingerprint }] = (await call('board_insights')).ranked_clusters;
      await apply(
        'board_hypotheses',
        proposal(
          cluster_fingerprint,
          bugs.map(({ id }) => id),
        ),
      );
      await call('board_remember', { insight: `Keep amounts in cents, says ${name}` });
      for (const title of ['Mail goes twice', 'Login loops for ever'])
        await call('board_capture_finding', { kind: 'feature', title, affects: 'src/c.ts' });
      assert.deepEqual((await apply('board_promote_findings')).summary, { created: 2 });
    }),
  );
  assert.equal(
    clones
      .flatMap(({ root }) => idsIn(root))
      .sort()
      .join(' '),
    'B001 B002 B003 B004 F001 F002 F003 F004 H001 H002 L001 L002 P001 P002',
  );
});

test('ids taken without the remote are counted when it is back, a clash is told, and both clones mend it alike', async (t) => {
  const { remote, join } = await team(t);
  const [ann, bob, cat] = await Promise.all([join('ann'), join('bob'), join('cat')]);
  remote.trouble = ({ headers }) => (headers['x-clone'] === 'ann' ? 'cut' : undefined);
  const offline = [await ann.bug('Offline one'), await ann.bug('Offline two')];
  assert.deepEqual(
    offline.map(({ id }) => id),
    ['B002', 'B003'],
  );
  assert.match(offline[0].warnings[0], /The git remote cannot be used/);
  assert.equal((await bob.bug('Online')).id, 'B002');
  remote.trouble = undefined;
  assert.match((await ann.call('board_status')).warnings[0], /^Another clone may also have taken B002 while/);
  assert.equal((await ann.call('board_status')).warnings, undefined);
  assert.equal((await cat.bug('Afterwards')).id, 'B004');

  for (const { root } of [ann, bob]) commitLater(root);
  pull(ann.root, bob.root);
  pull(bob.root, ann.root);
  for (const { run, root } of [ann, bob]) {
    assert.ok((await run('doctor', '--fix')).ok);
    commitLater(root);
  }
  pull(ann.root, bob.root);
  assert.deepEqual(idsIn(ann.root), ['B001', 'B002', 'B003', 'B005']);
  assertHealthy(ann.root);
});

test('the lock is free while a write waits for the remote', async (t) => {
  const { remote, join } = await team(t);
  const ann = await join('ann');
  const neighbour = await join('neighbour', { root: ann.root });
  let commented: Promise<undefined> | undefined;
  remote.trouble = () => {
    const comment = { author: 'neighbour', text: 'Meanwhile' };
    commented ??= neighbour.call('board_update_entry', { entry_id: 'B001', comment }).then(() => undefined);
    return commented;
  };
  const { id, warnings } = await ann.bug('Slow');
  assert.deepEqual([id, warnings], ['B002', undefined]);
  assert.match(Object.values(recordsIn(ann.root))[0], /Meanwhile/);
});
