import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findDefinedName } from '../../src/common/definitions.ts';
import { classifyFile } from '../../src/common/file-kinds.ts';
import { loadHistory } from '../../src/history/history.ts';
import { cleanMessages, readRevert } from '../../src/history/message.ts';
import { openOwnCheckout } from '../../src/store/checkout.ts';
import { cli, cliJson, newBoard } from '../support/product.ts';
import { commitAll, filesUnder, git, repository, writeFiles } from '../support/scratch.ts';

const commit = (root: string, message: string, files: Record<string, string>) =>
  commitAll(writeFiles(root, files), message);
const ids = ({ incidents }) => incidents.map(({ id }) => id);

const cart = (rounding: string, shipping = 'flatRate') => `export class Cart {
  applyDiscount(price: number): number {
    const share = price / 3;
    if (share > 0) {
      return ${rounding}(share);
    }
    return 0;
  }

  addShipping(price: number): number {
    return price + ${shipping};
  }
}
`;

test('a commit is found by the identifiers and the method that it changed, whatever the configuration', async (t) => {
  const { root, call } = await newBoard(t, { 'src/cart.ts': cart('Math.round') });
  git(root, 'config', 'diff.default.xfuncname', '^nothing$');
  git(root, 'config', 'diff.mnemonicPrefix', 'true');
  git(root, 'config', 'diff.context', '20');
  const origin = commit(root, 'Tidy up', {
    'CHANGELOG.md': 'Tidied.\n',
    'a/cart.test.ts': "test('coupons are never negative', () => {});\n",
    'src/cart.ts': cart('truncateCents'),
  });
  const other = commit(root, 'Tidy more', { 'src/cart.ts': cart('truncateCents', 'zoneRate') });

  const context = await call('board_context', { task: 'truncateCents loses a cent in applyDiscount()' });
  const [first] = context.incidents;
  assert.equal(first.id, origin);
  assert.deepEqual(first.functions, ['applyDiscount']);
  assert.deepEqual(first.files, ['src/cart.ts', 'a/cart.test.ts', 'CHANGELOG.md']);
  assert.match(first.why, /changed applyDiscount; shares "truncateCents"/);
  assert.equal(context.indexing, undefined);
  assert.equal(context.likely_files[0].path, 'src/cart.ts');
  assert.match(context.likely_files[0].why, /has applyDiscount/);
  assert.deepEqual(ids(await call('board_context', { task: 'negative coupons' })), [origin]);
  assert.equal(ids(await call('board_context', { task: 'zoneRate is undefined' }))[0], other);
});

test('a one-shot call saves the diffs, and a later one adds only the new commit', () => {
  const root = repository({ 'src/cart.ts': cart('Math.round') });
  cli(root, ['setup']);
  const origin = commit(root, 'Tidy up', { 'src/cart.ts': cart('truncateCents') });
  assert.match(cli(root, ['context', 'truncateCents']).stdout, /Likely files\n {2}src\/cart\.ts/);
  const blob = git(root, 'rev-parse', 'HEAD:src/cart.ts');
  const next = commit(root, 'Add a pager', { 'src/pager.ts': 'export const pageOffset = 1;\n' });
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)), { force: true });
  assert.deepEqual(ids(cliJson(root, ['context', 'truncateCents'])), [origin]);
  assert.deepEqual(ids(cliJson(root, ['context', 'pageOffset'])), [next]);
});

test('messages can be searched while diffs are still being read', async (t) => {
  const root = repository({ 'src/cart.ts': cart('Math.round') });
  const checkout = openOwnCheckout(root);
  const timer = setInterval(() => undefined, 1000);
  t.after(() => clearInterval(timer));
  let history = await loadHistory(checkout, { wait: false });
  while (!history.index) history = await new Promise(setImmediate).then(() => loadHistory(checkout, { wait: false }));
  assert.deepEqual(history.indexing, { commits: 1, diffs_read: 0 });
  assert.equal(history.index.corpus.size, 1);
  assert.equal((await loadHistory(checkout, { wait: true })).indexing, undefined);
});

test('an unreadable file costs only the diff of its own commit', async (t) => {
  const { root, call } = await newBoard(t);
  const before = commit(root, 'One', { 'a.ts': 'const alphaValue = 1;\n' });
  commit(root, 'Two', { 'b.ts': 'const betaValue = 1;\n' });
  const after = commit(root, 'Three', { 'c.ts': 'const gammaValue = 1;\n' });
  const blob = git(root, 'rev-parse', 'HEAD:b.ts');
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)), { force: true });
  rmSync(join(root, 'b.ts'));
  const context = await call('board_context', { task: 'alpha beta gamma' });
  assert.deepEqual(ids(context).sort(), [before, after].sort());
  assert.match(context.warnings.join(), /the changed lines of some commits/);
});

