import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { BOARD, boardWithHypothesis, newBoard } from '../support/product.ts';
import { git, writeFiles } from '../support/scratch.ts';

const TOPICS = 'invoice parcel voucher ledger avatar banner receipt refund profile catalog wishlist courier'.split(' ');
const BUG = 'The session expires too early and users get logged out, with an error, after they renew their token';

/** A history of unrelated work, and one commit that changes `renewToken`. Gives that commit's short hash. */
async function boardWithHistory(t) {
  const board = await newBoard(t);
  let day = 60;
  const commit = (message: string, files) => {
    git(writeFiles(board.root, files), 'add', '-A');
    git(board.root, 'commit', '-qm', message, '--date', new Date(Date.now() - day-- * 86_400_000).toISOString());
    return git(board.root, 'rev-parse', '--short=7', 'HEAD');
  };
  const auth = (life: string) =>
    `export function signIn(user) {\n  return open(user);\n}\n\nexport function renewToken(session) {\n  session.expires = ${life};\n}\n`;
  commit('Add sign-in', { 'src/auth.ts': auth('hours(8)') });
  for (const topic of TOPICS)
    commit(`Add the ${topic} page, and commit and push all ${topic} changes`, {
      [`src/${topic}.ts`]: `export function show_${topic}() {\n  return '${topic}';\n}\n`,
    });
  const hash = commit('Simplify time units', {
    'CHANGELOG.md': 'Time units\n',
    'src/auth.test.ts': 'renewToken(session);\n',
    'src/auth.ts': auth('seconds(8)'),
  });
  await board.call('board_context', { task: 'Wait for the index' });
  return { board, hash };
}

test('a bug brings the commit that may have caused it, with its place, its reason and the next step', async (t) => {
  const { board, hash } = await boardWithHistory(t);
  const brief = await sessionOn(board).prompt(`${'Some context first. '.repeat(5)}${BUG}: renewToken throws.`);
  assert.match(
    brief,
    new RegExp(`Commit ${hash}.* in "src/auth.ts", "renewToken". Why: .*renewToken.*\\nNext: board_get_entry`, 's'),
  );
  assert.doesNotMatch(brief, /same cause|CHANGELOG|auth\.test/);
});

test('chores, features, questions, preambles, links and unrelated bugs get nothing', async (t) => {
  const { board } = await boardWithHistory(t);
  for (const [at, prompt] of [
    'Commit and push all changes',
    'Add a way to renew the session token from the profile page',
    'How does renewToken set when a session expires?',
    `<system_instruction>${BUG}</system_instruction>\nThanks`,
    'https://example.com/session-expires-error/renewToken',
    'The printer driver crashes with a segfault on Tuesdays',
  ].entries()) {
    const session = sessionOn(board, `session-${at}`);
    assert.equal(await session.prompt(prompt), '', prompt);
    if (at < 3) assert.equal(await session.tool('Read', 'src/auth.ts'), '');
  }
});

test('an agent that is debugging is told what changed in the function that it opens, once', async (t) => {
  const { board, hash } = await boardWithHistory(t);
  const session = sessionOn(board);
  assert.equal(
    await session.prompt('Since yesterday people are kicked out at once and get an error. It is broken.'),
    '',
  );
  const tool_input = { file_path: 'src/auth.ts', offset: 5, limit: 3 };
  assert.match(await session.tool('Read', '', { tool_input }), new RegExp(`Commit ${hash}`));
  assert.equal(await session.tool('Read', '', { tool_input }), '');
});

test("a runner's boilerplate matches nothing, and a failure's own line does, through a pipe", async (t) => {
  const board = await newBoard(t);
  const output = (test: string, error: string) =>
    `--- FAIL: ${test} (0.01s)\n    a_test.go:9: ${error}\nFAIL\nFAIL\texample.com/shop/internal\t0.2s\nexit status 1`;
  const known = output('TestRefundRounding', 'refund differs from the captured amount');
  await board.bug('Refunds are rounded twice', { body: known });
  const session = sessionOn(board);
  assert.equal(await run(session, 'go test ./... | tail', output('TestAvatar', 'no picture was stored')), '');
  assert.match(await run(session, 'cat go.mod && go test ./... | tail', known), /B001/);
});

