import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { cliJson } from '../support/product.ts';
import { readFile } from '../support/scratch.ts';
import { ALL_TOOLS, bash, board, claudeWithPlugin, lastResult, sessionIdIn, subagent } from './claude-support.ts';
import { ASIDE, entryOf, LESSON, projectWithMemory } from './plugin-source.ts';
import { inOrder } from './support/scripted-model.ts';

const session =
  (action: string, more = {}) =>
  (request) =>
    board('board_session', { action, session_id: sessionIdIn(request), ...more });
const namedAgent = (request) => subagent(lastResult(request).agent, JSON.stringify(lastResult(request).input));
const workStep = (more = {}) => [
  session('next', more),
  namedAgent,
  'result: done',
  session('report', { result: 'done', notes: 'It passes.' }),
];

/** The servers that run from this test's own scratch home. */
function serversUnder(home: string) {
  const rows = execFileSync('ps', ['-eo', 'pid=,args=', '-ww'], { encoding: 'utf8' }).split('\n');
  return rows
    .filter((row) => row.includes(home) && row.endsWith('mcp --plugin'))
    .map((row) => Number.parseInt(row, 10));
}

test('Claude Code loops', async (t) => {
  const claude = await claudeWithPlugin(t);
  const { requests, play } = claude;

  await t.test('a PM session runs one pass after a turn that brings something new', async () => {
    const cwd = projectWithMemory();
    play(
      inOrder(
        ...[session('mode', { mode: 'pm' }), session('next'), 'Nothing is new.'],
        ASIDE.replace('cart', 'mail'),
        session('next'),
        namedAgent,
        board('board_session', { action: 'turns' }),
        (request) => board('board_session', { action: 'findings', batch: lastResult(request).batch, findings: [] }),
        'None.',
        session('next'),
        namedAgent,
        board('board_promote_findings', { findings_only: true }),
        (request) => board('board_promote_findings', { apply: lastResult(request).plan_id }),
        'B002.',
        session('next'),
        namedAgent,
        'Tidy.',
        session('next'),
        'The pass is over.',
      ),
    );
    const { answers } = await claude.converse(['/pm-start', 'Rename the helper.'], { cwd, allowedTools: [ALL_TOOLS] });
    assert.deepEqual(answers, ['Nothing is new.', 'The pass is over.']);
    const { done, summary } = lastResult(requests.at(-1));
    assert.ok(done);
    assert.deepEqual(summary.stages, ['extract', 'consolidate', 'tidy']);
    assert.deepEqual(
      summary.promoted.map(({ id }) => id),
      ['B002'],
    );
    assert.deepEqual(summary.matched_learnings, [{ id: 'L001', confidence: 'medium', takeaway: LESSON }]);
  });

  await t.test('a subagent in an isolated worktree writes its records there', async () => {
    const cwd = projectWithMemory();
    const isolated = subagent('general-purpose');
    let written = { root: cwd, file: '' };
    play(
      inOrder(
        { ...isolated, input: { ...isolated.input, isolation: 'worktree' } },
        board('board_remember', { insight: 'A lesson of the subagent' }),
        (request) => {
          written = lastResult(request);
          return 'Kept.';
        },
        'Finished.',
      ),
    );
    await claude.converse(['Delegate it.'], { cwd, allowedTools: [ALL_TOOLS] });
    assert.notEqual(written.root, cwd);
    assert.match(readFile(written.root, written.file), /A lesson of the subagent/);
    assert.equal(cliJson(cwd, ['search', 'subagent']).count, 0);
  });

  await t.test('a worker does its step and passes the entry on', async () => {
    const cwd = projectWithMemory();
    play(inOrder(session('mode', { mode: 'worker', discipline: 'tdd' }), ...workStep(), session('next'), 'Finished.'));
    const { answers, permissionDenials } = await claude.run('/worker-start tdd', { cwd });
    assert.deepEqual([answers, permissionDenials], [['Finished.'], []]);
    assert.ok(requests.some(({ system, text }) => system.includes('Write a test') && text.includes(LESSON)));
    assert.equal(entryOf(cwd, 'B001').needs, 'review');
    assert.equal(cliJson(cwd, ['status']).boards[0].claims, undefined);
  });

  await t.test('/board-run takes an entry from tdd to validated', async () => {
    const cwd = projectWithMemory();
    play(inOrder(...workStep({ entry_id: 'B001' }), ...workStep(), ...workStep(), 'Validated.'));
    assert.deepEqual((await claude.run('/board-run B001', { cwd })).answers, ['Validated.']);
    assert.match(lastResult(requests.at(-1)).reason, /B001 is validated/);
    const { needs, status } = entryOf(cwd, 'B001');
    assert.deepEqual([needs, status], ['resolved', 'in_progress']);
  });

  await t.test('after the server is killed in a step, a new session finishes the entry', async () => {
    const cwd = projectWithMemory();
    const crash = () => {
      const servers = serversUnder(claude.home);
      assert.equal(servers.length, 1);
      assert.equal(cliJson(cwd, ['resume', '--list']).sessions[0].process, 'alive');
      process.kill(servers[0], 'SIGKILL');
      return 'The connection is gone.';
    };
    play(
      inOrder(
        session('mode', { mode: 'worker', discipline: 'tdd' }),
        session('next'),
        namedAgent,
        crash,
        'Stopping.',
        'Still stopping.',
      ),
    );
    const { sessionId } = await claude.run('/worker-start tdd', { cwd });
    const [row] = cliJson(cwd, ['resume', '--list']).sessions;
    assert.deepEqual(
      [row.session_id, row.state, row.entry, row.step, row.process],
      [sessionId, 'interrupted', 'B001', 'tdd', 'ended'],
    );

    const bundle = ({ text }) =>
      `node "${/Base directory for this skill: (.*)/.exec(text)?.[1]}/../../mcp-server/engineering-board.cjs"`;
    play(
      inOrder((request) => bash(`${bundle(request)} resume ${sessionId}`), ...workStep(), session('next'), 'Finished.'),
    );
    assert.deepEqual((await claude.run('/resume-session', { cwd, allowedTools: [ALL_TOOLS, 'Bash'] })).answers, [
      'Finished.',
    ]);
    assert.match(requests[0].text, new RegExp(`Interrupted here: session "${sessionId}" \\(B001, tdd\\)`));
    assert.match(requests[1].toolResults[0], new RegExp(`Step reached: tdd.*claude --resume ${sessionId}`, 's'));
    assert.equal(entryOf(cwd, 'B001').needs, 'review');
    assert.deepEqual(cliJson(cwd, ['resume', '--list']).sessions, []);
  });
});
