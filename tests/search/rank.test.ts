import assert from 'node:assert/strict';
import { test } from 'node:test';
import { rank } from '../../src/search/rank.ts';
import { corpusOf, DAY, hitsFor, keysFor } from './documents.ts';

test('a document that shares no word and no file is not a hit', () => {
  const corpus = corpusOf({ a: { title: 'Login times out', files: ['src/auth.ts'] } });
  assert.deepEqual(keysFor(corpus, 'invoice rounding', ['src/billing.ts']), []);
  assert.deepEqual(keysFor(corpus, ''), []);
  assert.deepEqual(keysFor(corpusOf({}), 'login'), []);
});

test('a word in the title counts for more than one in the body', () => {
  const corpus = corpusOf({ a: { title: 'Slow page', body: 'deadlock' }, b: { title: 'Deadlock', body: 'slow page' } });
  assert.deepEqual(keysFor(corpus, 'deadlock'), ['b', 'a']);
});

test('between equal matches the newer and the heavier come first', () => {
  const title = 'Cache is stale';
  assert.deepEqual(keysFor(corpusOf({ a: { title }, b: { title, time: DAY } }), 'stale'), ['b', 'a']);
  assert.deepEqual(keysFor(corpusOf({ a: { title, weight: 0.8 }, b: { title } }), 'stale'), ['b', 'a']);
});

test('an old document that fits beats many new ones that fit loosely', () => {
  const corpus = corpusOf({ old: 'Webhook retry sends duplicate invoices' });
  for (let day = 1; day <= 300; day++) {
    corpus.add({ key: `new${day}`, title: `Restyle invoices, step ${day}`, body: '', files: [], time: day * DAY });
  }
  assert.equal(keysFor(corpus, 'duplicate invoices after a webhook retry')[0], 'old');
});

test('a path in the task matches, however it is written', () => {
  const corpus = corpusOf({
    a: { files: ['app/cart/total.ts'] },
    b: { files: ['app/order/total.ts'] },
    c: { files: ['total.ts'] },
  });
  for (const text of [
    'see app/cart/total.ts.',
    'at sum (/home/me/shop/app/cart/total.ts:41:7)',
    'File "C:\\shop\\app\\cart\\total.ts", line 3',
    '`../cart/total.ts:12`',
    '请看app/cart/total.ts的问题',
  ]) {
    const withFiles = hitsFor(corpus, text).filter(({ files }) => files.length > 0);
    assert.deepEqual(
      withFiles.map(({ files }) => files),
      [['app/cart/total.ts']],
      text,
    );
  }
});

test("a source's test ranks under the source and over a mere mention", () => {
  const corpus = corpusOf({
    mention: { files: ['docs/cart-and-more.md'] },
    source: { files: ['shop/cart.py'] },
    test: { files: ['checks/test_cart.py'] },
  });
  assert.deepEqual(keysFor(corpus, '', ['./shop/cart.py']), ['source', 'test', 'mention']);
});

test('a document that names a folder matches the files inside it', () => {
  const [hit] = hitsFor(corpusOf({ a: { files: ['src/auth/'] } }), '', ['src/auth/token.ts']);
  assert.deepEqual(hit?.files, ['src/auth']);
});

test('without files, a match in the same code as other matches comes first', () => {
  const corpus = corpusOf({
    a: { title: 'Timeout one', files: ['docs/faq.md'] },
    b: { title: 'Timeout two', files: ['net/pool.go'] },
    lead: { title: 'Socket timeout', files: ['net/pool.go'] },
  });
  assert.deepEqual(keysFor(corpus, 'socket timeout'), ['lead', 'b', 'a']);
});

test('a hit gives the words as typed, most telling first, and its files', () => {
  const corpus = corpusOf({ a: { title: 'Deadlock in job', files: ['lib/queue.rb'] }, b: 'Job is slow' });
  const [hit] = hitsFor(corpus, 'Jobs keep DEADLOCKING, many jobs', ['lib/queue.rb']);
  assert.deepEqual(hit?.words, ['DEADLOCKING', 'Jobs']);
  assert.equal(hit?.why, 'shares "DEADLOCKING", "Jobs"; touched lib/queue.rb');
});

test('of a sentence without spaces, only the stretch that matched is shown', () => {
  assert.deepEqual(hitsFor(corpusOf({ a: '登录超时' }), '帮我看看为什么登录超时了')[0]?.words, ['登录超时']);
});

test('the limit counts accepted documents only', () => {
  const entries = corpusOf({ a: 'Stale cache', b: 'Stale cache on deploy' });
  const commits = corpusOf({ a: 'Stale' });
  const accept = (_key: string, corpus: unknown): boolean => corpus === commits;
  const query = { text: 'stale cache', files: [] };
  assert.equal(rank([entries, commits], query, { limit: 1, accept })[0]?.corpus, commits);
  assert.equal(rank([entries, commits], query, { limit: 2 }).length, 2);
  assert.deepEqual(rank([entries], query, { limit: 0 }), []);
});
