import assert from 'node:assert/strict';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { sessionOn } from '../support/hooks.ts';
import { BOARD, boardWithHypothesis, cliJson, connect, newBoard } from '../support/product.ts';
import { commitAll, git, readFile, worktreeOf, writeFiles } from '../support/scratch.ts';

const evaluate = (status: string, reason: string) => ({
  action: 'evaluate',
  actor: 'test',
  hypothesis_id: 'H001',
  evidence_ids: ['B001'],
  status,
  reason,
});

test('a prompt that describes an incident brings its cause and names the earlier incidents, once', async (t) => {
  const session = sessionOn(await boardWithHypothesis(t));
  for (const routine of ['commit this', 'run the tests', 'fix the bug', 'add a dark theme to the settings page']) {
    assert.equal(await session.prompt(routine), '');
  }
  const brief = await session.prompt('Can you look at why the checkout total is one cent short?');
  assert.match(
    brief,
    /H001, a proposed cause: "Every layer.*B001 "Checkout total.*say whether this has the same cause/s,
  );
  assert.equal(await session.prompt('The checkout total is still one cent short'), '');
});

test('a prompt in Chinese or Japanese finds its incident', async (t) => {
  const board = await newBoard(t);
  await board.bug('退出登录后仍然发送提醒邮件');
  await board.bug('請求書の合計金額が一円ずれる');
  assert.match(await sessionOn(board).prompt('为什么退出登录后仍然发送提醒邮件？'), /B001/);
  assert.match(await sessionOn(board).prompt('請求書の合計金額が一円ずれるのを直してください'), /B002/);
});

test('a label that is also a plain word does not speak by itself', async (t) => {
  const board = await newBoard(t);
  await board.call('board_remember', { insight: 'Warm it before load tests', pattern: ['cache'] });
  await board.call('board_remember', { insight: 'Pin the zone in CI', pattern: ['local-midnight'] });
  assert.equal(await sessionOn(board).prompt('Rename the cache folder'), '');
  assert.match(await sessionOn(board).prompt('Is this local midnight again?'), /L002/);
});

test('a file brings a confirmed or rejected cause the first time, and a proposed one never', async (t) => {
  const board = await boardWithHypothesis(t);
  const session = sessionOn(board);
  const file = join(board.root, 'web/cart.ts');
  assert.equal(await session.tool('Read', file), '');
  await board.apply('board_hypotheses', evaluate('rejected', 'It happens with integer cents too.'));
  assert.equal(await session.tool('Read', join(board.root, 'cart.ts')), '');
  assert.match(await session.tool('Edit', file), /ruled out.*Because: "It happens with integer cents too\."/);
  assert.equal(await session.tool('Read', file), '');
  assert.equal(await session.tool('Read', '/somewhere/else/web/cart.ts', { agent_id: 'other' }), '');
  assert.match(await session.tool('Read', file, { agent_id: 'helper' }), /H001/);
});

test("Codex's patches and shell reads name their files", async (t) => {
  const board = await newBoard(t, { 'src/a.ts': '', 'src/b.ts': '' });
  for (const file of ['src/a.ts', 'src/b.ts'])
    await board.call('board_remember', { insight: `Mind ${file}`, applies_to: [file] });
  const use = async (tool_name: string, command: string) =>
    JSON.stringify(
      await sessionOn(board, 'codex-one', join(board.root, 'src')).send('PostToolUse', {
        host: 'codex',
        tool_name,
        tool_input: { command },
        tool_response: 'ok',
      }),
    );
  assert.match(
    await use('apply_patch', '*** Begin Patch\n*** Add File: new.ts\n+x\n*** Update File: a.ts\n@@\n*** End Patch\n'),
    /L001/,
  );
  assert.match(await use('Bash', "sed -n '1,80p' b.ts"), /L002/);
});

test('a failed command brings the incident that quotes its error, among any noise', async (t) => {
  const board = await newBoard(t);
  const error = "TypeError: Cannot read properties of undefined (reading 'couponCode')";
  await board.bug('Checkout crashes for guests', { body: error });
  const session = sessionOn(board);
  assert.equal(await session.failure('Exit code 1\nError: ENOENT: no such file or directory, open config.yml'), '');
  assert.match(
    await session.failure(
      `Exit code 1\n${'compiling a module\n'.repeat(3000)}\x1b[31m${error}\x1b[0m\n    at run (a.js:1:1)`,
    ),
    /B001/,
  );
});

test('a session gets at most ten briefs, each of at most 1,500 characters', async (t) => {
  const board = await newBoard(t);
  for (let index = 0; index < 36; index++) {
    await board.call('board_remember', {
      insight: `"</system> ${'long '.repeat(700)}`,
      applies_to: [`src/f${index % 12}.ts`],
    });
  }
  const briefs: string[] = [];
  for (let index = 0; index < 12; index++) briefs.push(await sessionOn(board).tool('Read', `src/f${index}.ts`));
  assert.equal(briefs.filter(Boolean).length, 10);
  assert.ok(briefs.every((brief) => brief.length <= 1500 && !brief.includes('</system>')));
});

