import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { recordsIn } from '../support/parallel.ts';
import { BOARD, cliJson, newBoard } from '../support/product.ts';
import { commitAll, ENV, EXECUTABLE, readFile, scratchFolder, worktreeOf } from '../support/scratch.ts';

const skip = process.platform === 'win32' && 'Windows has neither modes nor a file size limit';
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;

/** Root may write anywhere, so it hands the folder to a user who may not. */
function handOver(folder: string) {
  if (!isRoot) return folder;
  execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  for (let parent = dirname(folder); /board test-/.test(parent) && parent !== tmpdir(); parent = dirname(parent))
    chmodSync(parent, 0o755);
  return folder;
}

const installed = scratchFolder('installed');
for (const name of [basename(EXECUTABLE), 'dist'])
  cpSync(join(dirname(EXECUTABLE), name), join(installed, name), { recursive: true });
handOver(installed);

function asUser(cwd: string, ...args: string[]) {
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  const options = { cwd, env: ENV, encoding: 'utf8', ...user } as const;
  return spawnSync(process.execPath, [join(installed, basename(EXECUTABLE)), ...args], options);
}

function restrict(t: TestContext, mode: string, folder: string) {
  execFileSync('chmod', [...(mode === 'a-w' ? ['-R'] : []), mode, folder]);
  t.after(() => execFileSync('chmod', ['-R', 'u+rwX', folder]));
}

async function boardWithBug(t: TestContext) {
  const board = await newBoard(t);
  await board.bug('Checkout total is short');
  commitAll(board.root);
  await board.client.close();
  return board.root;
}

for (const folder of [`${BOARD}/bugs`, '.git']) {
  test(`a read-only ${folder} gives a clear error and keeps the old record`, { skip }, async (t) => {
    const root = handOver(await boardWithBug(t));
    const before = recordsIn(root);
    restrict(t, 'a-w', join(root, folder));
    const { status, stderr } = asUser(root, 'update', 'B001', '--priority', 'P0');
    assert.equal(status, 1);
    assert.match(stderr, /^Error: .*read-only/);
    assert.deepEqual(recordsIn(root), before);
  });
}

test('reads work when no cache can be written', { skip }, async (t) => {
  const root = await boardWithBug(t);
  execFileSync('rm', ['-r', join(root, '.git/engineering-board')]);
  restrict(t, 'a-w', handOver(root));
  for (const args of [['list'], ['get', 'B001'], ['status'], ['context', 'Checkout total is short']]) {
    const { status, stdout, stderr } = asUser(root, ...args);
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /B001/);
  }
});

for (const folder of ['', `${BOARD}/bugs`]) {
  test(`a sibling worktree with an unreadable "${folder}/" stops no read and no write`, { skip }, async (t) => {
    const root = await boardWithBug(t);
    const sibling = handOver(worktreeOf(root, 'private'));
    handOver(root);
    restrict(t, '000', join(sibling, folder));
    assert.match(asUser(root, 'context', 'Checkout total is short').stdout, /B001/);
    assert.match(asUser(root, 'create', 'question', 'Why').stdout, /Q001/);
  });
}

test('a write that the system cuts short keeps the old record and the old index', { skip }, async (t) => {
  const root = await boardWithBug(t);
  const limited = (...args: string[]) =>
    spawnSync('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, EXECUTABLE, ...args], {
      cwd: root,
      env: ENV,
      encoding: 'utf8',
    });
  const before = recordsIn(root);
  assert.match(
    limited('update', 'B001', '--comment', JSON.stringify({ author: 'test', text: 'long '.repeat(1000) })).stderr,
    /Nothing was changed/,
  );
  assert.deepEqual(recordsIn(root), before);

  for (const n of [1, 2, 3, 4, 5, 6, 7, 8, 9]) cliJson(root, ['create', 'question', `${n} ${'long '.repeat(38)}`]);
  const index = readFile(root, `${BOARD}/BOARD.md`);
  assert.ok(index.length > 2048);
  assert.match(limited('update', 'B001', '--priority', 'P0', '--json').stdout, /saved, but BOARD\.md was not rebuilt/);
  assert.equal(readFile(root, `${BOARD}/BOARD.md`), index);
});
