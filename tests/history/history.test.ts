import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { today } from '../../src/common/dates.ts';
import { boardWithHypothesis, cli, cliJson, newBoard } from '../support/product.ts';
import { outcome } from '../support/results.ts';
import { commitAll, filesUnder, git, repository, scratchFolder, worktreeOf, writeFiles } from '../support/scratch.ts';

let edits = 0;
const change = (root, path, message) => commitAll(writeFiles(root, { [path]: `edit ${edits++}\n` }), message);
const lines = (word) => Array.from({ length: 40 }, (_, line) => `${word} ${line}\n`).join('');
const ids = ({ incidents }) => incidents.map(({ id }) => id);
const TASK = { task: 'Websocket heartbeat timer leaks after reconnect' };
const FIX = 'Fix websocket heartbeat timer leak on reconnect';

function revert(root, hash, reason) {
  git(root, 'revert', '--no-commit', hash);
  return commitAll(
    root,
    `Revert "${git(root, 'log', '-1', '--format=%s', hash)}"\n\nThis reverts commit ${hash}.\n\n${reason}`,
  );
}

test('a fix is recalled without people or secrets, above a plain change, and once when an entry lists it', async (t) => {
  const { root, call, bug } = await newBoard(t);
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const fix = change(
    root,
    'net/søcket file.ts',
    `${FIX}\n\nSeen with ${token} by Ada Example <ada@example.invalid>.\n\nReviewed-by: Bo Sample`,
  );
  const other = change(root, 'net/doc.ts', 'Describe the heartbeat');
  const context = await call('board_context', TASK);
  assert.deepEqual(
    context.incidents.map(({ id, status }) => [id, status]),
    [
      [fix, 'fix'],
      [other, 'change'],
    ],
  );
  assert.deepEqual(context.incidents[0].files, ['net/søcket file.ts']);
  change(root, 'x.ts', 'Move on');
  const stored =
    cli(root, ['context', TASK.task]).stdout + JSON.stringify(filesUnder(join(root, '.git/engineering-board')));
  assert.match(stored, /\[masked\]/);
  assert.doesNotMatch(stored, /ghp_|Ada|Bo Sample|example\.invalid/);

  await bug('Memory grows overnight', { commits: [fix.slice(0, 8)] });
  commitAll(root, 'Note the websocket heartbeat leak');
  assert.deepEqual(ids(await call('board_context', TASK)), ['B001', other]);
});

test('the index follows amends, branches, packed refs, pruning and worktrees', async (t) => {
  const { root, call } = await newBoard(t);
  const side = worktreeOf(root, 'side');
  change(root, 'a.ts', FIX);
  await call('board_context', TASK);
  git(root, 'commit', '--amend', '-qm', `${FIX} again`);
  git(root, 'reflog', 'expire', '--expire=now', '--all');
  git(root, 'gc', '-q', '--prune=now');
  const amended = git(root, 'rev-parse', 'HEAD');
  assert.deepEqual(ids(await call('board_context', TASK)), [amended]);
  assert.deepEqual(ids(cliJson(root, ['context', TASK.task])), [amended]);
  const own = change(side, 'b.ts', 'Fix the heartbeat');
  for (let run = 0; run < 2; run++) assert.deepEqual(ids(cliJson(side, ['context', TASK.task])), [own]);
  git(root, 'checkout', '-q', 'HEAD~1');
  assert.deepEqual(ids(await call('board_context', TASK)), []);
  git(root, 'checkout', '-q', 'main');
  assert.deepEqual(ids(await call('board_context', TASK)), [amended]);
});

test('empty and shallow clones answer, and missing git is explained unless the index is current', () => {
  const empty = scratchFolder();
  git(empty, 'init', '-q');
  assert.deepEqual(cliJson(empty, ['setup']).warnings, []);
  const fix = change(empty, 'a.ts', FIX);
  change(empty, 'b.ts', 'Add a page');
  const noGit = { env: { PATH: scratchFolder() } };
  assert.match(cliJson(empty, ['context', TASK.task], noGit).warnings[0], /history is absent: git/);
  assert.deepEqual(ids(cliJson(empty, ['context', TASK.task])), [fix]);
  const warm = cliJson(empty, ['context', TASK.task], noGit);
  assert.deepEqual(ids(warm), [fix]);
  assert.doesNotMatch(warm.warnings.join(), /Git history/);

  const clone = scratchFolder();
  git(clone, 'clone', '-q', '--depth=1', pathToFileURL(empty).href, '.');
  assert.match(cliJson(clone, ['context', TASK.task]).warnings[0], /shallow/);
  git(clone, 'fetch', '-q', '--unshallow');
  assert.deepEqual(ids(cliJson(clone, ['context', TASK.task])), [fix]);

  writeFiles(clone, { '.git/refs/heads/lost': `${'1'.repeat(40)}\n`, '.git/HEAD': 'ref: refs/heads/lost\n' });
  assert.match(cliJson(clone, ['context', TASK.task]).warnings[0], /history is absent: git log failed/);
});

