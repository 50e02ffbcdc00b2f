import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BOARD, cliJson } from '../support/product.ts';
import { filesUnder, repository, worktreeOf } from '../support/scratch.ts';
import { ALL_TOOLS, bash, board, claudeWithPlugin, lastResult, programIn, subagent } from './claude-support.ts';
import {
  ASIDE,
  changedFiles,
  INCIDENT,
  LESSON,
  pluginClone,
  projectWithMemory,
  SYMPTOM,
  waitingTitles,
} from './plugin-source.ts';
import { inOrder } from './support/scripted-model.ts';

function assertClean(session) {
  assert.deepEqual(
    session.hooks.filter(({ outcome }) => outcome !== 'success'),
    [],
  );
  assert.deepEqual(session.permissionDenials, []);
}

test('Claude Code', async (t) => {
  const claude = await claudeWithPlugin(t);
  const { requests, play } = claude;

  await t.test('the validator accepts the marketplace and the plugin', async () => {
    for (const path of ['.', '.claude-plugin/plugin.json']) {
      assert.match((await claude.validate(join(pluginClone(), path))).stdout, /Validation passed/);
    }
  });

  await t.test('a passive turn gets memory, costs one request and keeps its finding', async () => {
    const cwd = projectWithMemory();
    play(inOrder(ASIDE));
    const session = await claude.run(SYMPTOM, { cwd });
    assertClean(session);
    assert.equal(requests.length, 1);
    assert.ok(requests[0].text.includes(INCIDENT));
    assert.deepEqual(session.answers, [ASIDE]);
    assert.match(
      Object.values(filesUnder(join(cwd, BOARD, '_sessions'))).join(),
      /affects: src\/cart\.ts[\s\S]*> .*drops the coupon on reload/,
    );
    assert.deepEqual(changedFiles(cwd), []);
    assert.deepEqual(cliJson(cwd, ['resume', '--list']).sessions, []);
  });

  await t.test('reading a file, a failed command and a broken edit each bring their note', async () => {
    const cwd = projectWithMemory();
    const record = join(cwd, BOARD, 'bugs', 'B002-new.md');
    play(
      inOrder(
        { tool: 'Read', input: { file_path: join(cwd, 'src/mail.ts') } },
        bash('echo "Error: duplicate key value violates unique constraint mail_outbox_pkey"; exit 1'),
        { tool: 'Write', input: { file_path: record, content: '---\nid: B002\nstatus: open\n---\n' } },
        'Done.',
      ),
    );
    assertClean(await claude.run('Have a look around.', { cwd, allowedTools: ['Bash', 'Write'] }));
    const firstWith = (text: string) => requests.findIndex((request) => request.text.includes(text));
    assert.deepEqual([LESSON, INCIDENT, 'mend the record'].map(firstWith), [1, 2, 3]);
  });

  await t.test('tools find the repository from a subfolder and a worktree', async () => {
    const root = projectWithMemory();
    const worktree = worktreeOf(root, 'feature');
    for (const [cwd, expected] of [
      [join(root, 'src'), root],
      [worktree, worktree],
    ]) {
      play(inOrder(board('board_capture_finding', { kind: 'bug', title: 'It is slow' }), 'Kept.'));
      assertClean(await claude.run('Note it.', { cwd, allowedTools: [ALL_TOOLS] }));
      assert.equal(lastResult(requests[1]).root, expected);
    }
  });

  await t.test('/board-setup makes a board and changes no settings', async () => {
    const cwd = repository({ 'a.ts': '' });
    play(
      inOrder(
        (request) => bash(`${programIn(request)} setup`),
        (request) => bash(`${programIn(request)} permissions`),
        'Ready.',
      ),
    );
    assertClean(await claude.run('/board-setup', { cwd }));
    assert.match(requests[2].toolResults.join(), /"shop" is ready[\s\S]*asks before each board tool/);
    assert.ok(existsSync(join(cwd, 'engineering-board/BOARD-ROUTER.md')));
    assert.ok(!existsSync(join(cwd, '.claude')));
  });

  await t.test('/board-demo plays its story without asking', async () => {
    const cwd = repository();
    play(inOrder((request) => bash(`${programIn(request)} demo`), 'Shown.'));
    assertClean(await claude.run('/board-demo', { cwd }));
    assert.match(requests.at(-1).toolResults.at(-1), /is told:[\s\S]*Ruled out: "clock drift/);
    assert.deepEqual(changedFiles(cwd), []);
  });

  await t.test('/board-promote has the extractor read what passive capture missed', async () => {
    const cwd = projectWithMemory();
    const quote = 'src/cart.ts pierde el cupón al recargar';
    play(inOrder(`Listo. Por cierto, ${quote}.`));
    await claude.run('Renombra la función.', { cwd });
    assert.deepEqual(waitingTitles(cwd), []);

    const findings = [{ kind: 'bug', title: 'The cart loses its coupon', quote, files: ['src/cart.ts'] }];
    play(
      inOrder(
        subagent('engineering-board:finding-extractor'),
        board('board_session', { action: 'turns' }),
        (request) => board('board_session', { action: 'findings', batch: lastResult(request).batch, findings }),
        'One captured.',
        board('board_promote_findings'),
        (request) => board('board_promote_findings', { apply: lastResult(request).plan_id }),
        'Promoted.',
      ),
    );
    assertClean(await claude.run('/board-promote', { cwd }));
    assert.doesNotMatch(requests[0].text, /1 unread turn/);
    assert.match(requests[1].system, /You extract findings/);
    assert.deepEqual(changedFiles(cwd), ['?? bugs/B002-the-cart-loses-its-coupon.md']);
  });

  await t.test('a pause holds after /clear, until it is lifted', async () => {
    const cwd = projectWithMemory();
    play(inOrder(board('board_session', { action: 'pause' }), 'Paused.', ASIDE));
    assertClean(await claude.converse(['/board-pause', '/clear', SYMPTOM], { cwd }));
    assert.match(requests[2].text, /The board is paused/);
    assert.deepEqual(waitingTitles(cwd), []);
    assert.doesNotMatch(
      Object.values(filesUnder(join(cwd, '.git/engineering-board/sessions'))).join(),
      /coupon|welcome/i,
    );

    play(inOrder(board('board_session', { action: 'unpause' }), 'Resumed.', ASIDE));
    assertClean(await claude.converse(['/board-resume', 'Go on.'], { cwd }));
    assert.equal(waitingTitles(cwd).length, 1);
  });
});
