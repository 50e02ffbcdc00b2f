import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  CART,
  CART_FILES,
  CAUSE,
  DEAD_END,
  DIAGNOSIS,
  debugCart,
  edit,
  FAILING,
  run,
  SYMPTOM,
  SYMPTOM_AGAIN,
} from '../support/debugging.ts';
import { ASIDE, commandHook, sessionOn } from '../support/hooks.ts';
import { cli, connect, newBoard } from '../support/product.ts';
import { commitAll, filesUnder, git, readFile, worktreeOf, writeFiles } from '../support/scratch.ts';

const read = (board, entry_id) => board.call('board_get_entry', { entry_id });
const found = async (board, query) => (await board.call('board_list_entries', { query })).unreviewed ?? [];
/** The first commit wrote the cart, so it is a lead for any bug there. It is left out unless it comes first. */
async function recall(board, task, more = {}) {
  const first = git(board.root, 'rev-list', '--max-parents=0', 'HEAD');
  const { incidents } = await board.call('board_context', { task, ...more });
  return incidents.filter(({ id }, place) => id !== first || place === 0);
}
const everything = (root: string) => Object.values(filesUnder(root)).join('\n');

test('a turn that finds a cause becomes a private fix, which another worktree is told', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const other = worktreeOf(board.root, 'next');
  const session = sessionOn(board);
  const id = await debugCart(session, board.root);
  const { title, cause, ruled_out, files, functions, outcome, error } = await read(board, id);
  assert.deepEqual(
    { title, cause, ruled_out, files, functions, outcome },
    {
      title: SYMPTOM,
      cause: CAUSE,
      ruled_out: [DEAD_END],
      files: [CART],
      functions: ['total'],
      outcome: 'the failing command then passed',
    },
  );
  assert.match(error, /expected 899 to be 900/);
  assert.match(cli(board.root, ['status', session.id, '--events']).stdout, /applied\n.*edit +src\/cart.ts total\n/s);
  assert.equal(git(board.root, 'status', '--porcelain'), ` M ${CART}`);
  assert.equal((await board.call('board_status')).boards[0].unpromoted_scratch, 0);
  assert.equal(await session.prompt(SYMPTOM_AGAIN), '');

  rmSync(join(board.root, '.git/engineering-board/sessions'), { recursive: true });
  const next = sessionOn(await connect(t, other), 'session-two');
  const { hookSpecificOutput, systemMessage } = await next.send('UserPromptSubmit', { prompt: SYMPTOM_AGAIN });
  const [, ...lines] = hookSpecificOutput.additionalContext.split('\n');
  assert.deepEqual(lines.slice(0, 2), [`- Cause: "${CAUSE}"`, `  Ruled out: "${DEAD_END}"`]);
  assert.match(lines[2], /unreviewed.*on branch "main".*src\/cart.ts", "total"/);
  assert.equal(systemMessage, `Engineering Board recalled ${id}.`);
  assert.match(cli(other, ['search', 'truncated discount']).stdout, /unreviewed fix: The checkout total/);
  // That worktree lacks the change, so the error there proves nothing against it.
  await run(next, 'npm test', FAILING);
  assert.equal((await read(board, id)).outcome, outcome);
});

test('a fix and its commit are one incident, also after a rebase and a squash', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const { root } = board;
  git(root, 'checkout', '-qb', 'work');
  const id = await debugCart(sessionOn(board), root);
  const commitsFor = async (task) => (await recall(board, task)).map((one) => [one.id, one.commits]);
  const first = commitAll(root, 'Use bankers arithmetic');
  assert.deepEqual(await commitsFor(SYMPTOM_AGAIN), [[id, [first]]]);
  assert.deepEqual(await commitsFor('bankers arithmetic'), [[id, [first]]]);

  git(root, 'checkout', '-q', 'main');
  writeFiles(root, { [CART]: readFile(root, CART).replace('items.length', 'items.size') });
  commitAll(root, 'Count sets');
  git(root, 'merge', '-q', '--squash', 'work');
  writeFiles(root, { 'notes.txt': 'more\n' });
  const squash = commitAll(root, 'Sprint nine (#12)');
  git(root, 'branch', '-qD', 'work');
  assert.deepEqual(await commitsFor('sprint nine'), [[id, [squash]]]);

  git(root, 'revert', '--no-edit', squash);
  const [incident] = await recall(board, SYMPTOM_AGAIN);
  assert.match(incident.outcome, /^did not hold: its commit was reverted/);
  assert.match(await sessionOn(board, 'later').prompt(SYMPTOM_AGAIN), /Supposed cause.*did not hold/s);
});

