import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CART, CART_FILES, CAUSE, DIAGNOSIS, debugCart, edit, FAILING, run, SYMPTOM } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { cli, newBoard, SHARED_ONLY } from '../support/product.ts';
import { git, worktreeOf, writeFiles } from '../support/scratch.ts';

const LEFT = `Left unfixed: ${CART} truncates the coupon discount, so the checkout total is a cent short`;
const preview = (board) => board.call('board_promote_findings');
const failure = (name: string, values: string) =>
  `FAIL packages/shop/src/web/tests/unit/${name}\nAssertionError: expected ${values} // Object.is equality\n1 failed`;

/** Few notes among many commits, as in a real clone, make any word of a note look rare. */
function addHistory(root: string) {
  for (const topic of 'invoice parcel voucher ledger banner receipt refund profile catalog courier'.split(' '))
    git(root, 'commit', '--allow-empty', '-qm', `Add the ${topic} page`, '--date', '2020-01-01T00:00:00Z');
}

test("a fix is not recalled for another failure that shares only its runner's wording and folders", async (t) => {
  const board = await newBoard(t, CART_FILES);
  addHistory(board.root);
  const first = sessionOn(board);
  await first.prompt('Tidy the module');
  await run(first, 'npm test', failure('cart.test.ts > coupon', 'false to be true'));
  await edit(first, board.root, 'Math.floor', 'Math.round');
  await first.stop(DIAGNOSIS);
  await board.call('board_context', { task: 'Wait for the index' });

  const next = sessionOn(board, 'next');
  await next.prompt('The avatar upload is broken and throws an error');
  assert.equal(await run(next, 'npm test', failure('avatar.test.ts > upload', 'false to be true')), '');
  assert.doesNotMatch(await next.tool('Read', CART), /truncated/);
  assert.match(await run(next, 'npm test', failure('cart.test.ts > coupon', 'false to be true')), /truncated/);
});

test('a brief gives as its reason no word that every bug report has', async (t) => {
  const board = await newBoard(t, CART_FILES);
  addHistory(board.root);
  await board.bug('Bug: reminders arrive late');
  const brief = await sessionOn(board).prompt('Bug: the reminders arrive late again');
  assert.match(brief, /Why: "shares [^"]*reminders/);
  assert.doesNotMatch(brief, /Why: .*Bug/);
});

test('a commit whose code is gone is not named', async (t) => {
  const board = await newBoard(t, CART_FILES);
  addHistory(board.root);
  git(writeFiles(board.root, { 'src/fax.ts': 'export function dialFax() {\n  return 1;\n}\n' }), 'add', '-A');
  git(board.root, 'commit', '-qm', 'Fix the dialFax crash on a busy line', '--date', '2021-01-01T00:00:00Z');
  await board.call('board_context', { task: 'Wait for the index' });
  const bug = 'dialFax is broken: it crashes with an error on a busy line';
  assert.match(await sessionOn(board).prompt(bug), /Fix the dialFax crash/);
  rmSync(join(board.root, 'src/fax.ts'));
  assert.equal(await sessionOn(board, 'next').prompt(bug), '');
});

test('a follow-up that edits for another cause loses neither cause', async (t) => {
  for (const prompt of ['fix that one too', 'The checkout total is wrong when a coupon is applied twice']) {
    const board = await newBoard(t, CART_FILES);
    const session = sessionOn(board);
    await debugCart(session, board.root);
    await session.prompt(prompt);
    await edit(session, board.root, 'items.length', 'new Set(items).size');
    await session.stop('Cause: duplicate rows were counted separately');
    const causes = (await preview(board)).fixes.map(({ cause }) => cause);
    assert.deepEqual(causes.sort(), ['duplicate rows were counted separately', CAUSE], prompt);
  }
});

test('a fix whose check passed still stands when its cause is ruled out for another error in like words', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const entry_id = await debugCart(sessionOn(board), board.root);
  const next = sessionOn(board, 'next');
  await next.prompt('The checkout total is wrong when a coupon is applied twice');
  await run(next, 'npm test', failure('cart.test.ts > two coupons', '800 to be 900'));
  await edit(next, board.root, 'items.length', 'new Set(items).size');
  await next.stop(`Cause: duplicate rows were counted separately\nRuled out: ${CAUSE}`);
  assert.equal((await board.call('board_get_entry', { entry_id })).outcome, 'the failing command then passed');
});

test("a fix is named for the user's words and the source file, though its test failed and was edited first", async (t) => {
  const board = await newBoard(t, { ...CART_FILES, 'tests/cart.test.ts': 'old\n' });
  const session = sessionOn(board);
  const words = 'A discount, e.g. ten percent of 999, gives 899';
  await session.prompt(words);
  await run(session, 'npm test', FAILING);
  await edit(session, board.root, 'old', 'expect(total(cart))', {}, 'tests/cart.test.ts');
  await edit(session, board.root, 'Math.floor', 'Math.round');
  await session.stop(DIAGNOSIS);
  const [{ title, files }] = (await preview(board)).fixes;
  assert.deepEqual([title, files], [words, [CART, 'tests/cart.test.ts']]);
  const { stdout } = cli(board.root, ['promote']);
  assert.match(stdout, /\n {4}Error: .*\n {6}AssertionError/);
  assert.doesNotMatch(stdout, /Your words/);
  assert.match(cli(board.root, ['status']).stdout, /1 fix is kept in this clone/);
});

test('a finding is no longer called an open bug once a later fix reads like it, and promotion says so', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const other = `Left unfixed: ${CART} ignores quantities when it counts rows`;
  await sessionOn(board, 'finder').stop(`${LEFT}\n${other}`);
  const told = async (id: string) => JSON.stringify(await edit(sessionOn(board, id), board.root, 'sum', 'sum'));
  assert.match(await told('before'), /a cent short/);
  const id = await debugCart(sessionOn(board), board.root);
  const after = await told('after');
  assert.match(after, /ignores quantities/);
  assert.doesNotMatch(after, /a cent short/);
  assert.doesNotMatch(await sessionOn(board, 'asks').prompt(SYMPTOM), /a cent short/);
  const hints = (await preview(board)).findings.map(({ may_be_fixed_by }) => may_be_fixed_by);
  assert.deepEqual(hints, [id, undefined]);
});

test('waiting findings open one session, and another only when they have changed', async (t) => {
  const board = await newBoard(t, CART_FILES);
  await sessionOn(board).stop(LEFT);
  assert.match(sessionOn(board, 'two').start(), /Waiting for promotion: 1 finding/);
  assert.doesNotMatch(sessionOn(board, 'three').start(), /Waiting|session_id/);
  await sessionOn(board).stop('Left unfixed: src/mail.ts sends the receipt twice');
  assert.match(sessionOn(board, 'four').start(), /Waiting for promotion: 2 findings/);
});

test('promotion names the worktrees in which other findings wait', SHARED_ONLY, async (t) => {
  const board = await newBoard(t, CART_FILES);
  const other = worktreeOf(board.root, 'next');
  await sessionOn(board, 'there', other).stop(LEFT);
  const { elsewhere } = await preview(board);
  assert.deepEqual(elsewhere, [{ root: other, findings: 1 }]);
  assert.match(cli(board.root, ['promote']).stdout, /other worktrees.*\n.*1 finding/);
  assert.equal(cli(other, ['promote', '--yes']).status, 0);
  assert.equal((await preview(board)).elsewhere, undefined);
});
