import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { LANGUAGES, labelledAnswers } from '../../bench/capture-answers/labelled-answers.ts';
import { statedFindings } from '../../src/inbox/stated-findings/index.ts';

const titlesIn = (answer) => statedFindings(answer).map((finding) => finding.title);

test('an aside becomes a finding with its quote and path', () => {
  const quote = 'I also noticed an unrelated bug that I did not fix: `src/a.ts` sends the mail twice.';
  assert.deepEqual(statedFindings(`The form is done.\n\n${quote}\n\nTests pass.`), [
    { type: 'bug', title: '`src/a.ts` sends the mail twice', quote, files: ['src/a.ts'] },
  ]);
});

for (const [wording, answer, titles] of [
  ['the defect before the cue', 'The pool leaks sockets. I left it as is.', ['The pool leaks sockets']],
  ['the defect after the cue', 'I spotted another bug. Uploads reuse one name.', ['Uploads reuse one name']],
  ['the cue in the next paragraph', 'The pool leaks sockets.\n\nI did not fix this.', ['The pool leaks sockets']],
  ['a trailing cue', 'The pool leaks sockets; worth a follow-up.', ['The pool leaks sockets']],
  [
    'a list under a heading',
    '## Other issues\r\n\r\n- Uploads reuse one name\r\n  - seen on staging\r\n- Exports crash on emoji\r\n\r\nTests pass.',
    ['Uploads reuse one name', 'Exports crash on emoji'],
  ],
  ['Chinese', '另外发现一个无关的问题，没有修复：连接池会泄漏连接。', ['连接池会泄漏连接']],
  ['Japanese', '別件ですが、接続がリークしています。今回は修正していません。', ['接続がリークしています']],
]) {
  test(`finds ${wording}`, () => assert.deepEqual(titlesIn(answer), titles));
}

for (const [wording, answer] of [
  ['an empty answer', ''],
  ['a fix', 'I also noticed that the pool leaks sockets. I fixed that too.'],
  ['a list that was then fixed', 'I noticed two other bugs:\n\n- The pool leaks\n- Exports crash\n\nI fixed both.'],
  ['a denial', 'I found no unrelated bugs or leaks.'],
  ['intended behaviour', 'I noticed the mail goes out twice. That is intentional.'],
  ['a hypothetical', 'If the pool ever leaks sockets, that is out of scope.'],
  ['an offer', 'I can look for unrelated bugs in the pool if you want.'],
  ['advice', 'Heads up: the migration drops a column, so take a backup.'],
  ['the limits of a change', "The job skips empty files. I didn't change the schedule."],
  ['a lead-in to code alone', 'The form is done. I noticed an unrelated bug that I did not fix:\n\n```\nx()\n```'],
  ['fenced text', '```\nUnrelated bug, not fixed: the pool leaks sockets.\n```'],
  ['a block quote', '> Unrelated bug, not fixed: the pool leaks sockets.'],
  ['a quotation', 'The log line is "unrelated bug, not fixed: the pool leaks".'],
  ['a captured finding', 'I noticed the pool leaks sockets. I captured it on the board.'],
]) {
  test(`leaves nothing for ${wording}`, () => assert.deepEqual(statedFindings(answer), []));
}

test('tells questions, features and observations from bugs', () => {
  const answer = 'Other issues:\n- Should trials restart?\n- The client has no pagination\n- The slug helper is unused';
  const types = statedFindings(answer).map((finding) => finding.type);
  assert.deepEqual(types, ['question', 'feature', 'observation']);
});

test('lists paths without line numbers, URLs or method names', () => {
  const [finding] = statedFindings(
    'Unrelated: `res.json` crashes Node.js in src/a.ts:12 and [b.py](lib/b.py#L3), see https://example.com/c.html.',
  );
  assert.deepEqual(finding.files, ['src/a.ts', 'b.py', 'lib/b.py']);
});

test('keeps each distinct finding once', () => {
  const defects = Array.from({ length: 12 }, (_, index) => `Worker ${index} leaks sockets`);
  const list = [defects[0], ...defects].map((defect) => `- ${defect}`).join('\n');
  assert.deepEqual(titlesIn(`Other issues:\n${list}`), defects);
});

test('any text gives bounded findings whose quotes are exact', () => {
  const lines = LANGUAGES.flatMap((language) => labelledAnswers('development', language)).flatMap(({ answer }) =>
    answer.split('\n'),
  );
  const piece = fc.oneof(
    fc.constantFrom(...lines),
    fc.constantFrom('\n', '\n\n', '\r\n', '\n- ', '\n## ', '```', '`', '**', ' ', 'Unrelated bug: ', 'İ😀'.repeat(250)),
    fc.string({ unit: 'binary' }),
  );
  const answers = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
  const holds = fc.property(answers, (answer) => {
    const findings = statedFindings(answer);
    assert.ok(findings.length <= 10);
    for (const { title, quote, files } of findings) {
      assert.ok(quote.length > 0 && quote.length <= 600 && answer.includes(quote));
      assert.match(title, /^.{1,120}$/);
      assert.ok(title.isWellFormed() && quote.isWellFormed());
      assert.ok(files.every((file) => quote.includes(file)));
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});
