import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ASIDE, sessionOn } from '../support/hooks.ts';
import { assertHealthy, cloneOf, fault, pull } from '../support/parallel.ts';
import { assertNoTrace, cli, cliJson, connect, PRIVATE_BOARD, proposal } from '../support/product.ts';
import { ids } from '../support/records.ts';
import { commitAll, git, readFile, repository, scratchFolder, worktreeOf, writeFiles } from '../support/scratch.ts';

async function privateBoard(t, root = repository({ 'src/app.ts': 'export {};\n' })) {
  const server = await connect(t, root);
  await server.call('board_init', { storage: 'private' });
  return server;
}

const titles = (root: string) =>
  cliJson(root, ['list'])
    .entries.map(({ id, title }) => `${id} ${title}`)
    .sort();
const capture = (server, title: string, more = {}) =>
  server.call('board_capture_finding', {
    kind: 'bug',
    title,
    evidence: `Seen: ${title}`,
    affects: 'src/app.ts',
    ...more,
  });
const waiting = async (server, root = server.root) =>
  (await server.call('board_promote_findings', { root })).findings.map(({ title }) => title).sort();

test('no command, tool or hook leaves a file in a worktree, or asks for words in a commit', async (t) => {
  const root = repository({ 'src/app.ts': 'export {};\n' });
  const other = worktreeOf(root, 'other');
  const { stdout } = cli(other, ['setup', '--private']);
  assert.match(stdout, /nothing to commit/);
  const server = await connect(t, other);
  await server.bug('Mail is sent twice');
  const session = sessionOn(server);
  const told = [
    session.start(),
    JSON.stringify(await session.send('SubagentStart', { agent_id: 'a', agent_type: 'x' })),
  ];
  for (const note of told) assert.match(note, /Left unfixed/);
  assert.doesNotMatch(told.join(), /commit message/);
  await session.prompt('Tidy the mailer');
  await session.stop(ASIDE);
  await session.session('mode', { mode: 'pm' });
  const commands = [
    'setup',
    'init api',
    'view',
    'demo',
    'rebuild',
    'graph shop',
    'migrate --apply',
    'migrate --relocate',
  ];
  for (const command of [...commands, 'doctor --fix', 'check --base main']) {
    const { status, stdout, stderr } = cli(other, command.split(' '));
    assert.equal(status, 0, `${command}: ${stdout}${stderr}`);
  }
  await session.session('pause');
  assert.match(cli(other, ['view', '--link-base', 'https://example.com/shop']).stderr, /is not among them/);
  for (const folder of [root, other]) {
    assert.equal(git(folder, 'status', '--porcelain', '--ignored'), '');
    assert.deepEqual(readdirSync(folder).sort(), ['.git', 'src']);
  }
});

test('every worktree sees one board, at paths that open anywhere, and no cleaning harms it', async (t) => {
  const server = await privateBoard(t);
  const { root } = server;
  const other = worktreeOf(root, 'other');
  const { file } = await server.bug('Mail is sent twice', { root: other });
  await capture(server, 'The queue never drains', { root: other });
  assert.match(readFileSync(file, 'utf8'), /Mail is sent twice/);
  writeFileSync(file, readFileSync(file, 'utf8').replace('priority: P2\n', ''));
  assert.match(await sessionOn(server, 'editor', other).tool('Edit', file), /priority.* is missing/);
  git(root, 'worktree', 'remove', other);
  git(root, 'clean', '-xffd');
  git(root, 'gc', '--prune=now');
  rmSync(join(root, '.git/engineering-board'), { recursive: true });
  assert.deepEqual(titles(join(root, 'src')), ['B001 Mail is sent twice']);
  assert.deepEqual(await waiting(server), ['The queue never drains']);
  const moved = join(scratchFolder(), 'elsewhere');
  await server.client.close();
  renameSync(root, moved);
  assert.deepEqual(titles(moved), ['B001 Mail is sent twice']);
});

test('check recalls a private board, and doctor renumbers in it', async (t) => {
  const server = await privateBoard(t);
  const other = worktreeOf(server.root, 'other');
  const { file } = await server.bug('Mail is sent twice');
  const learning = { type: 'learning', subtype: 'pattern', confidence: 'high', recurrence: 1, derived_from: ['B001'] };
  await server.call('board_create_entry', {
    ...learning,
    title: 'Send once',
    takeaway: 'Keep a key.',
    applies_to: ['src/'],
  });
  writeFiles(other, { 'src/app.ts': 'send();\n' });
  const [recalled] = cliJson(other, ['check', '--base', 'main']).learnings;
  assert.match(readFileSync(recalled.source, 'utf8'), /Keep a key/);
  writeFileSync(file.replace('mail-is', 'post-is'), readFileSync(file, 'utf8').replace('title: Mail', 'title: Post'));
  assert.match(cli(other, ['doctor', '--fix']).stdout, /^Fixed:\n.*renumbered from B001 to B002[\s\S]*may mean B002/m);
});

