import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { BOARD, cli, cliJson } from '../support/product.ts';
import { git, readFile, repository, worktreeOf, writeFiles } from '../support/scratch.ts';
import { servedPage } from './pages.ts';
import { eventually } from './reader.ts';
import { emptyBoard, sampleBoard, sampleHistory } from './sample-board.ts';

const PAGE = `${BOARD}/board.html`;

test('the same records and history give the same bytes, wherever they lie, and git sees no change', () => {
  const root = sampleHistory();
  cliJson(root, ['init']);
  sampleBoard(root);
  const printed = cli(root, ['view', 'shop', '--stdout']).stdout;
  assert.ok(!existsSync(join(root, PAGE)));
  assert.deepEqual(cliJson(root, ['view']).pages, [{ project: 'shop', path: join(root, PAGE) }]);
  assert.equal(readFile(root, PAGE), printed);
  assert.equal(git(root, 'status', '--porcelain'), '');
  assert.equal(cli(worktreeOf(root, 'other'), ['view', '--stdout'], { env: { TZ: 'Asia/Tokyo' } }).stdout, printed);
});

test('every project gets a page, and printing one needs its name', () => {
  const root = emptyBoard();
  cliJson(root, ['init', '--project', 'api']);
  assert.deepEqual(
    cliJson(root, ['view'])
      .pages.map(({ project }) => project)
      .sort(),
    ['api', 'shop'],
  );
  assert.match(cli(root, ['view', '--stdout']).stderr, /Pass project/);
});

test('a call that cannot work says why and writes nothing', () => {
  const root = emptyBoard();
  for (const [args, message] of [
    [['nope'], /No project "nope"/],
    [['--link-base', 'javascript:alert(1)'], /http or https/],
    [['--link-base', 'https://me:secret@example.com/'], /no login/],
    [['--stdout', '--serve'], /cannot go with/],
    [['--serve', '--port', 'eighty'], /must be a number/],
  ]) {
    const { status, stderr } = cli(root, ['view', ...args]);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
  assert.ok(!existsSync(join(root, PAGE)));
  assert.match(cli(repository(), ['view']).stderr, /has no board/);
});

test('the page is not written through a link', {
  skip: process.platform === 'win32' && 'links need a privilege',
}, () => {
  const root = writeFiles(emptyBoard(), { 'notes.txt': 'mine' });
  symlinkSync(join(root, 'notes.txt'), join(root, PAGE));
  assert.match(cli(root, ['view']).stderr, /symbolic link/);
  assert.equal(readFile(root, 'notes.txt'), 'mine');
});

test('the server gives the page alone, to loopback names alone, and changes nothing', async (t) => {
  const root = sampleBoard();
  const { hostname, port } = new URL((await servedPage(t, root)).url);
  assert.equal(hostname, '127.0.0.1');
  const statusOf = (options: object) =>
    new Promise((resolve, reject) => {
      request({ hostname, port, agent: false, ...options }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end();
    });
  assert.equal(await statusOf({}), 200);
  assert.equal(await statusOf({ headers: { host: `localhost:${port}` } }), 200);
  for (const host of [`example.invalid:${port}`, 'localhost.example.invalid']) {
    for (const path of ['/', '/events']) assert.equal(await statusOf({ path, headers: { host } }), 403);
  }
  for (const path of ['/bugs/B001-record.md', '/../BOARD-ROUTER.md', '/.git/config'])
    assert.equal(await statusOf({ path }), 404);
  assert.equal(await statusOf({ method: 'POST' }), 405);
  assert.match(cli(root, ['view', '--serve', '--port', port]).stderr, /it is in use/);
  assert.equal(git(root, 'status', '--porcelain'), '');
});

test('a second server of one board takes the next port', async (t) => {
  const root = emptyBoard();
  const [first, second] = [await servedPage(t, root), await servedPage(t, root)];
  assert.notEqual(second.url, first.url);
  assert.equal((await fetch(second.url)).status, 200);
});

test('a served page does not wait for history, says so, and then has it, on a private board too', async (t) => {
  const root = sampleHistory();
  cliJson(root, ['init', '--storage', 'private']);
  const { url } = await servedPage(t, root);
  const first = await (await fetch(url)).text();
  assert.match(first, /"reading":"[^"]/);
  assert.doesNotMatch(first, /"gone":|Fix duplicate charge/);
  await eventually(async () => {
    const later = await (await fetch(url)).text();
    assert.match(later, /Fix duplicate charge/);
    assert.doesNotMatch(later, /"reading":"/);
  });
});
