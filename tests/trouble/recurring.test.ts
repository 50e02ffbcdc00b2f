import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DAY_MS } from '../../src/common/dates.ts';
import { findRecurrences } from '../../src/trouble/recurring.ts';

const PLACES = ['refunds', 'invoices', 'coupons'];
const fixesTo = (file, words) => PLACES.map((place) => ({ title: `Fix ${words} in ${place}`, files: [file] }));
const scattered = (words, count) =>
  Array.from({ length: count }, (_, at) => ({ title: `Fix ${words}`, files: [`web/part${at}.ts`] }));

function groupsAmong(...fixes) {
  const commits = fixes
    .flat()
    .map((fix, order) => ({ ...fix, hash: `${order}`, body: '', order, time: order * DAY_MS, isFix: true }));
  return findRecurrences(commits).map(({ words }) => words.join(' '));
}

test('words that belong to one file make a group', () => {
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'rounding')), ['rounding']);
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'cent rounding'), scattered('cent rounding', 3)), [
    'cent rounding',
  ]);
});

test('an area, a bare symptom or a name from the code makes none', () => {
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'dark theme'), scattered('dark theme', 9)), []);
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'text'), scattered('text', 3)), []);
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'crash')), []);
  assert.deepEqual(groupsAmong(fixesTo('api/total.ts', 'PriceList')), []);
});
