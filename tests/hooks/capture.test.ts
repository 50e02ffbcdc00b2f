import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ASIDE, commandHook, sessionOn } from '../support/hooks.ts';
import { BOARD, cli, connect, IS_PRIVATE, modeFile, newBoard } from '../support/product.ts';
import { filesUnder, git, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const JOURNALS = '.git/engineering-board/sessions';
const waiting = async (board) => (await board.call('board_promote_findings')).findings;
const everything = (root: string) => Object.values(filesUnder(root)).join('\n');

test('Stop keeps a stated finding with its quote and path, once, and asks for no turn', async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  assert.deepEqual(await session.stop('I fixed the bug in `src/a.ts`, and the tests pass.'), {});
  assert.deepEqual(Object.keys(await session.stop(ASIDE)), ['systemMessage']);
  assert.deepEqual(await session.stop(ASIDE), {});
  const [finding, ...others] = await waiting(board);
  assert.deepEqual([finding.type, finding.affects, others], ['bug', 'src/a.ts', []]);
  assert.ok(ASIDE.includes(finding.evidence));
  assert.equal(git(board.root, 'status', '--porcelain'), '');
});

test("Codex's Stop is a command, and prints nothing", async (t) => {
  const board = await newBoard(t);
  const payload = {
    hook_event_name: 'Stop',
    session_id: 'codex-one',
    cwd: board.root,
    last_assistant_message: ASIDE,
    stop_hook_active: false,
  };
  assert.deepEqual(commandHook(board.root, payload, { host: 'codex' }), {});
  assert.equal((await waiting(board)).length, 1);
});

test('a finding goes to the board that its path routes to', async (t) => {
  const board = await newBoard(t);
  await board.call('board_init', { project: 'mail', affects_prefix: 'src/' });
  await sessionOn(board).stop(ASIDE);
  assert.deepEqual(
    (await board.call('board_status')).boards.map(({ unpromoted_scratch }) => unpromoted_scratch),
    [0, 1],
  );
});

test('the extractor gets each turn once, and a finding counts only with a true quote', async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  await session.prompt('Übrigens: der Export  verliert Umlaute.');
  await session.stop(ASIDE);
  await session.prompt('/board-promote');
  await session.stop('Promoted.');
  const { batch, turns } = await board.call('board_session', { action: 'turns' });
  assert.deepEqual(
    turns.map(({ answer, already_captured }) => [answer, already_captured.length]),
    [[ASIDE, 1]],
  );
  const quotes = ['der Export verliert Umlaute', 'the database is on fire', 'sends the mail twice'];
  const findings = quotes.map((quote) => ({ kind: 'bug', title: quote, quote }));
  const taken = await board.call('board_session', { action: 'findings', batch, findings });
  assert.deepEqual(
    [taken.captured, taken.already_captured, taken.rejected.map(({ title }) => title)],
    [1, 1, [quotes[1]]],
  );
  assert.equal((await board.call('board_session', { action: 'findings', batch, findings })).captured, 0);
  assert.deepEqual((await board.call('board_session', { action: 'turns' })).turns, []);
  assert.doesNotMatch(session.start(), /unread/);
});

test('journals are masked, bounded and private, and expire after 30 days', async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  await session.prompt(`${'x '.repeat(995)}${secret} ${'y '.repeat(100_000)}`);
  await session.failure(`Error: bad token ${secret}`);
  await session.stop(ASIDE.replace('twice', `twice with ${secret}`));
  assert.doesNotMatch(everything(board.root), /a1B2/);
  const journal = join(board.root, JOURNALS, 'session-one.jsonl');
  assert.ok(statSync(journal).size < 8000);
  if (process.platform !== 'win32') assert.equal(statSync(journal).mode & 0o077, 0);
  const longAgo = new Date(Date.now() - 31 * 86_400_000);
  utimesSync(journal, longAgo, longAgo);
  sessionOn(board, 'session-two').start();
  assert.deepEqual(readdirSync(join(board.root, JOURNALS)), ['session-two.jsonl']);
});

test('a setting keeps prompts and answers out of the journal', async (t) => {
  const board = await connect(t, (await newBoard(t)).root, { env: { ENGINEERING_BOARD_JOURNAL_TEXT: 'off' } });
  await sessionOn(board).prompt('A private question');
  await sessionOn(board).stop('A private answer');
  assert.doesNotMatch(everything(board.root), /private/);
  assert.match(everything(join(board.root, JOURNALS)), /"prompt"/);
});

