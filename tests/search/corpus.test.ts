import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Corpus, type Document } from '../../src/search/index/corpus.ts';
import { type Query, rank } from '../../src/search/rank.ts';
import { search } from '../../src/search/search.ts';
import { tokenize } from '../../src/search/terms/tokenize.ts';
import { pack, unpack } from '../../src/store/packing.ts';
import { corpusOf, DAY, keysFor } from './documents.ts';

const save = (corpus) => {
  const [bytes, ...arrays] = pack(corpus.pack());
  return [bytes, Buffer.concat(arrays)];
};
const load = (parts) => Corpus.unpack(unpack(...parts));

const SEEDED = { seed: 1, numRuns: 150 };
const PATHS = ['src/cart.ts', 'tests/cart.test.ts', 'cart.ts', 'src/login.ts', 'src', 'docs/a.md'];
const WORDS = ['login', 'timeouts', 'cart', 'getUser', 'user', 'the', '登录超时', '超时', '\n', ...PATHS];

const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((words) => words.join(' '));
const files = fc.array(fc.constantFrom(...PATHS), { maxLength: 3 });
const key = fc.nat(19).map(String);
const time = fc.nat(3).map((days) => days * DAY);
const document: fc.Arbitrary<Document> = fc.record({ key, title: text, body: text, files, time });
const documents = fc.uniqueArray(document, { selector: (each) => each.key, maxLength: 20, size: 'max' });
const query: fc.Arbitrary<Query> = fc.record({ text, files });

function build(all: Iterable<Document>): Corpus {
  const corpus = new Corpus();
  for (const each of all) corpus.add(each);
  return corpus;
}

function answer(corpora: Corpus[], asked: Query, limit = 20): unknown[] {
  return rank(corpora, asked, { limit }).map((hit) => ({ ...hit, corpus: undefined }));
}

test('any history of adding, removing and reloading answers like a fresh corpus', () => {
  const steps = fc.array(fc.oneof(document, document, key, fc.constant(null)), { maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(steps, query, (history, asked) => {
      let corpus = new Corpus();
      const expected = new Map<string, Document>();
      for (const step of history) {
        if (step === null) corpus = load(save(corpus));
        else if (typeof step === 'string') {
          corpus.remove(step);
          expected.delete(step);
        } else {
          corpus.add(step);
          expected.set(step.key, step);
        }
        answer([corpus], asked);
      }
      const fresh = build([...expected.values()].reverse());
      assert.deepEqual([...corpus.keys()].sort(), [...expected.keys()].sort());
      assert.deepEqual(answer([corpus], asked), answer([fresh], asked));
      assert.deepEqual(search(corpus, asked.text), search(fresh, asked.text));
    }),
    SEEDED,
  );
});

test('two corpora rank like their union, and a limit only cuts the list', () => {
  fc.assert(
    fc.property(documents, fc.nat(20), query, (all, cut, asked) => {
      const whole = answer([build(all)], asked);
      // The gate asks how large a hit's own corpus is, so only its verdict may differ.
      const unjudged = (hits: typeof whole) => hits.map(({ likelihood, strong, ...hit }) => hit);
      assert.deepEqual(unjudged(answer([build(all.slice(cut)), build(all.slice(0, cut))], asked)), unjudged(whole));
      assert.deepEqual(answer([build(all)], asked, 2), whole.slice(0, 2));
    }),
    SEEDED,
  );
});

test('search finds exactly the documents that hold every term', () => {
  fc.assert(
    fc.property(documents, text, (all, wanted) => {
      const terms = tokenize(wanted);
      const holders = all.filter((each) => {
        const held = tokenize([each.title, each.body, ...each.files].join(' '));
        return terms.length > 0 && terms.every((term) => held.includes(term));
      });
      assert.deepEqual(search(build(all), wanted).sort(), holders.map((each) => each.key).sort());
    }),
    SEEDED,
  );
});

test('any text finds itself after a reload, with a likelihood and a reason', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...WORDS)) }), (title) => {
      const corpus = load(save(corpusOf({ [title]: { title, files: [title] } })));
      const [hit] = rank([corpus], { text: title, files: [title] }, { limit: 1 });
      assert.ok(corpus.has(title));
      if (tokenize(title).length > 0) assert.ok(Number.isFinite(hit?.likelihood) && hit?.why);
    }),
    SEEDED,
  );
});

test('a corpus that was read grows without changing the bytes that it still uses', () => {
  const parts = save(corpusOf({ a: 'Login fails' }));
  const before = Buffer.concat(parts);
  const corpus = load(parts);
  corpus.add({ key: 'b', title: 'Login hangs', body: '', files: [], time: 0 });
  assert.deepEqual(keysFor(corpus, 'login').sort(), ['a', 'b']);
  assert.deepEqual(Buffer.concat(parts), before);
});

test('removed documents do not pile up', () => {
  const corpus = corpusOf({ a: 'Kept' });
  for (let round = 0; round < 1000; round++) {
    corpus.add({ key: 'b', title: `word${round}`, body: '', files: [`file${round}`], time: 0 });
  }
  assert.ok(Buffer.concat(save(corpus)).length < 1000);
});