test('a private board is refused outside git and beside a shared one', () => {
  assert.match(cli(scratchFolder(), ['setup', '--private']).stderr, /kept in git's folder/);
  const root = repository();
  const other = worktreeOf(root, 'other');
  assert.match(cli(root, ['setup', '--private', '--shared']).stderr, /not both/);
  cliJson(root, ['setup']);
  for (const folder of [root, other])
    assert.match(cli(folder, ['setup', '--private']).stderr, /has a shared board already/);
  assert.ok(!existsSync(join(root, PRIVATE_BOARD)));
});

test('an entry that was built in another worktree is not ready until that code is here', async (t) => {
  const server = await privateBoard(t);
  const other = worktreeOf(server.root, 'other');
  const ready = async (root) => ids((await server.call('board_list_entries', { ready: true, root })).entries);
  await server.bug('Mail is sent twice');
  writeFiles(other, { 'src/app.ts': 'export const once = true;\n' });
  await server.call('board_update_entry', { entry_id: 'B001', needs: 'review', root: other });
  assert.deepEqual([await ready(server.root), await ready(other)], [[], ['B001']]);
  commitAll(other);
  assert.deepEqual(await ready(server.root), []);
  git(server.root, 'merge', '-q', 'other');
  assert.deepEqual(await ready(server.root), ['B001']);
});

test('a change that a removed worktree left half made is completed by any other', async (t) => {
  const server = await privateBoard(t);
  const other = worktreeOf(server.root, 'other');
  await capture(server, 'The queue never drains');
  await capture(server, 'Refunds round down');
  assert.equal(cli(other, ['promote', '--yes'], fault('kill', 1, 'B002-')).status, null);
  git(server.root, 'worktree', 'remove', other);
  assert.deepEqual(titles(server.root), ['B001 The queue never drains', 'B002 Refunds round down']);
});

test('sharing keeps records, other files, claims, plans, modes and the inbox, and lends the board to other worktrees', async (t) => {
  const server = await privateBoard(t);
  const { root } = server;
  const other = worktreeOf(root, 'other');
  const { file } = await server.bug('Mail is sent twice');
  const record = readFileSync(file, 'utf8');
  writeFiles(join(root, PRIVATE_BOARD), { 'shots/mail.png': Buffer.from([0x89, 0xff, 0]), 'bugs/notes.txt': 'Mine' });
  const router = join(root, PRIVATE_BOARD, '../BOARD-ROUTER.md');
  writeFiles(dirname(router), { 'plans/next.md': 'Mine too', [router]: `${readFile(root, router)}\nAsk me first.\n` });
  if (process.platform !== 'win32') symlinkSync('mail.png', join(root, PRIVATE_BOARD, 'shots/latest.png'));
  await server.call('board_claim', { entry_id: 'B001', session_id: 'holder', root: other });
  await sessionOn(server, 'manager').session('mode', { mode: 'pm' });
  await capture(server, 'The queue never drains', { root: other });
  const { plan_id } = await server.call('board_promote_findings');

  const { moved, board_dir } = cliJson(root, ['setup', '--shared']);
  assert.deepEqual([moved.records, moved.renumbered, board_dir], [1, [], 'engineering-board/shop']);
  assert.ok(!existsSync(file));
  assert.equal(readFile(root, 'engineering-board/plans/next.md'), 'Mine too');
  assert.match(readFile(root, 'engineering-board/BOARD-ROUTER.md'), /engineering-board\/shop[\s\S]*Ask me first/);
  assert.equal(readFile(root, `${board_dir}/bugs/B001-mail-is-sent-twice.md`), record);
  assert.deepEqual([...readFileSync(join(root, board_dir, 'shots/mail.png'))], [0x89, 0xff, 0]);
  assert.equal((await server.call('board_claim', { entry_id: 'B001', session_id: 'rival' })).holder, 'holder');
  assert.match(
    await server.refused('board_session', { action: 'mode', mode: 'worker', discipline: 'tdd', session_id: 'manager' }),
    /in pm mode/,
  );
  await server.call('board_promote_findings', { apply: plan_id });

  const borrowed = await server.bug('Refunds round down', { root: other });
  assert.match(readFileSync(borrowed.file, 'utf8'), /id: B003/);
  await sessionOn(server, 'visitor', other).stop(ASIDE);
  assert.equal((await waiting(server)).length, 1);
  assert.match(cliJson(other, ['setup']).warnings.join(), /uses the boards in/);
  assert.equal(git(other, 'status', '--porcelain'), '');
  commitAll(root, 'Share the board');
  assert.doesNotMatch(git(root, 'ls-files'), /_sessions|BOARD\.md/);
  git(other, 'merge', '-q', 'main');
  assert.equal(cliJson(other, ['get', 'B003']).file, `${board_dir}/bugs/B003-refunds-round-down.md`);
  assert.equal(cliJson(root, ['setup', '--shared']).moved, undefined);
  assertHealthy(other);
});

test('a board that is cleaned away before its first commit comes back', async (t) => {
  const server = await privateBoard(t);
  await server.bug('Mail is sent twice');
  await server.call('board_init', { storage: 'shared' });
  await server.bug('Refunds round down');
  git(server.root, 'clean', '-xfd');
  assert.match(cli(server.root, ['setup']).stdout, /private copy was restored/);
  assert.deepEqual(titles(server.root), ['B001 Mail is sent twice']);
  assert.deepEqual(await waiting(server), ['Refunds round down']);
  assertNoTrace(server.root);
});

for (const theirName of ['shop', 'store']) {
  test(`sharing adds to a pulled board named ${theirName}, whose records keep their ids`, async (t) => {
    const team = await connect(t, repository());
    const mine = await privateBoard(t, cloneOf(team.root));
    await team.call('board_init', { project: theirName, affects_prefix: './' });
    await team.apply('board_patterns', { action: 'create', label: 'money-rounding', aliases: ['cents'] });
    await team.bug('Login loops');
    commitAll(team.root, 'Add a board');
    commitAll(writeFiles(team.root, { 'src/app.ts': '' }), 'Fixes B001');

    await mine.apply('board_patterns', { action: 'create', label: 'money-rounding' });
    await mine.bug('Total is one cent short', { affects: 'api/total.ts', pattern: ['money-rounding'] });
    await mine.bug('Cart shows 19.989999', {
      affects: 'web/cart.ts',
      pattern: ['money-rounding'],
      blocked_by: ['B001'],
    });
    const [{ cluster_fingerprint }] = (await mine.call('board_insights')).ranked_clusters;
    await mine.apply('board_hypotheses', proposal(cluster_fingerprint, ['B001', 'B002']));
    await mine.call('board_claim', { entry_id: 'B001', session_id: 'holder' });
    await capture(mine, 'The queue never drains');
    const { plan_id } = await mine.call('board_promote_findings');
    pull(mine.root, team.root);
    assert.match((await mine.call('board_status')).warnings.join(), /setup --shared/);
    assert.equal((await mine.call('board_get_entry', { entry_id: 'B001' })).fixed_by, undefined);
    assert.equal(git(mine.root, 'status', '--porcelain', '--ignored'), '');

    const { stdout } = cli(mine.root, ['setup', '--shared']);
    assert.match(stdout, /B001 is now B003[\s\S]*Session holder claimed B003 as B001/);
    assert.deepEqual(titles(mine.root), [
      'B001 Login loops',
      'B002 Cart shows 19.989999',
      'B003 Total is one cent short',
    ]);
    assert.doesNotMatch(git(mine.root, 'status', '--porcelain'), /^ [MD]/m);
    const text = (id) => readFile(mine.root, cliJson(mine.root, ['get', id]).file);
    assert.match(text('B002'), /blocked_by: \[B003\]/);
    assert.match(text('P002'), /merged_into: P001/);
    assert.doesNotMatch(text('H001'), /B001/);
    assert.doesNotMatch(JSON.stringify(await mine.call('board_hypotheses', { action: 'list' })), /"stale":true/);
    const claim = (entry_id) => mine.call('board_claim', { entry_id, session_id: 'rival' });
    assert.deepEqual([(await claim('B003')).holder, (await claim('B001')).acquired], ['holder', true]);
    assert.match(await mine.refused('board_promote_findings', { apply: plan_id }), /plan_stale/);
    assert.deepEqual(await waiting(mine), ['The queue never drains']);
    assertHealthy(mine.root);
  });
}

test('a move that is killed or finds the disk full loses nothing, and can be run again', async (t) => {
  const faults = [
    fault('full', 2),
    fault('kill', 1, 'pending-'),
    fault('kill', 1, 'B002-'),
    fault('kill', 1, 'shared.json'),
    fault('kill', 1, 'private-copy'),
  ];
  for (const [at, options] of faults.entries()) {
    const server = await privateBoard(t);
    const other = worktreeOf(server.root, 'other');
    await server.bug('Mail is sent twice');
    await server.bug('Refunds round down');
    const both = titles(other);
    assert.notEqual(cli(server.root, ['setup', '--shared'], options).status, 0, options.env.FAULT_PATH);
    if (at === 2) git(server.root, 'clean', '-xfd');
    await capture(server, 'The queue never drains', { root: other });
    assert.deepEqual(titles(other), both);
    await server.call('board_init', { storage: 'shared' });
    assert.deepEqual([titles(server.root), await waiting(server)], [both, ['The queue never drains']]);
    assert.ok(!existsSync(join(server.root, PRIVATE_BOARD)));
  }
});