test('an edit by a command or a whole-file write counts, and a diagnosis says that it has none', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const session = sessionOn(board);
  await session.prompt(SYMPTOM);
  await run(session, 'npm run lint', 'ok');
  await session.stop(`Cause: in cart.ts, ${CAUSE}`);
  const [{ id, outcome }] = await found(board, 'truncated');
  assert.match(outcome, /diagnosis only/);

  await session.prompt('Yes, go ahead');
  await new Promise((resolve) => setTimeout(resolve, 20));
  writeFiles(board.root, {
    [CART]: readFile(board.root, CART).replace('floor', 'round'),
    'src/new.ts': 'export const cents = 100;\n',
  });
  await run(session, `sed -i s/floor/round/ ${CART}`, '');
  await session.tool('Write', 'src/new.ts');
  const commit = commitAll(board.root);
  await session.stop('Done.');
  const fix = await read(board, id);
  assert.deepEqual(
    [fix.files.sort(), fix.functions, fix.commits, fix.outcome],
    [[CART, 'src/new.ts'], ['total'], [commit], undefined],
  );
});

test('follow-up turns add to one fix, and another bug starts another', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const session = sessionOn(board);
  const id = await debugCart(session, board.root);
  await session.prompt('That did not work, it is still broken');
  assert.match((await read(board, id)).outcome, /did not hold: the user said/);
  await edit(session, board.root, 'add(items)', 'addCents(items)');
  await session.stop('Cause: prices were added as floats');
  const fix = await read(board, id);
  assert.equal(fix.cause, 'prices were added as floats');
  assert.deepEqual(fix.ruled_out, [DEAD_END, `${CAUSE} (tried, but the user said that it was still broken)`]);
  assert.doesNotMatch(fix.outcome, /did not hold/);

  await session.prompt('The badge crashes with a TypeError for an empty cart');
  await edit(session, board.root, 'items.length', 'items?.length');
  await session.stop('Cause: a guest has no list of items');
  assert.deepEqual((await found(board, 'cart')).map(({ functions }) => functions).sort(), [['count'], ['total']]);
});

test('a fix did not hold when its error returns, or a later session rules its cause out', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const id = await debugCart(sessionOn(board), board.root);
  const later = sessionOn(board, 'later');
  await later.prompt('Run the tests');
  assert.match(
    await run(later, 'cat a.txt && npm test | Select-Object -Last 9', FAILING, 'PowerShell'),
    /did not hold: its error came back/,
  );

  const second = await newBoard(t, CART_FILES);
  const secondId = await debugCart(sessionOn(second), second.root);
  const [other, same] = [sessionOn(second, 'other'), sessionOn(second, 'same')];
  const answer = 'Cause: a stale cache\nRuled out: the discount being truncated (it is rounded now)';
  await other.prompt('The invoice export crashes on emoji');
  await other.stop(answer);
  assert.doesNotMatch((await read(second, secondId)).outcome, /did not hold/);
  await same.prompt(SYMPTOM_AGAIN);
  await same.stop(answer);
  assert.match((await read(second, secondId)).outcome, /did not hold: a later turn ruled/);
  assert.equal(id, secondId);
});

test("subagents get the note, and each one's cause is kept once", async (t) => {
  const board = await newBoard(t, CART_FILES);
  const session = sessionOn(board);
  const note = session.start();
  assert.ok(note.length < 450 && /^Cause:.*\nRuled out:.*\nLeft unfixed:/m.test(note), note);
  assert.equal(session.start('compact'), note);
  const agent = { agent_id: 'a1', agent_type: 'general-purpose' };
  assert.equal((await session.send('SubagentStart', agent)).hookSpecificOutput.additionalContext, note);
  await session.prompt(SYMPTOM);
  await edit(session, board.root, 'Math.floor', 'Math.round', agent);
  for (const agent_type of ['', 'engineering-board:consolidator'])
    assert.deepEqual(
      await session.send('SubagentStop', { agent_id: 'a2', agent_type, last_assistant_message: 'Cause: a summary' }),
      {},
    );
  const stopped = await session.send('SubagentStop', { ...agent, last_assistant_message: DIAGNOSIS });
  assert.deepEqual(Object.keys(stopped), ['systemMessage']);
  await session.stop('Cause: Math.floor truncated the discount');
  assert.deepEqual(
    (await found(board, 'cart')).map(({ ruled_out }) => ruled_out),
    [[DEAD_END]],
  );
});

test('the note is recalled once, when it is far behind and a turn looks like debugging', async (t) => {
  const session = sessionOn(await newBoard(t));
  session.start();
  assert.equal(await session.prompt(SYMPTOM), '');
  for (let turn = 0; turn < 20; turn++) assert.equal(await session.prompt('Add a footer'), '');
  assert.match(await session.prompt(SYMPTOM), /"Cause:"/);
  assert.equal(await session.prompt(SYMPTOM), '');
});