test('a pause stops capture and the journal for every session, until it is lifted', async (t) => {
  const board = await newBoard(t);
  await board.call('board_session', { action: 'pause' });
  const session = sessionOn(board);
  assert.match(session.start(), /paused/);
  await session.prompt('Hello');
  await session.tool('Edit', 'src/a.ts');
  assert.deepEqual(await session.stop(ASIDE), {});
  assert.deepEqual(
    Object.keys(filesUnder(board.root)).filter((path) => /sessions\//.test(path)),
    [],
  );
  assert.equal(git(board.root, 'status', '--porcelain'), '');
  await board.call('board_session', { action: 'unpause' });
  await session.stop(ASIDE);
  assert.equal((await waiting(board)).length, 1);
});

test('a truncated mode file keeps capture off and says why, until the pause is lifted', async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  for (const text of ['{"mode": "pau', '']) {
    writeFiles(board.root, { [modeFile(board.root)]: text });
    assert.match(session.start(), /session-mode.json cannot be read/);
    assert.deepEqual(await session.stop(ASIDE), {});
  }
  assert.deepEqual(await waiting(board), []);
  assert.equal((await session.session('unpause')).paused, false);
});

test('where there is no board, hooks write nothing and say nothing', async (t) => {
  const [root, home] = [repository(), scratchFolder()];
  const before = filesUnder(root);
  const server = await connect(t, root);
  for (const hook_event_name of ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop', 'SessionEnd']) {
    const payload = {
      hook_event_name,
      session_id: 'session-one',
      cwd: root,
      prompt: 'Fix it',
      last_assistant_message: ASIDE,
    };
    assert.deepEqual(commandHook(root, payload, { env: { HOME: home } }), {});
    assert.deepEqual(await server.raw('board_hook', payload), { text: '', isError: false });
  }
  assert.deepEqual([filesUnder(root), filesUnder(home)], [before, {}]);
});

test('no payload and no state of the board makes a hook fail', async (t) => {
  const board = await newBoard(t);
  const { root } = board;
  for (const input of ['', '{', 'null', '[]', '"x"', '\0']) assert.deepEqual(commandHook(root, input), {});
  assert.deepEqual(cli(root, ['hook', 'stop', '--nonsense'], { input: '{}' }).status, 0);
  const odd = [null, 7, [], { a: 1 }, '', '../..', 'a\0b', 'x'.repeat(300_000)];
  const sendAll = async () => {
    for (const hook_event_name of [
      'SessionStart',
      'UserPromptSubmit',
      'PostToolUse',
      'PostToolUseFailure',
      'Stop',
      'constructor',
    ]) {
      for (const value of odd) {
        const fields = {
          prompt: value,
          tool_name: 'Edit',
          tool_input: value,
          file_path: value,
          error: value,
          last_assistant_message: value,
        };
        for (const more of [{}, { cwd: value }, { session_id: value }]) {
          const { text, isError } = await board.raw('board_hook', {
            hook_event_name,
            session_id: 'session-one',
            cwd: root,
            ...fields,
            ...more,
          });
          assert.ok(!isError && !/decision|continue/.test(text), text);
        }
      }
    }
  };
  await sendAll();
  writeFiles(root, {
    [`${BOARD}/bugs/B001-x.md`]: '---\n: [',
    [`${JOURNALS}/session-one.jsonl`]: 'not json\n{"at":"x","type":"shown"}\n',
  });
  await sendAll();
  assert.deepEqual(git(root, 'status', '--porcelain', '-uall'), IS_PRIVATE ? '' : `?? ${BOARD}/bugs/B001-x.md`);
});

test('two extractors at once keep a quote once, whatever they call it', async (t) => {
  const board = await newBoard(t);
  await sessionOn(board).stop('Der Export verliert Umlaute.');
  const { batch } = await board.call('board_session', { action: 'turns' });
  const send = (server, title: string) =>
    server.call('board_session', {
      action: 'findings',
      batch,
      findings: [{ kind: 'bug', title, quote: 'verliert Umlaute' }],
    });
  const other = await connect(t, board.root);
  await Promise.all([send(board, 'Export loses umlauts'), send(other, 'Umlauts are lost')]);
  assert.equal((await waiting(board)).length, 1);
});

test("a board command's answer is no new finding or turn, unless the command led to work", async (t) => {
  const board = await newBoard(t);
  const session = sessionOn(board);
  const turns = async () => (await board.call('board_session', { action: 'turns' })).turns;
  await session.session('pause');
  await session.prompt('/board-resume');
  await session.session('unpause');
  await session.stop('The session is passive.');
  await session.prompt('/board-promote');
  await session.stop(ASIDE);
  assert.deepEqual([await waiting(board), await turns()], [[], []]);
  await session.prompt('/resume-session');
  await session.tool('Edit', 'src/b.ts');
  await session.stop(ASIDE);
  assert.deepEqual([(await waiting(board)).length, (await turns()).length], [1, 1]);
});

test('no line of a private key in a failed command reaches the journal', async (t) => {
  const board = await newBoard(t);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = String(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  await sessionOn(board).failure(`Exit code 1\n${pem}`);
  const journal = everything(join(board.root, JOURNALS));
  assert.match(journal, /"failure"/);
  for (const line of pem.split('\n').slice(1, -2)) assert.ok(!journal.includes(line), line);
});
