import assert from 'node:assert/strict';
import { test } from 'node:test';
import { search } from '../../src/search/search.ts';
import { corpusOf } from './documents.ts';

test('search needs every term, from any field, and puts titles first', () => {
  const corpus = corpusOf({
    body: { title: 'Slow page', body: 'a timeout', files: ['src/login.ts'] },
    partial: 'Login is broken',
    title: 'Login timeouts',
  });
  assert.deepEqual(search(corpus, 'the login timeout'), ['title', 'body']);
  corpus.remove('title');
  assert.deepEqual(search(corpus, 'login timeout'), ['body']);
});

test('search finds a word or one character inside text without spaces', () => {
  const corpus = corpusOf({ a: '登录超时', b: '锁', c: '导出失败' });
  for (const text of ['超时', '登', '时', '超 登录']) assert.deepEqual(search(corpus, text), ['a'], text);
  assert.deepEqual(search(corpus, '锁'), ['b']);
  assert.deepEqual(search(corpus, '超 败'), []);
});

test('a text without terms finds nothing', () => {
  assert.deepEqual(search(corpusOf({ a: 'The page' }), 'the ?'), []);
});
