import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { cli, cliJson } from '../support/product.ts';
import { filesUnder, repository, scratchFolder } from '../support/scratch.ts';

const temporaryIn = (folder) => ({ env: { TMPDIR: folder, TEMP: folder } });

test('the demo recalls a cause and a dead end in a second session, and leaves nothing behind', () => {
  const [root, temporary] = [repository(), scratchFolder()];
  const before = filesUnder(root);
  const { stdout } = cli(root, ['demo'], temporaryIn(temporary));
  assert.match(stdout, /made up.*kept the cause.*is told:.*Cause: "the day.*Ruled out: "clock drift.*takes back fix-/s);
  assert.deepEqual([filesUnder(root), readdirSync(temporary)], [before, []]);
});

test('a kept demo is a repository of its own, even inside another', () => {
  const outer = repository();
  const { root } = cliJson(outer, ['demo', '--keep'], temporaryIn(outer));
  assert.equal(cliJson(root, ['context', 'late evening orders']).incidents[0].kind, 'fix');
  assert.ok(!readdirSync(`${outer}/.git`).includes('engineering-board'));
});
