import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BOARD, cli, cliJson } from '../support/product.ts';
import { bugFiles } from '../support/records.ts';
import { commitAll, git, readFile, repository, scratchFolder } from '../support/scratch.ts';

const ROUTER = { 'engineering-board/BOARD-ROUTER.md': `| shop | ${BOARD} | ./ |\n` };

test('help lists the commands, and each command its options', () => {
  const folder = scratchFolder();
  assert.match(cli(folder, []).stdout, /setup.*demo.*context.*capture.*doctor.*Exit codes/s);
  assert.match(cli(folder, ['help', 'hypotheses']).stdout, /evaluate: actor, hypothesis-id.*--yes.*--root/s);
  assert.match(cli(folder, ['create', '-h']).stdout, /--priority <value> +P0 \| P1/);
});

test("setup keeps people's text, and a second run changes nothing", () => {
  const root = repository({ 'AGENTS.md': '# Rules\r\n\r\nOurs.\r\n' });
  assert.match(cli(root, ['setup']).stdout, /"shop" is ready in engineering-board\/shop/);
  assert.match(readFile(root, 'AGENTS.md'), /^# Rules\r\n\r\nOurs\.\r\n\r\n<!-- engineering-board:start -->\r\n/);
  commitAll(root);
  assert.deepEqual(cliJson(root, ['setup']).created, []);
  assert.equal(git(root, 'status', '--porcelain'), '');
});

test('a plan is previewed until --yes, and results read as text', () => {
  const root = repository({ ...ROUTER, ...bugFiles(['title: Mail is late\npattern: [slow]']) });
  const run = (line, input?) => cli(scratchFolder(), ['--root', root, ...line.split(' ')], { input }).stdout;
  run('capture bug Cart loads slowly --file a.ts,b.ts --pattern slow --priority p1');
  assert.match(run('promote'), /create B002.*Cart loads slowly.*add --yes/s);
  assert.doesNotMatch(run('list'), /B002/);
  assert.match(run('promote --yes'), /B002/);
  assert.match(run('search cart'), /^B002 +P1 +open +Cart loads slowly\n$/);
  run('update B002 --input -', '{"comment": {"author": "qa", "text": "Seen \\u001b[2J twice"}}');
  const shown = run('get b2');
  assert.match(shown, /files: \[a.ts, b.ts\].*Seen .* twice/s);
  assert.ok(!shown.includes('\x1b'));
  assert.match(run('insights'), /slow.*B001, B002.*recurrence 10\/25/s);
});

test('the exit code tells a failure, wrong usage and a refusal apart', () => {
  const root = repository({ ...ROUTER, ...bugFiles(['title: One']) });
  const cases = [
    ['claim B001 --session one', 0, /acquired/],
    ['claim B001 --session two', 3, /one/],
    ['get B404 --json', 1, /^\{"error":"Error: No record/],
    ['nonsense', 2, /no command "nonsense"/],
    ['list --colour', 2, /--colour.*list --help/],
    ['update B001 --priority P9', 2, /priority must be one of/],
    ['list --input -', 2, /one JSON object/],
  ];
  for (const [line, code, message] of cases) {
    const { status, stdout, stderr } = cli(root, line.split(' '), { input: '7' });
    assert.equal(status, code, line);
    assert.match(stdout + stderr, message);
  }
});

test('words after -- stay as typed, however much they look like options', () => {
  const root = repository({ ...ROUTER, ...bugFiles(['title: One']) });
  assert.match(
    cli(root, ['create', 'question', '--', '--dry_run', 'ignores', '-h', 'and', '--json']).stdout,
    /^Created Q001/,
  );
  assert.equal(cliJson(root, ['get', 'Q001']).frontmatter.title, '--dry_run ignores -h and --json');
});
