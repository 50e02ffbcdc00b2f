import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Corpus } from '../../src/search/index/corpus.ts';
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
