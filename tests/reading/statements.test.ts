import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readDiagnosis, readStatements } from '../../src/reading/statements/statements.ts';

const CAUSE = 'the `retry` loop shares one timer';
const titlesIn = (answer) => readStatements(answer).leftUnfixed.map(({ title }) => title);

test('a label is read with any Markdown around it', () => {
  for (const form of [
    'Cause: X',
    '**Cause:** X',
    '**Cause**: X',
    '**Cause: X**',
    '- __Cause:__ X',
    '1. *Cause*: X',
    '> `Cause:` X',
    '### Cause\n\nX',
    '## Cause:\r\nX',
    '**Cause**\nX',
    '✅ CAUSE：X',
    '| Cause | X |',
    '<b>Cause:</b> X',
    'All green. Cause: X',
    'Cause (likely) — X',
  ])
    assert.equal(readStatements(`Done.\n\n${form.replace('X', CAUSE)}\n\nTests pass.`).cause, CAUSE, form);
});

test('the three labels are read together, as lines, lists or sentences, in any language', () => {
  const expected = ['缓存键漏了租户', ['DNS (es scheitert auch per IP)', 'the proxy'], ['src/b.ts loses the last row']];
  for (const answer of [
    'Cause: 缓存键漏了租户\nRuled out: DNS (es scheitert auch per IP)\nRuled out: the proxy\nLeft unfixed: src/b.ts loses the last row.',
    '- **Cause:** 缓存键漏了租户\n- **Ruled out:**\n  - DNS (es scheitert auch per IP)\n  - the proxy\n- **Left unfixed:** src/b.ts loses the last row',
  ]) {
    const { cause, ruledOut } = readStatements(answer);
    assert.deepEqual([cause, ruledOut, titlesIn(answer)], expected);
  }
  assert.deepEqual(readDiagnosis('Cause: a stale lock. Ruled out: the disk.'), {
    cause: 'a stale lock.',
    ruledOut: ['the disk.'],
  });
});

test('a wrapped commit message gives whole sentences, and no trailer', () => {
  const message =
    'Cause: the exporter closed its stream before the last row had been\nFlushed to disk by the writer\nSigned-off-by: A';
  assert.equal(
    readDiagnosis(message).cause,
    'the exporter closed its stream before the last row had been Flushed to disk by the writer',
  );
});

test('a label that says nothing, or stands in code, is not kept', () => {
  for (const answer of [
    'Cause: n/a\nRuled out: none.\nLeft unfixed: nothing in this change',
    'Cause: unknown; I could not reproduce it.',
    '**Left unfixed:** None',
    '```\nCause: java.io.IOException\n```',
    'Add a "Cause: " line to the template.',
    'This may cause: slow starts.',
  ]) {
    const { cause, ruledOut, leftUnfixed } = readStatements(answer);
    assert.deepEqual([cause, ruledOut, leftUnfixed], [undefined, [], []], answer);
  }
  assert.equal(readStatements('Cause: None was passed as the key').cause, 'None was passed as the key');
});

test('without labels, a heading or a plain statement gives the cause', () => {
  const cause = 'The exporter closed its stream before the last row was flushed.';
  for (const answer of [`## Root cause\n\n${cause}\n\n## Fix\n\nIt waits.`, `Found it! ${cause}`])
    assert.equal(readStatements(answer).cause, cause);
  assert.match(readStatements('The issue was a stale lock in `jobs.ts`. It is gone.').cause, /stale lock/);
  for (const answer of [
    'The root cause is still unclear to me today.',
    'I added dark mode. Tests pass.',
    'Committed the change to the exporter (the root cause is in the message).',
    `> The bug was ${cause}`,
  ])
    assert.equal(readStatements(answer).cause, undefined, answer);
});

test('a plain aside becomes a finding with its quote and path', () => {
  const quote = 'I also noticed an unrelated bug that I did not fix: `src/a.ts` sends the mail twice.';
  assert.deepEqual(readStatements(`The form is done.\n\n${quote}\n\nTests pass.`).leftUnfixed, [
    { title: '`src/a.ts` sends the mail twice', quote, files: ['src/a.ts'] },
  ]);
  for (const [answer, titles] of [
    ['I also noticed that the pool leaks sockets; I left it unfixed.', ['the pool leaks sockets']],
    ['I noticed that the pool leaks sockets. I did not fix it.', ['the pool leaks sockets']],
    ['I found another bug, which I have not fixed. Uploads reuse one name.', ['Uploads reuse one name']],
    [
      '## Other issues\r\n\r\n- Uploads reuse one name\r\n  - on staging\r\n- Exports crash\r\n\r\nDone.',
      ['Uploads reuse one name', 'Exports crash'],
    ],
    ['另外发现一个无关的问题，没有修复：连接池会泄漏连接。', ['连接池会泄漏连接']],
    ['別件ですが、接続がリークしています。今回は修正していません。', ['接続がリークしています']],
  ])
    assert.deepEqual(titlesIn(answer), titles);
});

test('what was fixed, quoted or only supposed is no finding', () => {
  for (const answer of [
    'I also noticed that the pool leaks sockets. I fixed that too.',
    'I noticed two other bugs:\n\n- The pool leaks\n- Exports crash\n\nI fixed both.',
    'I found no unrelated bugs or leaks.',
    'I noticed the mail goes out twice. That is intentional.',
    'The form is done. I noticed an unrelated bug that I did not fix:\n\n```\nx()\n```',
    '> Unrelated bug, not fixed: the pool leaks sockets.',
    'The log line is "unrelated bug, not fixed: the pool leaks".',
  ])
    assert.deepEqual(titlesIn(answer), [], answer);
});

test('any text gives bounded statements whose quotes are exact', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\n\n', '\r\n', '\n- ', '\n## ', '```', '`', '**', ' ', '. ', 'İ😀'.repeat(250)),
    fc.constantFrom(
      'Cause: ',
      'Ruled out: ',
      'Left unfixed: ',
      'I noticed ',
      'I did not fix',
      'The bug was ',
      'a/b.ts',
    ),
    fc.string({ unit: 'binary' }),
  );
  const answers = fc.array(piece, { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
  const holds = fc.property(answers, (answer) => {
    const { cause = '', ruledOut, leftUnfixed } = readStatements(answer);
    for (const text of [cause, ...ruledOut])
      assert.ok(text.length <= 600 && text.isWellFormed() && !text.includes('\n'));
    for (const { title, quote } of leftUnfixed) {
      assert.ok(quote.length > 0 && quote.length <= 600 && answer.includes(quote));
      assert.ok(title.length <= 120 && title.isWellFormed() && quote.isWellFormed());
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});

test('a cause keeps the name of a linked file, and not its place on this machine', () => {
  assert.equal(readStatements('Cause: [a.ts](/home/me/shop/a.ts:3) rounds twice').cause, 'a.ts rounds twice');
});

test('in a commit message, "Root cause:" is the same label', () => {
  assert.equal(readDiagnosis('Fix it\n\nRoot cause: a stale lock').cause, 'a stale lock');
});
