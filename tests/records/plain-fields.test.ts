import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readPlainFields } from '../../src/records/frontmatter/plain-fields.ts';
import { readAnyFields } from '../../src/records/frontmatter/read.ts';
import { locateFrontmatter } from '../../src/records/frontmatter/spans.ts';
import { newRecord } from '../../src/records/frontmatter/write.ts';
import { awkwardText, SEEDED } from './awkward-text.ts';

/** Whether the quick path took the text. If it did, the library must agree. */
function isReadAlike(text) {
  const span = locateFrontmatter(text);
  const plain = readPlainFields(text, span);
  if (plain) assert.deepEqual(Object.entries(plain), Object.entries(readAnyFields(text, span)), JSON.stringify(text));
  return plain !== undefined;
}

const piece = fc.constantFrom(...'ab1_ \t,:#-./@+"\'\\[]{}|>&*!%?~`é字\u00a0\u0085😀', 'null', ', ', ': ', ' #', '\\"');
const word = fc.string({ unit: fc.oneof(piece, fc.constantFrom('a', 'B', '0')), maxLength: 5 });
const value = fc.oneof(
  word,
  word,
  awkwardText,
  word.map((text) => `"${text}"`),
  fc.array(word, { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
);
const key = fc.constantFrom('id', 'title', 'affects', 'status', 'files', 'pattern', 'discovered_at', 'Title', 'owner');

test('the quick path reads typed frontmatter as the YAML library does, or leaves it alone', () => {
  const lines = fc.array(fc.tuple(key, value), { minLength: 1, maxLength: 2 });
  const typed = fc.tuple(lines, fc.constantFrom('\n', '\r\n', '\r'), fc.constantFrom('', '\uFEFF', '\n'));
  const texts = fc
    .sample(typed, { ...SEEDED, numRuns: 20_000 })
    .map(([fields, eol, lead]) => lead + ['---', ...fields.map((field) => field.join(': ')), '---', ''].join(eol));
  assert.ok(texts.filter(isReadAlike).length > 1000);
});

test('the quick path agrees with the library on each space, control, mark of punctuation and sampled letter', () => {
  const taken = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code))
    .filter((one, code) => code % 100 === 0 || /[\p{Z}\p{C}\p{P}]/u.test(one))
    .filter((one) => isReadAlike(`---\ntitle: ${one}a${one}\nsource: "${one}"\nfiles: [${one}, a${one}]\n---\n`));
  assert.ok(taken.includes('。'));
});

test('the frontmatter that we write takes the quick path', () => {
  const fields = { id: 'B001', type: 'bug', title: 'Cart: "total" is 0', discovered_at: '2026-01-01T10:00:00Z' };
  assert.ok(isReadAlike(newRecord({ ...fields, affects: 'src/a.ts', files: ['src/a.ts', 'b c.md'] }, ['Body'])));
});
