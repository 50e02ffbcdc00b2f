import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CART, CART_FILES, CAUSE, DEAD_END, DIAGNOSIS, debugCart, FAILING, SYMPTOM } from '../support/debugging.ts';
import { sessionOn } from '../support/hooks.ts';
import { cli, cliJson, connect } from '../support/product.ts';
import { commitAll, filesUnder, git, repository, scratchFolder, worktreeOf, writeFiles } from '../support/scratch.ts';
import { SECRETS } from '../support/secrets.ts';
import { claudeTranscript, codexTranscript, MARCH, type Turn } from '../support/transcripts.ts';

const [OLD, FRESH] = ['  return Math.floor(sum * coupon.rate);', '  return Math.round(sum * coupon.rate);'];
const LEFT = 'Done.\n\nLeft unfixed: `src/cart.ts` counts removed items too';
const HOSTS = { claude: claudeTranscript, codex: codexTranscript };

function debugging(root: string): Turn {
  const edit = { path: join(root, CART), old: OLD, fresh: FRESH };
  return { prompt: SYMPTOM, work: [['npm test', FAILING, 1], edit, ['npm test', '3 passed', 0]], answer: DIAGNOSIS };
}

const stating = (cause: string, more: Turn = {}): Turn => ({ prompt: 'Look', answer: `Cause: ${cause}`, ...more });
const listCauses = ({ fixes }): string[] => fixes.map(({ cause }) => cause).sort();

/** A repository with a board, and a home folder for its sessions. */
function setUp() {
  const [root, home] = [repository(CART_FILES), scratchFolder('home')];
  const env = { HOME: home, USERPROFILE: home };
  cliJson(root, ['init']);
  commitAll(root, 'Add the board');
  const folders = { claude: '.claude/projects/-shop', codex: '.codex/sessions/2026/03/04' };
  return {
    ...{ root, home, env },
    save: (host: string, name: string, text: string) =>
      writeFiles(join(home, folders[host]), { [`${name}.jsonl`]: text }),
    run: (...args: string[]) => cliJson(root, ['import', ...args], { env }),
  };
}

const FORMS = [
  ['claude', (root: string, turns: Turn[]) => claudeTranscript(root, turns)],
  ['codex', (root: string, turns: Turn[]) => codexTranscript(root, turns)],
  ['codex', (root: string, turns: Turn[]) => codexTranscript(root, turns, {}, 'items')],
] as const;

