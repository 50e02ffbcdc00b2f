import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join as joinPath } from 'node:path';
import { test } from 'node:test';
import { sessionOn } from '../../support/hooks.ts';
import { commitAll, git, readFile, scratchFolder, writeFiles } from '../../support/scratch.ts';
import { SETTINGS, team } from './team.ts';

const POSIX = { skip: process.platform === 'win32' };

/** A program that adds a line to `log` each time it runs, and fails. */
function spy(name: string, line = '$*') {
  const folder = scratchFolder();
  const log = joinPath(folder, 'log');
  const path = joinPath(writeFiles(folder, { [name]: `#!/bin/sh\necho "${line}" >> '${log}'\nexit 1\n` }), name);
  chmodSync(path, 0o755);
  return { path, said: () => (existsSync(log) ? readFile(folder, 'log') : '') };
}

test('the remote gets ids, random holders and times, whatever git is set to push', async (t) => {
  const { remote, join, refs } = await team(t);
  const ann = await join('ann@example.invalid');
  commitAll(writeFiles(ann.root, { 'secret.txt': 'Not pushed yet' }));
  git(ann.root, 'tag', '-am', 'Private', 'v1', 'origin/main');
  for (const setting of ['push.followTags', 'push.gpgSign', 'commit.gpgSign', 'remote.origin.mirror'])
    git(ann.root, 'config', setting, 'true');
  const objects = () => git(remote.bare, 'cat-file', '--batch-all-objects', '--batch-check=%(objectname)').split('\n');
  const [before, local] = [objects(), git(ann.root, 'for-each-ref')];
  assert.equal((await ann.claim()).warnings, undefined);
  await ann.bug('A secret title');
  assert.equal(
    refs()
      .replace(/[0-9a-f]{12}\.\d{13}/, 'TOKEN.TIME')
      .replaceAll('refs/engineering-board/shop/', ''),
    'claims/B001/head\nclaims/B001/is-held.TOKEN.TIME\nids/head\nids/is-B002',
  );
  const sent = objects().flatMap(
    (object) => (!before.includes(object) && git(remote.bare, 'cat-file', '-p', object)) || [],
  );
  assert.equal(sent.length, 2);
  for (const text of sent)
    assert.match(text, /^tree 4b825d\w+\n(?:\w+ Engineering Board <board@invalid> \d+ \+0000\n){2}\n[0-9a-f-]{36}$/);
  assert.equal(git(ann.root, 'for-each-ref'), local);
});

test('a claim taken without the remote is sent when it is back, or yields to a clone that has it', async (t) => {
  const { remote, join } = await team(t, 2);
  const [ann, bob] = await Promise.all([join('ann'), join('bob')]);
  remote.trouble = ({ headers }) => (headers['x-clone'] === 'ann' ? 'cut' : undefined);
  assert.match((await ann.session('next', { entry_id: 'B001' })).warnings[0], /Work goes on locally/);
  assert.ok((await ann.claim('B002')).acquired);
  assert.ok((await bob.claim('B001')).acquired);
  remote.trouble = undefined;
  assert.match(
    await ann.refused('board_session', { action: 'report', session_id: 'ann', result: 'done', notes: 'Done.' }),
    /moved on without this session/,
  );
  assert.match(
    (await ann.call('board_list_entries')).warnings[0],
    /lost its claim on B001, because another clone holds/,
  );
  assert.equal((await bob.claim('B002')).acquired, false);
  await bob.release('B001');
  assert.deepEqual(await bob.ready(), ['B001']);
  assert.deepEqual(
    (await ann.call('board_status')).boards[0].claims.map(({ entry }) => entry),
    ['B002'],
  );
});

test('a silent remote is given up on, left alone for a while, and never asked by a hook', async (t) => {
  const { remote, join } = await team(t);
  const ann = await join('ann-session', { env: { ENGINEERING_BOARD_REMOTE_TIMEOUT: '' } });
  remote.trouble = () => 'hang';
  const session = sessionOn(ann, 'ann-session');
  session.start();
  await session.prompt('The total is wrong in B001');
  await session.stop('Done.');
  assert.equal(remote.requests, 0);
  const { acquired, warnings } = await ann.claim();
  assert.ok(acquired);
  assert.match(warnings[0], /no answer in 2.5 s/);
  assert.match((await ann.bug('Still saved')).warnings[0], /no answer a moment ago/);
});

