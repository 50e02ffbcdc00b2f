import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { assertHealthy, cloneOf, commitLater, fault, promoteIn, pull, recordsIn } from '../support/parallel.ts';
import { cli, connect, newBoard } from '../support/product.ts';
import { git, scratchFolder, worktreeOf } from '../support/scratch.ts';

const WORDS = ['cart', 'refund', 'login', 'cache', 'export'];
const QUESTIONS = [
  ['board_list_entries', { limit: 200 }],
  ['board_list_entries', { query: 'cart' }],
  ['board_list_entries', { ready: true }],
  ['board_insights', {}],
  ['board_context', { task: 'The refund fails', files: ['src/cart.ts'], limit: 10 }],
] as const;

for (const seed of (process.env.SEEDS ?? '1,2').split(',').map(Number)) {
  test(`random operations, crashes and merges leave a sound board and true caches (seed ${seed})`, async (t) => {
    const { root: main, call, bug } = await newBoard(t);
    const places = [main, worktreeOf(main, 'sibling'), cloneOf(main)];
    const acknowledged: string[] = [];
    /** The title of the entry that each entry waits for. */
    const blockers = new Map<string, string>();
    const entriesIn = async (root: string) => (await call('board_list_entries', { root, limit: 200 })).entries;
    const share = async (root: string) => {
      for (const place of [root, main]) {
        await entriesIn(place);
        commitLater(place);
      }
      pull(root, main);
      const { status, stdout } = cli(root, ['doctor', '--fix']);
      assert.equal(status, 0, stdout);
      commitLater(root);
      pull(main, root, '--ff-only');
    };

    const steps = fc.sample(fc.tuple(fc.nat(2), fc.nat(9), fc.noBias(fc.nat(999))), {
      seed,
      numRuns: 60,
      unbiased: true,
    });
    for (const [index, [at, action, dice]] of steps.entries()) {
      const root = places[at];
      const word = WORDS[dice % WORDS.length];
      const title = `Fault ${index} of place${at} in ${word}`;
      const affects = `src/${word}.ts`;
      const entries = await entriesIn(root);
      // Each place edits its own entries only, since two edits of one line are a conflict for a person.
      const own = entries.filter((entry) => entry.title.includes(`place${at}`));
      const [any, mine] = [entries[dice % entries.length], own[dice % own.length]];
      if (action <= 2) {
        await bug(title, {
          root,
          affects,
          pattern: [word],
          blocked_by: any && [any.id],
          body: any && `After ${any.id}.`,
        });
        if (any) blockers.set(title, any.title);
      } else if (action === 3) await call('board_capture_finding', { root, kind: 'bug', title, affects });
      else if (action === 4 && mine)
        await call('board_update_entry', {
          root,
          entry_id: mine.id,
          status: 'resolved',
          comment: { author: 'test', text: title },
        });
      else if (action === 5) await promoteIn(call, root);
      else if (action === 6) cli(root, ['create', 'question', title], fault('kill', 1 + (dice % 12)));
      else if (action === 7) {
        await call('board_capture_finding', { root, kind: 'bug', title, affects });
        const { plan_id } = await call('board_promote_findings', { root });
        cli(root, ['promote', '--apply', plan_id], fault('kill', 1 + (dice % 30)));
      } else if (action >= 8) await share(places[1 + (dice % 2)]);
      if (action <= 3 || action === 7 || (action === 4 && mine)) acknowledged.push(title);
    }
    for (const root of places) await promoteIn(call, root);
    for (const root of [places[1], places[2], places[1]]) await share(root);

    assertHealthy(main);
    const text = Object.values(recordsIn(main)).join();
    assert.deepEqual(
      acknowledged.filter((title) => text.split(title).length !== 2),
      [],
    );
    const entries = await entriesIn(main);
    for (const [title, blocker] of blockers) {
      const [waiting, { id }] = [title, blocker].map((wanted) => entries.find((entry) => entry.title === wanted));
      assert.deepEqual(waiting.blocked_by, [id], title);
      assert.match((await call('board_get_entry', { entry_id: waiting.id })).markdown, new RegExp(`After ${id}\\.`));
    }
    assert.equal(git(main, 'status', '--porcelain'), '');

    const copy = scratchFolder();
    cpSync(main, copy, { recursive: true });
    for (const state of ['engineering-board', 'worktrees']) rmSync(join(copy, '.git', state), { recursive: true });
    const [fromDiskCache, rebuilt] = [await connect(t, main), await connect(t, copy)];
    for (const [tool, input] of QUESTIONS) {
      const expected = await rebuilt.call(tool, input);
      assert.deepEqual(await call(tool, input), expected);
      assert.deepEqual(await fromDiskCache.call(tool, input), expected);
    }
  });
}