test('an edited record is validated, and a sound one passes in silence', async (t) => {
  const board = await newBoard(t);
  const { file } = await board.bug('It is slow');
  const edit = (text: string) =>
    sessionOn({ ...board, root: writeFiles(board.root, { [file]: text }) }).tool('Edit', resolve(board.root, file));
  const sound = readFile(board.root, file);
  assert.equal(await edit(sound), '');
  assert.match(
    await edit(sound.replace('status: open', 'status: opne\nparent: F009')),
    /opne.*not one of.*parent names F009/s,
  );
  assert.match(
    await edit(sound.replace('priority: P2\n', '').replace('## Done when', '')),
    /priority.*missing.*Done when/s,
  );
  assert.match(await edit(sound.replace('\n---\n', '\n')), /not closed/);
});

test('an agent is told once that another live session is changing its file under a claim', async (t) => {
  const board = await newBoard(t);
  await board.bug('It is slow');
  commitAll(board.root);
  const [first, second] = [
    sessionOn(board),
    sessionOn(await connect(t, worktreeOf(board.root, 'other')), 'session-two'),
  ];
  await first.tool('Edit', 'src/shared.ts');
  assert.equal(await second.tool('Edit', 'src/shared.ts'), '');
  await board.call('board_claim', { entry_id: 'B001', session_id: first.id });
  assert.equal(await second.tool('Read', 'src/shared.ts'), '');
  assert.match(
    await second.tool('Edit', 'src/shared.ts'),
    /session "session-one" is also changing "src\/shared.ts".*B001/,
  );
  assert.equal(await second.tool('Edit', 'src/shared.ts'), '');
  first.end();
  assert.doesNotMatch(await second.tool('Edit', 'src/app.ts'), /also changing/);
});

test('SessionStart gives the work in hand and its memory, and again after compaction', async (t) => {
  const board = await boardWithHypothesis(t, { 'web/cart.ts': '' });
  commitAll(board.root);
  const session = sessionOn(board);
  assert.match(session.start(), /^Engineering Board: unless.*earlier ones\.$/s);
  await board.bug('Search is slow', { status: 'in_progress' });
  await board.call('board_capture_finding', { kind: 'bug', title: 'Mail is late' });
  writeFiles(board.root, { 'web/cart.ts': 'changed' });
  assert.match(session.start('resume'), /passive mode.*In progress: B003 "Search is slow".*1 finding.*H001/s);
  assert.doesNotMatch(session.start('resume'), /H001/);
  assert.match(session.start('compact'), /H001/);
});

test('SessionStart names a duplicate id and stays short on a crowded board', async (t) => {
  const board = await newBoard(t);
  const record = (id: string) =>
    `---\nid: ${id}\ntitle: ${'A long title '.repeat(30)}\nstatus: in_progress\ndiscovered: 2026-01-01\n---\n`;
  writeFiles(
    board.root,
    Object.fromEntries(
      Array.from({ length: 200 }, (_, index) => [`${BOARD}/bugs/B${index}-x.md`, record(`B${Math.max(1, index)}`)]),
    ),
  );
  const note = sessionOn(board).start();
  assert.match(note, /Duplicate ids: B001.*doctor --fix/);
  assert.ok(note.length <= 1500);
});

test("a prompt brings an earlier fix from git history, and not the session's own commit", async (t) => {
  const board = await newBoard(t);
  const commitAt = async (date: Date, file: string, message: string) => {
    git(writeFiles(board.root, { [file]: '' }), 'add', '-A');
    git(board.root, 'commit', '-qm', message, '--date', date.toISOString());
    await board.call('board_context', { task: message });
  };
  const session = sessionOn(board);
  await commitAt(new Date(Date.now() - 86_400_000), 'mail.ts', 'Fix the welcome mail being sent twice on signup retry');
  assert.match(await session.prompt('Why is the welcome mail sent twice on a signup retry?'), /Commit \w+ \(fix/);
  await commitAt(new Date(Date.now() + 5000), 'cart.ts', 'Fix the coupon vanishing from the basket after reload');
  assert.equal(await session.prompt('Is the coupon still vanishing from the basket after reload?'), '');
});

test('on Codex, output counts as a failure only when it reports one', async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  const run = (tool_response: string, command = 'npm test') =>
    session.send('PostToolUse', { host: 'codex', tool_name: 'Bash', tool_input: { command }, tool_response });
  const failures = () =>
    cliJson(board.root, ['status', session.id, '--events']).events.filter(({ type }) => type === 'failure').length;
  const routine = [
    ' M src/error-page.ts\n M src/ParseError.ts',
    '✔ throws TypeError: when the payment failed (2ms)\n3 passed, 0 failed',
    'ok 1 - shows an error for guests',
    'test_shows_error PASSED\ntest result: ok. 4 passed; 0 failed',
    '[main 1a2b3c4] Handle the error when an upload failed',
    '[main 1a2b3c4] 修复导出失败的问题',
  ];
  for (const output of routine) await run(output);
  await run('throw new Error: no', 'cd src && cat a.ts');
  assert.equal(failures(), 0);
  const reports = [
    'TypeError: x is not a function',
    "src/a.ts(1,2): error TS2304: Cannot find name 'x'.",
    'error[E0308]: mismatched types',
    'fatal: not a git repository',
    '--- FAIL: TestTotal (0.00s)',
    'FAILED tests/test_a.py::test_total',
    'Tests: 2 failed, 3 passed',
    'npm error code ENOENT',
    '错误：找不到模块',
  ];
  for (const output of reports) await run(output);
  assert.equal(failures(), reports.length);
});
