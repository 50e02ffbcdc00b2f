import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readIntent } from '../../src/reading/bug-intent.ts';
import { stripPreamble } from '../../src/reading/prompt.ts';
import { saysStillBroken } from '../../src/reading/still-broken.ts';
import { describeSymptom } from '../../src/reading/symptom.ts';

test("a host's preamble goes and the user's words stay", () => {
  for (const prompt of [
    '<system_instruction>\nIf a test fails, say so.\n</system_instruction>\n\ntidy up',
    '<ide_selection>throw new Error()</ide_selection> tidy up',
    '<system-reminder>Be brief.</system-reminder>tidy up',
    '<command-name>/go</command-name>\n<command-args>tidy up</command-args>',
    '# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nNever crash.\n</INSTRUCTIONS>\ntidy up',
    '# Files mentioned by the user:\n\n## a.png: a.png\n\n## My request for Codex:\ntidy up',
    'Base directory for this skill: /skills/a\n\n# Debugging\n\nARGUMENTS: tidy up',
    '[Image #1] tidy up https://example.com/errors/crash',
  ]) {
    assert.equal(stripPreamble(prompt), 'tidy up');
  }
});

test('pasted markup and generics stay', () => {
  for (const prompt of ['got <html><h1>502</h1></html>', 'Vec<user_id> is not Map<K, V>', 'see <my-list>a</my-list>']) {
    assert.equal(stripPreamble(prompt), prompt);
  }
});

test('a link leaves the number or hash that it names', () => {
  assert.equal(
    stripPreamble('https://example.com/a/b/pull/12/files https://example.com/a/b/commit/abc1234'),
    '#12 abc1234',
  );
});

test('a symptom is a bug report, however terse and in three languages', () => {
  const reports = [
    'Checkout total is off by a cent when a coupon is applied',
    'login hangs after the token expires',
    'the export crashes',
    "the save button doesn't work",
    'TypeError: Cannot read properties of undefined\n    at total (src/cart.js:4:2)',
    '登录后页面白屏',
    '使用优惠券时总价不对',
    '保存するとアプリが落ちる',
    'ログインできない',
  ];
  assert.deepEqual(
    reports.filter((prompt) => !readIntent(prompt).isBug),
    [],
  );
});

test('chores, features, questions and preambles are not', () => {
  const others = [
    '',
    'Commit and push all changes',
    'Add a test for when the upload fails',
    'How does the cache work?',
    'What happens if the worker crashes?',
    'https://example.com/login-hangs-after-error',
    '<system_instruction>The build crashes when it fails.</system_instruction>update the readme',
    '给上传添加错误处理',
    '提交并推送代码',
    '失敗したときのテストを追加してください',
  ];
  assert.deepEqual(
    others.filter((prompt) => readIntent(prompt).isBug),
    [],
  );
});

test('a fix that did not work is told from other uses of "still"', () => {
  const broken = ['still fails', 'Same error.', "that didn't fix it", '还是报错', 'まだ直っていません'];
  assert.deepEqual(
    broken.filter((prompt) => !saysStillBroken(prompt)),
    [],
  );
  const others = [
    'still need to add docs',
    'does it still work?',
    'is it still failing?',
    'retry if it still fails',
    'return the same error here',
    '还是用旧的吧',
  ];
  assert.deepEqual(others.filter(saysStillBroken), []);
});

test('the symptom is picked out of a longer prompt, on one line', () => {
  const prompt = 'Thanks for that. The import crashes on big files.\n\nRangeError: too long\n\nPlease take a look.';
  assert.equal(describeSymptom(prompt, 100), 'The import crashes on big files. RangeError: too long');
  assert.ok(describeSymptom(prompt, 10).length <= 10);
  assert.equal(describeSymptom('', 10), '');
});