test('a learning that names a command is given once, when that is asked for or first run', async (t) => {
  const board = await newBoard(t);
  await board.call('board_remember', { insight: 'Stop the worker before `npm run migrate`, or it locks the queue' });
  await board.call('board_remember', { insight: 'Never git push straight to the release branch' });
  const [asked, ran] = [sessionOn(board, 'asked'), sessionOn(board, 'ran')];
  assert.equal(await asked.prompt('Add a push notification setting'), '');
  assert.match(await asked.prompt('Commit and push'), /^(?!.*L001).*L002/s);
  assert.equal(await run(asked, 'git push origin main', ''), '');
  assert.equal(await run(ran, 'npm test && git status && grep "npm run migrate" README.md', ''), '');
  assert.match(await run(ran, 'cd api && npm run migrate -- --latest', ''), /L001.*Stop the worker/);
  assert.equal(await run(ran, 'npm run migrate', ''), '');
});

test('a cause comes only with an incident that it rests on', async (t) => {
  const board = await boardWithHypothesis(t);
  const rejection = { status: 'rejected', reason: 'It happens with cents too.', evidence_ids: ['B001'] };
  await board.apply('board_hypotheses', { action: 'evaluate', actor: 'test', hypothesis_id: 'H001', ...rejection });
  await board.bug('Two tasks get one id when the lock is stale', { affects: 'web/cart.ts' });
  const brief = await sessionOn(board).prompt('Two tasks get the same id with a stale lock');
  assert.match(brief, /B003/);
  assert.doesNotMatch(brief, /H001/);
});

test('an open bug is named when its file is first edited, and not when it is read', async (t) => {
  const board = await newBoard(t);
  await board.bug('The receipt is sent twice', { affects: 'src/mail.ts' });
  await board.bug('The subject is empty', { affects: 'src/mail.ts', status: 'resolved' });
  const session = sessionOn(board);
  assert.equal(await session.tool('Read', 'src/mail.ts'), '');
  assert.match(await session.tool('Edit', 'src/mail.ts'), /^(?!.*(?:B002|same cause)).*B001 \(open/s);
  assert.equal(await session.tool('Edit', 'src/mail.ts'), '');
});

test('an old entry that plainly matches is not buried by newer notes that share a word', async (t) => {
  const entry = (at: number, title: string, year: number) => [
    `${BOARD}/bugs/B${at}-x.md`,
    `---\nid: B${at}\ntitle: ${title}\nstatus: resolved\ndiscovered: ${year}-01-01\n---\n`,
  ];
  const newer = Array.from({ length: 900 }, (_, at) => entry(at + 101, `Fix ${TOPICS[at % 12]} bug ${at}`, 2026));
  const board = await newBoard(t);
  writeFiles(board.root, Object.fromEntries([entry(100, 'Fix temporal jitter bug', 2019), ...newer]));
  await board.call('board_capture_finding', { kind: 'bug', title: 'Fix the footer bug' });
  const { incidents } = await board.call('board_context', { task: 'Fix temporal jitter bug' });
  assert.equal(incidents[0].id, 'B100');
});

test('with several boards, a commit is named once, as the entry of whichever board lists it', async (t) => {
  const { board, hash } = await boardWithHistory(t);
  await board.call('board_init', { project: 'accounts' });
  await board.bug('Zebra', { project: 'accounts', affects: 'other.ts' });
  await board.call('board_update_entry', { project: 'accounts', entry_id: 'B001', commits: [hash] });
  const brief = await sessionOn(board).prompt(`${BUG}: renewToken throws.`);
  assert.match(brief, /^- B001 .*"Zebra"/m);
  assert.doesNotMatch(brief, /Simplify time units/);
});