test('a remote that refuses, or is not there, is named in a warning', POSIX, async (t) => {
  const { remote, join } = await team(t);
  const ann = await join('ann');
  chmodSync(
    joinPath(writeFiles(remote.bare, { 'hooks/pre-receive': '#!/bin/sh\nexit 1\n' }), 'hooks/pre-receive'),
    0o755,
  );
  assert.match((await ann.claim()).warnings[0], /refused the push: pre-receive hook declined/);
  git(ann.root, 'remote', 'rename', 'origin', 'fork');
  git(ann.root, 'remote', 'add', 'team', remote.bare);
  assert.match((await ann.claim()).warnings[0], /no remote named origin: choose one with git config/);
  git(remote.bare, 'config', 'core.hooksPath', 'none');
  git(ann.root, 'config', 'engineering-board.remote', 'team');
  assert.equal((await ann.claim()).warnings, undefined);
});

test('nobody is asked for credentials', POSIX, async (t) => {
  const { remote, join } = await team(t);
  const [askpass, ssh] = [spy('askpass'), spy('ssh', '$SSH_ASKPASS_REQUIRE $*')];
  const helper = spy(
    'helper',
    '$GCM_INTERACTIVE $(git config credential.interactive) $( (: </dev/tty) 2>/dev/null && echo tty)',
  );
  const ann = await join('ann', { env: { GIT_ASKPASS: askpass.path, SSH_ASKPASS: askpass.path, DISPLAY: ':0' } });
  git(ann.root, 'config', 'core.askPass', askpass.path);
  git(ann.root, 'config', 'credential.helper', `!'${helper.path}'`);
  remote.trouble = () => 'login';
  assert.match((await ann.claim()).warnings[0], /could not read Username/);
  assert.match(helper.said(), /^never false \n/);
  git(ann.root, 'remote', 'set-url', 'origin', remote.url.replace('//', '//ann:hunter2@'));
  assert.doesNotMatch((await ann.claim()).warnings[0], /hunter2/);

  git(ann.root, 'remote', 'set-url', 'origin', 'git@127.0.0.1:shop.git');
  git(ann.root, 'config', 'core.sshCommand', `'${ssh.path}' -o BatchMode=no`);
  assert.ok((await ann.claim()).acquired);
  assert.match(ssh.said(), /^never -o BatchMode=yes -o BatchMode=no /);
  assert.equal(askpass.said(), '');
});

test("a stranger's files choose no remote and no command", POSIX, async (t) => {
  const { remote, join, refs } = await team(t);
  const ssh = spy('ssh');
  const root = remote.clone();
  // A folder with a board that git would take for a bare repository.
  const inner = writeFiles(joinPath(root, 'inner'), {
    HEAD: 'ref: refs/heads/main\n',
    'objects/keep': '',
    'refs/keep': '',
    config: `[core]\nsshCommand = '${ssh.path}'\n[remote "origin"]\nurl = git@127.0.0.1:x\n`,
    'engineering-board/BOARD-ROUTER.md': '| shop | engineering-board/shop | |\n',
    [SETTINGS]: JSON.stringify({ share_claims: true, remote: 'git@127.0.0.1:x', ssh: ssh.path }),
  });
  const ann = await join('ann', { root: inner });
  assert.equal((await ann.bug('Nested')).warnings, undefined);
  assert.match(refs(), /shop\+[0-9a-f]{8}\/ids\/is-B001/);
  assert.equal(ssh.said(), '');
});

test('settings are read as people save them, and with sharing off nothing is sent', async (t) => {
  const { remote, join, refs } = await team(t);
  const ann = await join('ann');
  const claimWith = async (text: string) => {
    writeFiles(ann.root, { [SETTINGS]: text });
    return String((await ann.claim()).warnings ?? '');
  };
  assert.equal(await claimWith('{"share_claims": false}'), '');
  assert.equal(await claimWith(''), '');
  assert.match(await claimWith('{"share_claims": "git@127.0.0.1:x"}'), /settings.json.*must be true or false/);
  assert.match(await claimWith('<<<<<<< HEAD\n{}'), /settings.json.*not JSON/);
  assert.match(await claimWith('null'), /must be an object/);
  await ann.bug('Local');
  await ann.call('board_status');
  assert.deepEqual([remote.requests, existsSync(joinPath(ann.root, '.git/engineering-board/remote'))], [0, false]);
  assert.equal(await claimWith('\uFEFF{\r\n\t"share_claims": true\r\n}\r\n'), '');
  assert.match(refs(), /claims\/B001/);
});

test('refs that are damaged or of another form stop nothing for long', async (t) => {
  const { remote, join } = await team(t);
  const ann = await join('ann');
  for (const name of ['claims/B001/head', 'claims/B001/is-nonsense', 'claims/__proto__/head', 'other', 'ids/head'])
    git(remote.bare, 'update-ref', `refs/engineering-board/shop/${name}`, 'main');
  assert.equal((await ann.claim()).warnings, undefined);
  assert.match((await ann.bug('While the counter has no value')).warnings[0], /Work goes on locally/);
  ann.wait(2);
  const { id, warnings } = await ann.bug('Later');
  assert.deepEqual([id, warnings], ['B003', undefined]);
});
