import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { foldText, readTerms } from '../../src/page/browser/search/terms.ts';

const PIECES = [...'ab1 -_*`\'"“”()[\\.+?$é日'.split(''), 'B94', 'p1', '😀', 'ﬁ'];

test('whatever is pasted from a text into the search finds that text', () => {
  const pasted = fc.array(fc.constantFrom(...PIECES), { maxLength: 20 }).map((pieces) => pieces.join(''));
  const isFound = (text: string) => readTerms(text).every(({ pattern }) => pattern.test(foldText(`x ${text} y`)));
  fc.assert(fc.property(pasted, isFound), { seed: 16, numRuns: 2000 });
});

test('a phrase of dashes does not stall on a rule of dashes', () => {
  const [{ pattern }] = readTerms(`"${'- '.repeat(20)}x"`);
  assert.equal(pattern.test('-'.repeat(200)), false);
});