for (const [index, [host, write]] of FORMS.entries()) {
  test(`${host}, form ${index}: a past session leaves its fix and its finding, once and only when asked`, async (t) => {
    const { root, env, save, run } = setUp();
    writeFiles(root, { [CART]: CART_FILES[CART].replace(OLD, FRESH) });
    const commit = commitAll(root, 'Round');
    save(host, 'one', write(root, [debugging(root), { prompt: 'Add a footer', answer: LEFT }]));
    const setup = cli(root, ['setup'], { env }).stdout;
    assert.match(setup, new RegExp(`Found 1 past .* session of this repository[^]*import ${host}`));

    const before = filesUnder(root);
    const preview = cli(root, ['import', host], { env }).stdout;
    assert.match(preview, /2026-03-04 {2}The checkout total.*\n +Cause: the discount/);
    assert.match(preview, /Would import 1 fix and 1 finding from 1 session[\s\S]*Add --yes/);
    assert.deepEqual(filesUnder(root), before);

    const [fix] = run(host, '--yes').fixes;
    assert.deepEqual(
      [fix.title, fix.cause, fix.ruled_out, fix.files, fix.functions, fix.outcome, fix.commits],
      [SYMPTOM, CAUSE, [DEAD_END], [CART], ['total'], 'the failing command then passed', [commit]],
    );
    assert.match(Object.values(filesUnder(join(root, 'engineering-board'))).join(), /## 2026-03-04T10:01:00Z — bug/);
    const recalled = await (await connect(t, root)).call('board_context', { task: SYMPTOM });
    assert.match(JSON.stringify(recalled), new RegExp(fix.id));

    for (const _ of ['with the cache', 'without it']) {
      const { fixes, updated, findings, sessions } = run(host, '--yes');
      assert.deepEqual([fixes, updated, findings, sessions], [[], [], [], 1]);
      rmSync(join(root, '.git/engineering-board/cache'), { recursive: true, force: true });
    }
  });
}

for (const [host, write] of Object.entries(HOSTS)) {
  test(`${host}: sessions come from every worktree, and from no other project`, () => {
    const { root, save, run } = setUp();
    const [live, deleted] = [worktreeOf(root, 'live'), worktreeOf(root, 'deleted')];
    rmSync(deleted, { recursive: true });
    const [nested, link] = [join(root, 'vendor/lib'), join(scratchFolder(), 'link')];
    for (const folder of [`${root}-old`, `${root}.old`, nested]) mkdirSync(folder, { recursive: true });
    git(nested, 'init', '-q');
    symlinkSync(root, link, 'junction');
    const ours = { live, deleted, link, sub: join(root, 'src'), inner: join(root, '.claude/worktrees/gone') };
    const others = [`${root}-old`, `${root}.old`, `${root}-gone`, nested, join(root, 'vendor/gone'), join(root, '..')];
    for (const [name, cwd] of Object.entries(ours)) {
      const work = [{ path: join(name === 'sub' ? root : cwd, CART), old: OLD, fresh: FRESH }];
      save(host, name, write(cwd, [stating(name, { work })]));
    }
    for (const [at, cwd] of others.entries()) save(host, `other-${at}`, write(cwd, [stating(`other ${at}`)]));
    const elsewhere = [{ path: join(nested, 'a.ts'), old: OLD, fresh: FRESH }];
    const wandering = [stating('away', { cwd: nested }), stating('from afar', { work: elsewhere })];
    save(host, 'leaves', write(root, wandering));
    save(
      host,
      'arrives',
      write(nested, [stating('before'), stating('arrived', { cwd: root, work: debugging(root).work })]),
    );

    const result = run(host);
    assert.deepEqual(listCauses(result), [...Object.keys(ours), 'arrived'].sort());
    for (const { files } of result.fixes) assert.deepEqual(files, [CART]);
  });

  test(`${host}: a session that grew adds to its fix, and a fork repeats nothing`, () => {
    const { root, save, run } = setUp();
    const diagnosis = { prompt: SYMPTOM, answer: DIAGNOSIS };
    const goAhead = { prompt: 'yes, fix it', work: debugging(root).work, answer: 'Done.' };
    const id = { sessionId: 'grows', id: 'grows' };
    save(host, 'one', write(root, [diagnosis], id));
    const [{ id: fixId }] = run(host, '--yes').fixes;
    save(host, 'one', write(root, [diagnosis, goAhead], id));
    const other = stating('the session cookie had no path', { prompt: 'Login fails with a 401 error after a reload' });
    save(host, 'fork', write(root, [diagnosis, goAhead, other]));
    const grown = run(host, '--yes');
    assert.deepEqual(listCauses(grown), ['the session cookie had no path']);
    assert.deepEqual(
      grown.updated.map(({ id, outcome }) => [id, outcome]),
      [[fixId, 'the failing command then passed']],
    );
  });

  test(`${host}: turns made during a pause stay out, also once it is over`, () => {
    const { root, save, run } = setUp();
    const other = worktreeOf(root, 'other');
    cliJson(root, ['session', 'pause']);
    const at = Date.now();
    save(host, 'a', write(root, [stating('before')]));
    save(host, 'b', write(root, [stating('during', { at })]));
    save(host, 'c', write(other, [stating('beside', { at })]));
    assert.deepEqual(listCauses(run(host)), ['before', 'beside']);
    cliJson(root, ['session', 'unpause']);
    save(host, 'd', write(root, [stating('after', { at: Date.now() })]));
    const result = run(host);
    assert.deepEqual([listCauses(result), result.paused_turns], [['after', 'before', 'beside'], 1]);
  });

  test(`${host}: damage loses nothing else, and the board's own turns are skipped`, () => {
    const { root, save, run } = setUp();
    const command =
      host === 'claude' ? '<command-name>/engineering-board:board-promote</command-name>' : '$engineering-board:x';
    const text = write(root, [stating('own', { prompt: command }), stating('kept')]);
    const odd = `null\n7\n{"type":"new"}\n{"type":"user","message":{"content":[null]},"payload":7}\n{"torn\n"${'x'.repeat(6e5)}"\n`;
    save(host, 'one', `\uFEFF${text.replace('\n', `\n${odd}`).replaceAll('\n', '\r\n')}{"type":"assis`);
    const folder = save(host, 'locked', write(root, [stating('locked')]));
    chmodSync(join(folder, 'locked.jsonl'), 0);
    symlinkSync('loop.jsonl', join(folder, 'loop.jsonl'));
    const result = run(host);
    assert.deepEqual(
      listCauses(result).filter((cause) => cause !== 'locked'),
      ['kept'],
    );
    assert.ok(result.skipped.some(({ row }) => row.endsWith('loop.jsonl')));
    // Root can read any file.
    assert.equal(result.skipped.length + result.fixes.length, 3);
  });

  test(`${host}: a subagent's cause gets the symptom from its parent's prompt`, () => {
    const { root, save, run } = setUp();
    save(host, 'parent', write(root, [{ prompt: SYMPTOM, answer: 'It is fixed.' }], { sessionId: 'p', id: 'p' }));
    const fields = {
      claude: { sessionId: 'p', isSidechain: true, agentId: 'a1' },
      codex: { source: { subagent: { thread_spawn: { parent_thread_id: 'p' } } } },
    };
    save(
      host,
      'p/subagents/agent-a1',
      write(root, [{ ...debugging(root), prompt: 'Go', at: MARCH + 1 }], fields[host]),
    );
    const { fixes, sessions } = run(host);
    assert.deepEqual([sessions, ...fixes.map(({ title, files }) => [title, files])], [1, [SYMPTOM, [CART]]]);
  });
}

test('summaries, clerks and PM passes leave nothing', () => {
  const { root, save, run } = setUp();
  const asAgent = (agentId: string) => claudeTranscript(root, [stating(agentId)], { isSidechain: true, agentId });
  save('claude', 'agent-acompact-1', asAgent('acompact-1'));
  const folder = save('claude', 'agent-a2', asAgent('a2'));
  writeFiles(folder, { 'agent-a2.meta.json': '{"agentType":"engineering-board:finding-extractor"}' });
  const prompt = 'Stop hook feedback:\nEngineering Board, pm mode: there is new work.';
  const pass = claudeTranscript(root, [stating('pass', { prompt, at: MARCH + 9 })], { isMeta: true });
  save('claude', 'pm', claudeTranscript(root, [stating('kept')]) + pass);
  save('codex', 'pm', codexTranscript(root, [stating('kept'), stating('pass', { prompt })]));
  assert.deepEqual([listCauses(run('claude')), listCauses(run('codex'))], [['kept'], ['kept']]);
});

test('a pruned worktree is known by a commit of this clone', () => {
  const { root, save, run } = setUp();
  const gone = worktreeOf(root, 'feature');
  const commit = commitAll(gone);
  git(root, 'worktree', 'remove', gone);
  const commitWith = (hash: string): Turn => ({ work: [['git commit', `[feature ${hash.slice(0, 7)}] Change`, 0]] });
  const branch = { gitBranch: 'feature' };
  save('claude', 'a', claudeTranscript(gone, [stating('ours', commitWith(commit))], branch));
  save('claude', 'b', claudeTranscript(`${gone}2`, [stating('theirs', commitWith('1234567'))], branch));
  save('codex', 'a', codexTranscript(gone, [stating('ours')], { git: { commit_hash: commit } }));
  save('codex', 'b', codexTranscript(`${gone}2`, [stating('clone')], { git: { commit_hash: commit, branch: 'main' } }));
  assert.deepEqual([listCauses(run('claude')), listCauses(run('codex'))], [['ours'], ['ours']]);
});

test("the hosts' variables, archived sessions and a given path are read", () => {
  const { root, env, run } = setUp();
  const folder = writeFiles(scratchFolder(), {
    'projects/x/a.jsonl': claudeTranscript(root, [stating('moved')]),
    'archived_sessions/a.jsonl': codexTranscript(root, [stating('archived')]),
  });
  const options = { env: { ...env, CLAUDE_CONFIG_DIR: folder, CODEX_HOME: folder } };
  assert.deepEqual(listCauses(cliJson(root, ['import', 'claude'], options)), ['moved']);
  assert.deepEqual(listCauses(cliJson(root, ['import', 'codex'], options)), ['archived']);
  assert.deepEqual(listCauses(run('claude', join(folder, 'projects/x/a.jsonl'))), ['moved']);
  assert.equal(cli(root, ['import', 'claude', 'nowhere'], options).status, 2);
  assert.equal(cli(root, ['setup'], { env: { CODEX_HOME: join(root, CART) } }).status, 0);
});

test('what hooks kept, and what was handled or forgotten, does not come back', async (t) => {
  const { root, save, run } = setUp();
  const other = worktreeOf(root, 'other');
  const server = await connect(t, other);
  const session = sessionOn(server);
  await debugCart(session, other);
  await session.prompt('Add a footer');
  await session.stop(LEFT);
  await server.apply('board_promote_findings');
  git(root, 'worktree', 'remove', '--force', other);
  const last = { prompt: 'Login fails', answer: 'Cause: no cookie\nLeft unfixed: logout keeps the token' };
  save('claude', 'one', claudeTranscript(root, [debugging(root), { prompt: 'Add a footer', answer: LEFT }, last]));
  const { fixes, findings } = run('claude', '--yes');
  assert.deepEqual([listCauses({ fixes }), findings.length], [['no cookie'], 1]);

  const [finding] = /\bf-[\da-f]{12}/.exec(Object.values(filesUnder(join(root, 'engineering-board'))).join()) ?? [];
  for (const id of [fixes[0].id, finding]) cliJson(root, ['forget', id]);
  save('codex', 'one', codexTranscript(root, [last]));
  const again = run('codex', '--yes');
  assert.deepEqual([again.fixes, again.findings], [[], []]);
});

test('secrets are masked, and with journal text off no prompt, command or error is kept', () => {
  for (const setting of ['on', 'off']) {
    const { root, env, save } = setUp();
    const work: Turn['work'] = [[`npm test -- --token ${SECRETS.stripe}`, `${FAILING} ${SECRETS.aws}`, 1]];
    const answer = `Cause: the key ${SECRETS.github} had expired\nLeft unfixed: ${SECRETS.model} is in the log`;
    save('claude', 'one', claudeTranscript(root, [{ prompt: `${SYMPTOM} ${SECRETS.jwt}`, work, answer }]));
    const options = { env: { ...env, ENGINEERING_BOARD_JOURNAL_TEXT: setting } };
    const all = JSON.stringify([cliJson(root, ['import', 'claude', '--yes'], options), filesUnder(root)]);
    assert.match(all, /had expired/);
    for (const secret of Object.values(SECRETS)) assert.ok(!all.includes(secret), secret);
    for (const text of ['checkout total', 'npm test', 'expected 899'])
      assert.equal(all.includes(text), setting === 'on', text);
  }
});