test('generated files and secrets are neither indexed nor shown', async (t) => {
  const { root, call } = await newBoard(t);
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const hash = commit(root, 'Wire it up', {
    'src/client.ts': `const token = '${token}';\nconst password = 'Tr0ub4dor3x';\nconnectUpstream();\n`,
    'src/schema.ts': '// Code generated by a tool. DO NOT EDIT.\nconst zebrafish = 1;\n',
    'package-lock.json': '{ "zebrafish": 1 }\n',
    'sessions/one.jsonl': '{ "text": "zebrafish" }\n',
  });
  assert.deepEqual(ids(await call('board_context', { task: `zebrafish ${token} Tr0ub4dor3x` })), []);
  const shown = cli(root, ['get', hash.slice(0, 9)]).stdout + cli(root, ['context', 'connectUpstream']).stdout;
  assert.match(shown, /\+const token = '\[masked\]';/);
  assert.match(shown, /Left out: generated.*package-lock\.json/);
  assert.doesNotMatch(shown + JSON.stringify(filesUnder(join(root, '.git/engineering-board'))), /a1B2|Tr0ub|zebraf/i);
});

test('get shows the source hunks of a commit first, and says what it cut', async (t) => {
  const { root, call } = await newBoard(t, { 'src/cart.ts': cart('Math.round') });
  const prose = Array.from({ length: 100 }, (_, line) => `This is line ${line} of a long page about the cart.\n`).join(
    '',
  );
  const hash = commit(root, 'Truncate discounts\n\nCause: thirds do not add up.', {
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`docs/${name}.md`, prose])),
    'src/cart.ts': cart('truncateCents'),
  });
  const shown = await call('board_get_entry', { entry_id: hash.slice(0, 7) });
  assert.deepEqual([shown.id, shown.body, shown.functions], [hash, 'Cause: thirds do not add up.', ['applyDiscount']]);
  assert.match(shown.diff, /^--- src\/cart\.ts\n@@[^+]*\+[^+]*\+ +return truncateCents/);
  assert.match(shown.diff, /… 40 more lines/);
  assert.ok(shown.diff.length <= 6000);
  assert.match(shown.cut, /hunks? of .*docs\/c\.md/);
  await assert.rejects(call('board_get_entry', { entry_id: 'abcdef1234' }), /abcdef1234/);
});

test('a commit, pull request or ticket that the task names comes first, even at the end of a long log', async (t) => {
  const { root, call } = await newBoard(t);
  const request = commit(root, 'Reword the footer (#412)', { 'footer.ts': 'one\n' });
  const ticket = commit(root, 'SHOP-77: Move the logo', { 'logo.ts': 'two\n' });
  commit(root, 'Read UTF-8 names', { 'names.ts': 'three\n' });
  const fix = commit(root, 'Fix invoice rounding', { 'invoice.ts': 'roundInvoice();\n' });
  const log = 'pulling a layer\n'.repeat(1000);
  for (const [name, expected] of [
    ['#412', request],
    ['https://example.invalid/shop/pull/412', request],
    ['SHOP-77', ticket],
    [ticket.slice(0, 8), ticket],
    ['UTF-8', fix],
  ]) {
    const context = await call('board_context', { task: `Invoice rounding is wrong\n${log}see ${name}` });
    assert.equal(ids(context)[0], expected, name);
  }
});

test('"broken since" a release favours the commits after its tag', async (t) => {
  const { root, call } = await newBoard(t);
  const old = commit(root, 'Fix invoice rounding', { 'invoice.ts': 'roundInvoice();\n' });
  git(root, 'tag', 'v8.4.1');
  const later = commit(root, 'Speed up invoices', { 'invoice.ts': 'roundInvoice();\ncacheInvoice();\n' });
  assert.equal(ids(await call('board_context', { task: 'Invoice rounding is broken since 9.9' }))[0], old);
  const [first] = (await call('board_context', { task: 'Invoice rounding is broken since 8.4.1' })).incidents;
  assert.equal(first.id, later);
  assert.match(first.why, /came after v8\.4\.1/);
});

test('a squash that lists a revert is not one', () => {
  const line = `This reverts commit ${'a'.repeat(40)}.`;
  assert.equal(
    readRevert({ title: 'Add search (#9)', body: `* Try a cache\n\n* Revert "Try a cache"\n\n${line}` }),
    undefined,
  );
  assert.equal(readRevert({ title: 'Drop the cache', body: `It served stale pages.\n\n${line}` })?.hashes.length, 1);
});

test('trailers and squash clutter go, and what the author says stays', () => {
  const said = 'Cause: a stale lock\nRuled-out: DNS\nFixes B002';
  const clutter =
    '* wip\n\n* wip\n\n---------\n\nTool-Checkpoint: 0a1b2c3d4e5f\nGenerated with [A Tool](https://example.invalid)';
  const [message] = cleanMessages([`Title\n\n${said}\n\n${clutter}`], (text) => text);
  assert.equal(message?.body, `${said}\n\n* wip`);
});

test('definitions are told from calls and statements', () => {
  for (const line of [
    '    async def total(self):',
    'func (c *Cart) total() int {',
    'export const total = async (cart) => {',
    '  private static int total(List<Item> items) {',
    'pub(crate) fn total<T>(items: T) {',
    'static int total(struct cart *cart)',
  ])
    assert.equal(findDefinedName(line), 'total', line);
  for (const line of ['  if (total(cart)) {', '  total(cart);', "  test('total', () => {", 'const total = 3;'])
    assert.equal(findDefinedName(line), undefined, line);
});

test('files are told apart by their paths', () => {
  const paths = ['src/transcript.go', 'src/cart_test.go', 'docs/conf.py', 'web/dist/app.js', 'transcripts/day.md'];
  assert.deepEqual(paths.map(classifyFile), ['source', 'test', 'other', 'generated', 'generated']);
});
