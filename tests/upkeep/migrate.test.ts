import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { load } from 'js-yaml';
import { parseRecord } from '../../src/records/parse-record.ts';
import { withValidYaml } from '../../src/upkeep/migrate/records.ts';
import { cli, cliJson, connect } from '../support/product.ts';
import { commitAll, filesUnder, git, readFile, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const [OLD, NEW] = ['docs/boards/shop', 'engineering-board/shop'];
const BUG = 'bugs/B001-a.md';
const IMAGE = new Uint8Array([0x89, 0xff, 0x00]);
const record = (id, title, more = 'status: resolved') =>
  `---\nid: ${id}\ntype: bug\ntitle: ${title}\ndiscovered: 2025-01-01\n${more}\n---\n\n## Done when\n\n- [x] The total in the cart agrees with the total on the invoice.\n`;
const finding = (id, title) => ({ scratch_id: id, type: 'bug', title, evidence_quote: `Quote of ${id}` });
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

const oldBoard = () =>
  repository({
    'docs/boards/BOARD-ROUTER.md': `# Board Router\n\n| project | path | affects prefix |\n|---|---|---|\n| shop | ${OLD} | api/ |\n`,
    '.engineering-board/last-stop-stdin.json': '{}',
    ...under(OLD, {
      [BUG]: record('B001', 'Cart: order #1', 'pattern: [cents]\nstatus: resolved'),
      'bugs/B002-b.md': `\uFEFF${record('B002', '`sum` fails').replaceAll('\n', '\r\n')}`,
      'bugs/shot.png': IMAGE,
      'ARCHIVE.md': [
        '- B001 | Cart | resolved: 2025-02-03',
        '- B002 P3 | [Sum](bugs/B002-b.md) — resolved in PR 4 (2025-01-20)',
        '- B040 | Its file is gone | resolved: 2025-01-10\n',
      ].join('\n'),
      'BOARD.md': '# Board\n',
      'consolidation.log': '{"scratch_id":"S-1","disposition":"promoted_B001"}\n',
      '_sessions/one.md': JSON.stringify({ findings: [finding('S-1', 'Handled'), finding('S-2', 'Still waiting')] }),
      '_claims/B001/owner.txt': 'session_id: a\n',
    }),
  });

const migrate = (root, ...flags) => flags.map((flag) => cliJson(root, ['migrate', `--${flag}`])).at(-1);
const stateOf = (root) => ({
  files: Object.entries(filesUnder(root)).filter(([path]) => !path.startsWith('.git/')),
  index: git(root, 'ls-files', '--stage'),
});

function cloneOf(root) {
  const clone = scratchFolder();
  git(root, 'clone', '-q', root, clone);
  return clone;
}

test('a fresh clone has every note, no runtime file, and gives no archived id out again', async (t) => {
  const root = oldBoard();
  const before = stateOf(root);
  assert.equal(migrate(root, 'status').moves.length, 1);
  assert.deepEqual(stateOf(root), before);
  migrate(root, 'apply', 'relocate');
  // Without "git add", as people do.
  git(root, 'commit', '-qam', 'Migrate');
  assert.equal(git(root, 'status', '--porcelain'), '');
  assert.match(cli(root, ['migrate']).stdout, /Nothing to migrate/);

  const clone = cloneOf(root);
  const board = join(clone, NEW);
  assert.deepEqual(Object.keys(filesUnder(board)), [
    '.gitignore',
    'HISTORY.md',
    'WAITING.md',
    BUG,
    'bugs/B002-b.md',
    'bugs/shot.png',
  ]);
  assert.doesNotMatch(git(clone, 'ls-files'), /^docs|^\.engineering-board/m);
  assert.match(git(clone, 'log', '--follow', '--format=%s', '--', `${NEW}/${BUG}`), /Start/);
  assert.match(
    readFile(board, BUG),
    /title: "Cart: order #1"\n.*\npattern: \[cents\]\nstatus: resolved\nresolved: 2025-02-03\n/,
  );
  assert.match(readFile(board, 'bugs/B002-b.md'), /^\uFEFF[\s\S]*resolved: 2025-01-20\r\n/);
  assert.match(readFile(board, 'HISTORY.md'), /Its file is gone[\s\S]*promoted_B001[\s\S]*Quote of S-1/);
  assert.match(cli(clone, ['migrate']).stdout, /Nothing to migrate/);

  const server = await connect(t, clone);
  const { text } = await server.raw('board_promote_findings');
  assert.match(text, /Still waiting/);
  assert.doesNotMatch(text, /Handled/);
  assert.equal((await server.bug('New')).id, 'B041');
});

test('rollback restores files and index byte for byte, also after a commit', () => {
  const root = oldBoard();
  const before = stateOf(root);
  migrate(root, 'relocate', 'apply', 'rollback', 'rollback');
  assert.deepEqual(stateOf(root), before);
  assert.ok(!existsSync(join(root, 'engineering-board')));
  migrate(root, 'apply');
  commitAll(root);
  rmSync(join(root, OLD, 'ARCHIVE.md'));
  migrate(root, 'rollback');
  assert.deepEqual(stateOf(root), before);
  assert.match(cli(root, ['migrate', '--rollback']).stderr, /no migration/);
});

test('rollback refuses to discard a later edit, and carries one back through a move', () => {
  const root = oldBoard();
  migrate(root, 'apply', 'relocate');
  writeFiles(root, { [`${NEW}/${BUG}`]: `${readFile(root, `${NEW}/${BUG}`)}Later` });
  migrate(root, 'rollback');
  const edited = stateOf(root);
  assert.match(cli(root, ['migrate', '--rollback']).stderr, /later edits to .*B001/);
  assert.deepEqual(stateOf(root), edited);
  assert.match(readFile(root, `${OLD}/${BUG}`), /Later$/);
});

test('rollback keeps the only copy of an archive that git never had', () => {
  const root = repository({ [`docs/board/${BUG}`]: record('B001', 'A') });
  writeFiles(root, { 'docs/board/ARCHIVE.md': 'Only here\n' });
  migrate(root, 'apply');
  rmSync(join(root, 'docs/board/ARCHIVE.md'));
  assert.match(cli(root, ['migrate', '--rollback']).stderr, /only copy/);
  assert.equal(readFile(root, 'docs/board/HISTORY.md'), 'Only here\n');
});

test('findings that git ignored stay private', () => {
  const root = repository({
    '.gitignore': 'docs/board/_sessions/\n',
    ...under('docs/board', {
      [BUG]: record('B001', 'A'),
      '_sessions/one.md': JSON.stringify({ findings: [finding('S-1', 'Private')] }),
    }),
  });
  for (const flag of ['relocate', 'apply']) {
    migrate(root, flag);
    commitAll(root);
  }
  assert.doesNotMatch(git(root, 'log', '-p'), /Private/);
  assert.match(readFile(root, 'engineering-board/project/_sessions/one.md'), /Private/);
});

test('relocation joins two routers, refuses a folder that is taken, and needs no git', () => {
  const root = oldBoard();
  rmSync(join(root, '.git'), { recursive: true });
  writeFiles(root, {
    'engineering-board/BOARD-ROUTER.md': '| web | engineering-board/web | web/ |\n',
    [`${NEW}/note`]: '',
  });
  assert.match(cli(root, ['migrate', '--relocate']).stderr, /already exists/);
  rmSync(join(root, NEW, 'note'));
  migrate(root, 'relocate');
  assert.match(
    readFile(root, 'engineering-board/BOARD-ROUTER.md'),
    /\| web .*\n\| shop \| engineering-board\/shop \| api\/ \|/,
  );
  assert.ok(existsSync(join(root, NEW, BUG)));
});

/** Kills the process as it is about to rename or remove something for the nth time. */
const KILLER = `
const fs = require('node:fs');
let left = Number(process.env.KILL_AT);
for (const name of ['renameSync', 'unlinkSync', 'rmSync', 'rmdirSync']) {
  const real = fs[name];
  fs[name] = (...args) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : real(...args));
}`;

test('wherever relocation is killed the board stays whole, and running it again completes it', () => {
  const killer = join(writeFiles(scratchFolder(), { 'killer.cjs': KILLER }), 'killer.cjs');
  const whole = oldBoard();
  migrate(whole, 'relocate');
  let kills = 0;
  for (let at = 5; ; at += 7, kills++) {
    const root = oldBoard();
    const env = { KILL_AT: String(at), NODE_OPTIONS: `--require ${JSON.stringify(killer)}` };
    if (cli(root, ['migrate', '--relocate'], { env }).status === 0) break;
    assert.match(cli(root, ['list', '--status', 'resolved']).stdout, /B001[\s\S]*B002|B002[\s\S]*B001/, `kill ${at}`);
    migrate(root, 'relocate');
    assert.deepEqual(stateOf(root), stateOf(whole), `kill ${at}`);
    assert.deepEqual(new Uint8Array(readFileSync(join(root, NEW, 'bugs/shot.png'))), IMAGE);
  }
  assert.ok(kills >= 4);
});

test('any title that the Python product wrote becomes YAML that says the same', () => {
  const title = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom('404', 'true', '2025-01-01', '[flaky]', '"A" fails'),
  );
  fc.assert(
    fc.property(
      title.filter((text) => !/^\s*(?:[|>]|$|(?:"\s*"|'\s*')\s*$)/.test(text)),
      (written) => {
        const text = record('B001', written);
        const valid = withValidYaml(text);
        const read = load(valid.split(/^---$/m)[1]).title;
        assert.equal(read.replace(/\s+/g, ' ').trim(), parseRecord(text, BUG).title);
        assert.equal(withValidYaml(valid), valid);
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});