test('a hook catches up in the background, and never shows a commit that HEAD has lost', async (t) => {
  const { root, raw, call } = await newBoard(t);
  const fix = change(root, 'a.ts', FIX);
  let session = 0;
  const prompt = async () =>
    (
      await raw('board_hook', {
        hook_event_name: 'UserPromptSubmit',
        session_id: `s${session++}`,
        cwd: root,
        prompt: FIX,
      })
    ).text;
  while (!(await prompt()).includes(fix.slice(0, 12))) {
    assert.ok(session < 200, 'The hook never showed the fix.');
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  change(root, 'b.ts', 'Add a page');
  assert.ok((await prompt()).includes(fix.slice(0, 12)));
  await call('board_context', TASK);
  git(root, 'reset', '-q', '--hard', `${fix}~1`);
  assert.ok(!(await prompt()).includes(fix.slice(0, 12)));
});

test('a reverted change is a failed approach with its reason, until it is applied again', async (t) => {
  const { root, call } = await newBoard(t);
  const fix = change(root, 'a.ts', FIX);
  const undo = revert(root, fix, 'It dropped idle subscribers.');
  for (const query of [TASK, { task: 'idle subscribers are dropped' }]) {
    const { incidents } = await call('board_context', query);
    assert.deepEqual(
      incidents.map(({ id, status, reverted_because }) => [id, status, reverted_because]),
      [[fix, 'reverted', 'It dropped idle subscribers.']],
    );
  }
  revert(root, undo, 'The proxy was at fault.');
  assert.equal((await call('board_context', TASK)).incidents.find(({ id }) => id === fix).status, 'fix');
});

test('memory follows renames, and says when code is gone or rewritten', async (t) => {
  const { root, call } = await boardWithHypothesis(t, { 'api/total.ts': lines('sum'), 'web/cart.ts': lines('cart') });
  const fix = commitAll(writeFiles(root, { 'api/total.ts': `${lines('sum')}end\n` }), FIX);
  await call('board_remember', { insight: 'Keep amounts in cents', applies_to: ['api/total.ts'] });
  git(root, 'mv', 'api/total.ts', 'api/sum.ts');
  git(root, 'rm', '-q', 'web/cart.ts');
  commitAll(root, 'Tidy');
  git(root, 'mv', 'api/sum.ts', 'billing.ts');
  commitAll(root, 'Flatten');
  const { results, incidents } = await call('board_context', { files: ['billing.ts'], limit: 10 });
  const hypothesis = results.find(({ id }) => id === 'H001');
  assert.equal(hypothesis.code_note, 'api/total.ts is now billing.ts; web/cart.ts is gone');
  assert.equal(hypothesis.earlier[0].id, 'B001');
  assert.ok(results.some(({ id }) => id === 'L001'));
  for (const wanted of [fix, 'B001']) assert.deepEqual(incidents.find(({ id }) => id === wanted).files, ['billing.ts']);
  assert.equal(incidents.find(({ id }) => id === 'L001').excerpt, '');
  commitAll(writeFiles(root, { 'billing.ts': lines('other') }), 'Start over');
  assert.match((await call('board_context', TASK)).incidents[0].code_note, /now billing.ts and was largely rewritten/);
});

test('a reverted fix and a returning bug flag the hypothesis, and only an outcome changes it', async (t) => {
  const { root, call, apply, bug } = await boardWithHypothesis(t);
  commitAll(root, 'Record the bugs');
  const fix = change(root, 'api/total.ts', 'Use integer cents');
  await call('board_update_entry', { entry_id: 'B001', status: 'resolved', commits: [fix] });
  const recordOutcome = (result, disposition) =>
    apply('board_outcomes', outcome(result, disposition, { observed_until: today() }));
  const recalled = async () =>
    (await call('board_context', { files: ['api/total.ts'] })).results.find(({ id }) => id === 'H001');
  await recordOutcome('held', 'confirmed');
  commitAll(root, 'Record the outcome');
  assert.equal((await recalled()).needs_review, undefined);
  revert(root, fix, 'It broke refunds.');
  await bug('A cent is missing once more', { recurrence_of: ['B001'] });
  const flagged = await recalled();
  assert.equal(flagged.status, 'confirmed');
  assert.match(flagged.needs_review, /reverted by \w{12} and the bug is back as B003/);
  assert.deepEqual((await call('board_status')).boards[0].needs_review, [{ id: 'H001', reason: flagged.needs_review }]);
  await recordOutcome('failed', 'weakened');
  assert.equal((await recalled()).needs_review, undefined);
});

test('backtest finds a cited fix by its substance, and never by the citation or the future', () => {
  const root = repository();
  const leak = change(root, 'a.ts', FIX);
  const zebra = change(root, 'b.ts', 'Fix zebra striping of tables');
  change(root, 'a.ts', `Fix heartbeat timer after websocket close\n\nFollow-up to ${leak.slice(0, 9)}.`);
  change(root, 'c.go', `Repair login\n\nBroken by ${zebra} ("Fix zebra\nstriping of tables").`);
  change(root, 'c.go', 'Mention login and zebra striping');
  const { fixes, citing, found } = cliJson(root, ['backtest']);
  assert.deepEqual([fixes, citing, found.task_and_files, found.title_only], [4, 2, 1, 1]);
  assert.equal(cli(root, ['backtest', '--last', 'x']).status, 2);
});

test('a file name with decomposed accents is the same file, in a commit and in an absolute path', async (t) => {
  const { root, call, bug } = await newBoard(t);
  const composed = 'menü/café.ts';
  const fix = change(root, composed.normalize('NFD'), FIX);
  await bug('Prices are missing', { affects: composed });
  for (const file of [composed, join(root, composed.normalize('NFD'))]) {
    const { incidents } = await call('board_context', { files: [file] });
    assert.deepEqual(Object.fromEntries(incidents.map(({ id, why }) => [id, why])), {
      [fix]: `touched ${composed}`,
      B001: `touched ${composed}`,
    });
  }
});
