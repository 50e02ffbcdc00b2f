import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import { CART_FILES, CAUSE, DEAD_END, debugCart, SYMPTOM, SYMPTOM_AGAIN } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { cli, newBoard } from '../support/product.ts';
import { commitAll, commitOnDay, writeFiles } from '../support/scratch.ts';
import { servedPage, writtenPage } from './pages.ts';
import { emptyBoard } from './sample-board.ts';

/** All that a page holds, with its packed texts unpacked. */
function readWhole(html: string) {
  const packed = [...html.matchAll(/"texts":"([^"]+)"/g)].map(([, text]) => inflateSync(Buffer.from(text, 'base64')));
  assert.ok(packed.length >= 2);
  return [html, ...packed].join('\n');
}

const fetchWhole = async (url: string | URL) => readWhole(await (await fetch(url)).text());

test('findings, fixes and briefs reach the owner of a served page, and no file or other reader', async (t) => {
  const agent = await newBoard(t, CART_FILES);
  const { root } = agent;
  await agent.call('board_capture_finding', {
    kind: 'bug',
    title: 'The export skips a row',
    evidence: 'Row 7 is lost.',
  });
  const fix = await debugCart(sessionOn(agent), root);
  // A commit that carries the fix must not bring the fix's words with it.
  commitAll(root, 'Fix the rounding');
  assert.ok((await sessionOn(agent, 'session-two').prompt(SYMPTOM_AGAIN)).includes(CAUSE));
  const secrets = [
    'The export skips a row',
    'Row 7 is lost',
    fix,
    CAUSE,
    DEAD_END,
    SYMPTOM,
    SYMPTOM_AGAIN,
    'may bear on',
  ];
  const findIn = (page: string) => secrets.filter((secret) => page.includes(secret));

  const { url } = await servedPage(t, root);
  assert.deepEqual(findIn(await fetchWhole(url)), secrets);
  for (const other of ['/', '/?key=', `/?key=${'0'.repeat(32)}`])
    assert.deepEqual(findIn(await fetchWhole(new URL(other, url))), []);
  const events = (await fetch(new URL('/events', url))).body.pipeThrough(new TextDecoderStream());
  let streamed = '';
  for await (const chunk of events) {
    streamed += chunk;
    if (/"activity":.*\n\n/.test(streamed)) break;
  }
  assert.deepEqual(findIn(readWhole(streamed)), []);
  if (process.platform !== 'win32')
    assert.equal(statSync(join(root, '.git/engineering-board/page-key')).mode & 0o77, 0);

  for (const html of [readFileSync(new URL(writtenPage(root)), 'utf8'), cli(root, ['view', '--stdout']).stdout]) {
    const page = readWhole(html);
    assert.match(page, /Fix the rounding/);
    assert.deepEqual(findIn(page), []);
    assert.doesNotMatch(page, new RegExp(`session-one|session-two|${new URL(url).searchParams.get('key')}`));
  }
});

test('a secret in a hunk is masked', () => {
  const root = emptyBoard();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  for (const [at, when] of ['on retry', 'after a timeout', 'on restart'].entries()) {
    const code = `function charge() {\n  const token = '${token}';\n  sendOnce(idempotencyKey, attempt${at});\n${'  markCharged();\n'.repeat(at + 1)}}\n`;
    commitOnDay(writeFiles(root, { 'pay/charge.ts': code }), at * 10, `Fix duplicate charge ${when}`);
  }
  const page = readWhole(cli(root, ['view', '--stdout']).stdout);
  assert.match(page, /const token = '\[masked\]'/);
  assert.ok(!page.includes(token));
});