test('a pause keeps no fix, and the text setting keeps no words of the user or of a command', async (t) => {
  const paused = await newBoard(t, CART_FILES);
  await paused.call('board_session', { action: 'pause' });
  await debugCart(sessionOn(paused), paused.root);
  await sessionOn(paused).send('SubagentStop', { agent_id: 'a', last_assistant_message: DIAGNOSIS });
  assert.doesNotMatch(everything(paused.root), /truncated/);

  const board = await connect(t, (await newBoard(t, CART_FILES)).root, {
    env: { ENGINEERING_BOARD_JOURNAL_TEXT: 'off' },
  });
  const id = await debugCart(sessionOn(board), board.root);
  assert.equal((await read(board, id)).cause, CAUSE);
  assert.doesNotMatch(everything(join(board.root, '.git/engineering-board')), /one cent|899|npm test/);
});

test('no secret reaches a fix', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const [session, secret] = [sessionOn(board), `ghp_${'a1B2'.repeat(9)}`];
  await session.prompt(`Login fails with a 401 error for the token ${secret}`);
  await run(session, `TOKEN=${secret} npm test`, `${FAILING} for ${secret}`);
  await session.stop(`Cause: ${secret} had expired\nRuled out: ${secret} being mistyped`);
  assert.equal((await found(board, 'expired')).length, 1);
  assert.doesNotMatch(everything(board.root), /a1B2/);
});

test("a commit message's labels reach any clone, and a finding is recalled before its review", async (t) => {
  const board = await newBoard(t, CART_FILES);
  writeFiles(board.root, { [CART]: 'changed\n' });
  const hash = commitAll(board.root, `Fix the checkout total with a coupon\n\nCause: ${CAUSE}\nRuled out: ${DEAD_END}`);
  const [{ id, cause, ruled_out }] = await recall(board, SYMPTOM);
  assert.deepEqual([id, cause, ruled_out], [hash, CAUSE, [DEAD_END]]);
  await sessionOn(board).stop('Left unfixed: `src/mail.ts` sends the welcome mail twice after a retry');
  const brief = await sessionOn(board, 'two').prompt('Bug: the welcome mail is sent twice after a retry');
  assert.match(brief, /unreviewed.*welcome mail twice/);
});

for (const [form, answer] of [
  ['offers a fix', `The root cause is that ${CAUSE}.\n\nWant me to fix it?`],
  ['lists its own bug', `Cause: ${CAUSE}\nLeft unfixed: ${CART} truncates the discount`],
]) {
  test(`a diagnosis that ${form} waits as a finding only until the edit is made`, async (t) => {
    const board = await newBoard(t, CART_FILES);
    const session = sessionOn(board);
    const waiting = async () => (await board.call('board_status')).boards[0].unpromoted_scratch;
    await session.prompt(SYMPTOM);
    await session.stop(answer);
    assert.deepEqual([await waiting(), (await recall(board, SYMPTOM)).length], [1, 1]);
    await session.prompt('yes please');
    await edit(session, board.root, 'Math.floor', 'Math.round');
    await session.stop('Done.');
    assert.deepEqual([await waiting(), (await found(board, 'truncated'))[0].files], [0, [CART]]);
  });
}

test('forget removes a fix or a finding for good, from any worktree, and retires a learning', async (t) => {
  const board = await newBoard(t, CART_FILES);
  const other = worktreeOf(board.root, 'next');
  const id = await debugCart(sessionOn(board), board.root, `${DIAGNOSIS}\n\n${ASIDE}`);
  const [finding] = await found(board, 'mail twice');
  for (const gone of [id, finding.id]) assert.equal(cli(other, ['forget', gone]).status, 0);
  const payload = {
    hook_event_name: 'Stop',
    session_id: 'again',
    cwd: board.root,
    last_assistant_message: `${DIAGNOSIS}\n\n${ASIDE}`,
  };
  assert.deepEqual(commandHook(board.root, payload), {});
  rmSync(join(board.root, '.git/engineering-board/sessions'), { recursive: true });
  assert.doesNotMatch(everything(board.root), /truncated|mail twice/);
  assert.match(cli(other, ['forget', id]).stderr, /No finding, fix or learning/);

  await board.call('board_remember', { insight: 'Keep money in cents', applies_to: [CART] });
  await board.call('board_forget', { id: 'L001' });
  assert.equal(await sessionOn(board, 'reader').tool('Read', CART), '');
  assert.match((await read(board, 'L001')).markdown, /Keep money in cents/);
});
