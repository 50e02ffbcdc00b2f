import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { readDiffs } from '../../src/history/diffs/read-diffs.ts';
import { buildWholeIndex } from '../../src/history/indexing/build-whole.ts';
import { PackedLines } from '../../src/history/indexing/packed-lines.ts';
import { encodeSnapshot, loadSnapshot, SNAPSHOTS } from '../../src/history/indexing/saved-index.ts';
import { createIndex } from '../../src/history/indexing/update-index.ts';
import { rank } from '../../src/search/rank.ts';
import { saveCache } from '../../src/store/cache.ts';
import { openOwnCheckout } from '../../src/store/checkout.ts';
import { readHead } from '../../src/store/git/head.ts';
import { keepAlive } from '../../src/store/git/run.ts';
import { cli, cliJson, connect, newBoard } from '../support/product.ts';
import {
  commitAll,
  ENV,
  EXECUTABLE,
  git,
  readFile,
  repository,
  scratchFolder,
  worktreeOf,
  writeFiles,
} from '../support/scratch.ts';

const COMMITS = 3100;
const titles = ({ incidents }) => incidents.map(({ title }) => title);
const commit = (root, message, files) => commitAll(writeFiles(root, files), message);

function loseFile(root, revision) {
  const blob = git(root, 'rev-parse', revision);
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)), { force: true });
}

/** Too long to be read at once. Its second commit is about a quokka, and its last about a wombat. */
function longHistory() {
  const root = scratchFolder();
  git(root, 'init', '-qb', 'main');
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commits = Array.from({ length: COMMITS }, (_, at) => {
    const title = { 1: 'Fix the quokka counter', [COMMITS - 1]: 'Fix the wombat counter' }[at] ?? `Step ${at}`;
    const change = `M 644 inline src/part${at % 20}.ts\n${data(`export const value = ${at};\n`)}`;
    return `commit refs/heads/main\ncommitter T <t@example.invalid> ${1.6e9 + at * 60} +0000\n${data(title)}${change}`;
  });
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, env: ENV, input: commits.join('') });
  git(root, 'checkout', '-qf');
  return root;
}

test('a long history answers from its latest commits, says so, and gets the rest by itself', async (t) => {
  const { call } = await connect(t, longHistory());
  await call('board_init');
  const first = await call('board_context', { task: 'wombat counter' });
  assert.equal(titles(first)[0], 'Fix the wombat counter');
  assert.ok(first.indexing.commits > 0);
  let later = first;
  while (later.indexing) later = await delay(100).then(() => call('board_context', { task: 'quokka' }));
  assert.deepEqual(titles(later), ['Fix the quokka counter']);
  assert.deepEqual(
    later.warnings.filter((warning) => /history/.test(warning)),
    [],
  );
});

test('setup leaves the rest to a process that goes on without it', async () => {
  const root = longHistory();
  assert.match(cli(root, ['setup']).stdout, /holds the latest 1000 commits.*in the background/);
  while (!existsSync(join(root, '.git/engineering-board/cache/history'))) await delay(100);
  const context = cliJson(root, ['context', 'quokka']);
  assert.deepEqual([titles(context), context.indexing], [['Fix the quokka counter'], undefined]);
});

test('several processes read a long history once', { skip: process.platform === 'win32' }, async () => {
  const root = longHistory();
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const tools = writeFiles(scratchFolder('bin'), { git: `#!/bin/sh\necho "$*" >> "$0.log"\nexec "${real}" "$@"\n` });
  chmodSync(join(tools, 'git'), 0o755);
  const options = { cwd: root, env: { ...ENV, PATH: `${tools}${delimiter}${ENV.PATH}` } };
  const run = () => promisify(execFile)(process.execPath, [EXECUTABLE, 'index', '--json'], options);
  for (const { stdout } of await Promise.all([run(), run(), run()])) assert.equal(JSON.parse(stdout).commits, COMMITS);
  assert.equal(readFile(tools, 'git.log').match(/--name-status.*--date-order/g)?.length, 1);
});

test('a build goes on from its last save', async () => {
  const root = repository({ 'a.ts': 'const alphaValue = 1;\n' });
  commit(root, 'Two', { 'b.ts': 'const betaValue = 1;\n' });
  const checkout = openOwnCheckout(root);
  const half = await keepAlive(createIndex(checkout, readHead(checkout.git), 'whole'));
  const diffs = readDiffs(checkout, half.store);
  await keepAlive(diffs.next().then(() => diffs.return()));
  saveCache(checkout, SNAPSHOTS.unfinished, encodeSnapshot(half));
  loseFile(root, 'HEAD:b.ts');
  rmSync(join(root, 'b.ts'));
  await buildWholeIndex(checkout);
  const { corpus, store } = loadSnapshot(checkout, 'whole');
  assert.equal(rank([corpus], { text: 'alpha beta', files: [] }, { limit: 3 }).length, 2);
  assert.equal(store.gaps, undefined);
});

test('worktrees share what was read, and each sees only its own commits', async (t) => {
  const { root, call } = await newBoard(t);
  const side = worktreeOf(root, 'side');
  commit(root, 'Tidy the mailer', { 'mail.ts': 'const quokkaCount = 1;\n' });
  commit(side, 'Tidy the pager', { 'page.ts': 'const wombatCount = 1;\n' });
  const ask = async (where) => titles(await call('board_context', { root: where, task: 'quokka wombat' }));
  for (let round = 0; round < 2; round++)
    assert.deepEqual([await ask(root), await ask(side)], [['Tidy the mailer'], ['Tidy the pager']]);
  git(side, 'reset', '-q', '--hard', 'main');
  loseFile(root, 'main:mail.ts');
  for (const where of [root, side]) rmSync(join(where, 'mail.ts'));
  assert.deepEqual(await ask(side), ['Tidy the mailer']);
});

test('packed lines come back as they went in, also after a save', () => {
  const lines = Array.from({ length: 100 }, (_, at) => JSON.stringify(`é\n${'😀'.repeat(at % 7)}\ud800${at}`));
  const packed = new PackedLines();
  for (const [at, line] of lines.entries()) {
    packed.push(line);
    assert.deepEqual([packed.get(at), packed.get(at >> 1)], [line, lines[at >> 1]]);
  }
  const again = new PackedLines(structuredClone(packed.saved));
  assert.deepEqual(
    lines.map((_, at) => again.get(at)),
    lines,
  );
});
