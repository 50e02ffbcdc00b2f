import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { cliJson } from '../support/product.ts';
import { commitAll, ENV, git, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const WORDS = ['walrus', 'pelican', 'gazelle', 'lobster', 'meerkat'];
const CACHE = '.git/engineering-board/cache';

const commitFix = (root: string, word: string) =>
  commitAll(writeFiles(root, { [`${word}/a.ts`]: `${word}\n`.repeat(20) }), `Fix ${word} crash`);

function makeHistory() {
  const root = repository();
  cliJson(root, ['setup']);
  commitAll(root, 'Add the board');
  rmSync(join(root, CACHE), { recursive: true });
  return { root, fixes: WORDS.map((word) => commitFix(root, word)) };
}

/** The files of each word's fix, or null where the fix is not recalled, and the warning about history. */
function recall(root: string, words = WORDS, env = {}) {
  const { incidents, warnings = [] } = cliJson(root, ['context', words.join(' '), '--limit', '10'], { env });
  const found = words.map((word) => incidents.find(({ title }) => title === `Fix ${word} crash`));
  return {
    files: found.map((incident) => (incident ? (incident.files ?? []).join() : null)),
    warning: warnings.find((warning) => warning.startsWith('Git history')) ?? '',
  };
}

/** Gives the function that repairs the object. */
function damage(root: string, revision: string, how: string) {
  const hash = git(root, 'rev-parse', revision);
  const path = join(root, '.git/objects', hash.slice(0, 2), hash.slice(2));
  const sound = readFileSync(path);
  rmSync(path, { force: true });
  if (how === 'corrupt') writeFileSync(path, 'rubbish');
  return () => writeFileSync(path, sound);
}

for (const how of ['missing', 'corrupt']) {
  test(`a ${how} tree costs the files of its commit, and git is not asked again`, () => {
    const { root, fixes } = makeHistory();
    damage(root, `${fixes[2]}:gazelle`, how);
    const recalled = recall(root);
    assert.deepEqual(recalled.files, ['walrus/a.ts', 'pelican/a.ts', '', 'lobster/a.ts', 'meerkat/a.ts']);
    assert.match(recalled.warning, /incomplete.*the files of 1 commit;/);
    assert.deepEqual(recall(root, WORDS, { PATH: scratchFolder() }), recalled);
  });

  test(`a ${how} file costs no commit its files`, () => {
    const { root, fixes } = makeHistory();
    rmSync(join(root, 'walrus'), { recursive: true });
    commitAll(writeFiles(root, { 'b.ts': 'walrus\n'.repeat(21) }), 'Fix ostrich crash');
    damage(root, `${fixes[0]}:walrus/a.ts`, how);
    const { files, warning } = recall(root, ['ostrich', 'meerkat']);
    assert.match(files[0], /b\.ts/);
    assert.equal(files[1], 'meerkat/a.ts');
    assert.match(warning, /Missing: the line counts/);
  });

  test(`a ${how} commit costs only what lies behind it`, () => {
    const { root, fixes } = makeHistory();
    git(root, 'checkout', '-qb', 'side', fixes[0]);
    const [lost] = ['ostrich', 'badger', 'falcon'].map((word) => commitFix(root, word));
    git(root, 'merge', '-q', '--no-edit', 'main');
    damage(root, lost, how);
    const { files, warning } = recall(root, [...WORDS, 'ostrich', 'badger', 'falcon']);
    assert.deepEqual(files, [...WORDS.map((word) => `${word}/a.ts`), null, '', 'falcon/a.ts']);
    assert.match(warning, /an unreadable commit/);
  });

  test(`a ${how} commit that the commit graph knows costs only itself`, () => {
    const { root, fixes } = makeHistory();
    git(root, 'commit-graph', 'write', '--reachable');
    damage(root, fixes[2], how);
    const { files, warning } = recall(root);
    assert.deepEqual(
      files.map((file) => file !== null),
      [true, true, false, true, true],
    );
    assert.match(warning, /an unreadable commit/);
  });
}

test('a repaired clone is read again with the first new commit a day later', () => {
  const { root, fixes } = makeHistory();
  const repair = damage(root, `${fixes[2]}:gazelle`, 'missing');
  recall(root);
  repair();
  commitFix(root, 'ostrich');
  assert.deepEqual(recall(root, ['gazelle', 'ostrich']).files, ['', 'ostrich/a.ts']);
  commitFix(root, 'badger');
  const preload = writeFiles(scratchFolder(), { 'later.cjs': 'const { now } = Date; Date.now = () => now() + 9e7;' });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(preload, 'later.cjs'))}` };
  assert.deepEqual(recall(root, ['gazelle'], env), { files: ['gazelle/a.ts'], warning: '' });
});

test('a clone without trees recalls every message and fetches nothing, even with an old git', {
  skip: process.platform === 'win32' && 'The stand-in for git is a script.',
}, () => {
  const { root: origin } = makeHistory();
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const root = scratchFolder();
  git(root, 'clone', '-q', '--filter=tree:0', pathToFileURL(origin).href, '.');
  git(root, 'config', 'protocol.file.allow', 'always');
  commitFix(root, 'ostrich');
  const bin = writeFiles(scratchFolder(), {
    git: `#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nPATH="${ENV.PATH}" exec git "$@"\n`,
  });
  chmodSync(join(bin, 'git'), 0o755);
  const fetched = join(bin, 'fetched');
  git(root, 'config', 'remote.origin.uploadpack', `touch "${fetched}"; git-upload-pack`);
  for (const env of [{}, { PATH: bin }]) {
    rmSync(join(root, CACHE), { recursive: true, force: true });
    const { files, warning } = recall(root, [...WORDS, 'ostrich'], env);
    assert.ok(!existsSync(fetched));
    assert.deepEqual(files, ['', '', '', '', '', 'ostrich/a.ts']);
    assert.match(warning, /the files of \d commits/);
  }
});

test('each damaged cache is noticed and written again', () => {
  const { root } = makeHistory();
  const expected = recall(root);
  const names = readdirSync(join(root, CACHE)).filter((name) => name.startsWith('history'));
  assert.equal(names.length, 2);
  for (const path of names.map((name) => join(root, CACHE, name))) {
    const damaged = readFileSync(path);
    damaged[damaged.length >> 1] ^= 1;
    writeFileSync(path, damaged);
    assert.deepEqual(recall(root), expected);
    assert.ok(!readFileSync(path).equals(damaged), path);
  }
});
