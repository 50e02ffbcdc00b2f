import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tokenize } from '../../src/search/terms/tokenize.ts';

test('inflections share a term and stop words have none', () => {
  assert.deepEqual(tokenize("The uploads weren't failing"), tokenize('upload fails'));
});

test('an identifier gives its whole and its parts, in any naming style', () => {
  for (const name of ['parseHTTPBlock', 'parse_http_block', 'PARSE_HTTP_BLOCK']) {
    assert.deepEqual(tokenize(name), ['parsehttpblock', 'pars', 'http', 'block']);
  }
});

test('the plural of an acronym stays one word', () => {
  assert.deepEqual(tokenize('URLs'), tokenize('url'));
});

test('text without spaces becomes bigrams, apart from the Latin words inside it', () => {
  assert.deepEqual(tokenize('登录超时'), ['登录', '录超', '超时']);
  assert.deepEqual(tokenize('在redis超时。エラー'), ['在', ...tokenize('redis'), '超时', 'エラ', 'ラー']);
});

test('case, width, composition and Latin accents do not matter', () => {
  assert.deepEqual(tokenize('ＣＡＦÉ ｴﾗｰ ОШИБКА'), tokenize('cafe エラー ошибка'));
  assert.deepEqual(tokenize('データ café'.normalize('NFD')), tokenize('データ café'));
});

test('a megabyte without a space gives short terms', () => {
  for (const unit of ['a', 'aB', '_', '超', 'é']) {
    assert.ok(tokenize(unit.repeat(1_000_000 / unit.length)).every((term) => term.length <= 64));
  }
});
