import assert from 'node:assert/strict';
import { test } from 'node:test';
import { summarizePatch } from '../../src/history/diffs/change.ts';
import { Corpus } from '../../src/search/index/corpus.ts';
import { rank } from '../../src/search/rank.ts';
import { corpusOf, DAY, hitsFor } from './documents.ts';

// The entries and prompts are model-written.
const ENTRIES = {
  avatar: { title: 'Avatar upload hangs on Safari', body: 'The progress event never fires.' },
  token: {
    title: 'Deploy stops halfway',
    body: 'The log ends with `x509: certificate has expired or is not yet valid`.',
  },
  chinese: { title: '库存数量显示为负数', body: '两个请求同时扣减库存。' },
  japanese: { title: '画像のアップロードが失敗する', body: '一時ファイルの権限が不足していました。' },
  tests: { title: 'Run the tests in random order', body: 'Commit the seed.' },
  bug: { title: 'Fix bug in pager' },
  commit: { title: 'Commit fails' },
};

const SAME_SYMPTOM = [
  ['avatar', 'can you look into why the avatar upload is hanging?'],
  ['token', 'what is this? x509: certificate has expired or is not yet valid'],
  ['chinese', '请帮我查一下为什么库存会显示负数'],
  ['japanese', '画像をアップロードすると失敗するので、原因を調べてもらえますか'],
] as const;

function strongKeys(corpus: Corpus, text: string, files: string[] = []): string[] {
  return hitsFor(corpus, text, files).flatMap(({ key, strong }) => (strong ? key : []));
}

function boardOfThirty(): Corpus {
  const corpus = corpusOf(ENTRIES);
  for (let day = 1; corpus.size < 30; day++) {
    corpus.add({ key: `n${day}`, title: `Widget ${day} is misaligned`, body: '', files: [], time: day * 20 * DAY });
  }
  return corpus;
}

for (const [key, prompt] of SAME_SYMPTOM) {
  test(`on a small board, "${prompt}" is strong`, () => {
    assert.deepEqual(strongKeys(corpusOf({ [key]: ENTRIES[key] }), prompt), [key]);
    assert.deepEqual(strongKeys(boardOfThirty(), prompt), [key]);
  });
}

test('everyday prompts are weak even beside entries that use their words', () => {
  const boards = [boardOfThirty(), ...Object.values(ENTRIES).map((entry) => corpusOf({ entry }))];
  for (const prompt of ['commit this', 'run the tests', 'fix the bug', '运行测试', 'テストを実行してください']) {
    for (const board of boards) assert.deepEqual(strongKeys(board, prompt), [], prompt);
  }
});

test('a quoted error line is strong in the middle of a long log', () => {
  const noise = Array.from({ length: 150 }, (_, index) => `pulling layer${index} done`).join('\n');
  const log = `${noise}\nx509: certificate has expired or is not yet valid\n${noise}`;
  assert.deepEqual(strongKeys(boardOfThirty(), log), ['token']);
});

test('a shared file alone is weak', () => {
  const corpus = corpusOf({ a: { title: 'Session renewal races', files: ['src/session-renewal.ts'] } });
  assert.deepEqual(
    hitsFor(corpus, 'go ahead', ['src/session-renewal.ts']).map(({ strong }) => strong),
    [false],
  );
});

/** Three hundred commits with diffs, of which one changed how sessions are renewed. */
function longHistory(): Corpus {
  const corpus = new Corpus();
  const add = (key: string, title: string, path: string, name: string, line: string): void => {
    corpus.add({ key, title, body: '', files: [path], time: corpus.size * DAY });
    const hunks = [{ header: `@@ -1 +1 @@ function ${name}() {`, lines: Array(8).fill(`+  ${line}`) }];
    corpus.addCode(key, summarizePatch({ hash: key, files: [{ path, kind: 'source', hunks }] }).code);
  };
  for (let step = 0; step < 300; step++) {
    const [area, part] = [['avatar', 'invoice', 'search'][step % 3], ['upload', 'layout', 'button', 'label'][step % 4]];
    add(`c${step}`, `Restyle the ${area} ${part}`, `src/${area}.ts`, `draw${step}`, `paint(${area}, ${part});`);
    if (step === 280) add('origin', 'Renew sessions early', 'src/session.ts', 'renewSession', 'rotate(refreshToken);');
  }
  return corpus;
}

test('a commit is strong when the text points to it alone, and weak among many alike', () => {
  const history = longHistory();
  const [origin] = hitsFor(history, 'renewSession() rotates the refreshToken twice and logs people out');
  assert.deepEqual([origin?.key, origin?.strong], ['origin', true]);
  const vague = hitsFor(history, 'the invoice layout shows the wrong currency for customers abroad');
  assert.deepEqual(new Set(vague.map(({ strong }) => strong)), new Set([false]));
  assert.ok(vague.every(({ likelihood }) => likelihood > 0 && likelihood < (origin?.likelihood ?? 0)));
});

test('an open function brings up the commit that changed it', () => {
  const query = { text: 'it crashes', files: ['src/avatar.ts'], functions: ['draw150'] };
  const [first] = rank([longHistory()], query, { limit: 3 });
  assert.deepEqual([first?.key, first?.functions], ['c150', ['draw150']]);
});

test('beside a long history, an old entry is first and strong for its symptom, and for nothing else', () => {
  const corpora = [corpusOf(ENTRIES), longHistory()];
  const ask = (text: string) => rank(corpora, { text, files: [] }, { limit: 3 });
  for (const [key, prompt] of SAME_SYMPTOM)
    assert.deepEqual([ask(prompt)[0]?.key, ask(prompt)[0]?.strong], [key, true]);
  for (const prompt of ['commit this', 'run the tests', 'add a progress bar to the invoice export'])
    assert.ok(!ask(prompt).some(({ corpus, strong }) => strong && corpus === corpora[0]), prompt);
});

test('an entry that shares one telling word with a longer task is weak', () => {
  const [hit] = hitsFor(boardOfThirty(), 'write a migration that stores each certificate of a course in the database');
  assert.deepEqual([hit?.key, hit?.strong], ['token', false]);
});

test('a document without a diff is found by its functions', () => {
  const corpus = corpusOf({ a: { title: 'Totals drift', functions: ['applyDiscount'] }, b: 'Totals drift' });
  assert.deepEqual(
    rank([corpus], { text: '', files: [], functions: ['applyDiscount'] }, { limit: 3 }).map(({ key }) => key),
    ['a'],
  );
});
