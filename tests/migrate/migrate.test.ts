import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cli, cliJson } from '../support/product.ts';
import { commitAll, git, readFile, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const BUG = 'bugs/B001-a.md';
const oldBoard = () =>
  repository({
    [`docs/board/${BUG}`]:
      '---\nid: B001\ntype: bug\npattern: [cents]\ntitle: Cart: order #1\nstatus: resolved\n---\n\n## Done when\n',
    'docs/board/ARCHIVE.md': '- B001 | Cart | resolved: 2025-02-03\nOnly here.\n',
    'docs/board/_sessions/mcp-1.md': 'Waiting',
  });

test('a fresh clone of a migrated board has its history and waiting findings', () => {
  const root = oldBoard();
  for (const flag of ['--apply', '--relocate']) cliJson(root, ['migrate', flag]);
  commitAll(root);
  const clone = scratchFolder();
  git(root, 'clone', '-q', root, clone);
  const board = join(clone, 'engineering-board/project');
  assert.match(
    readFile(board, BUG),
    /pattern: \[cents\]\ntitle: "Cart: order #1"\nstatus: resolved\nresolved: 2025-02-03/,
  );
  assert.match(readFile(board, 'HISTORY.md'), /Only here/);
  assert.equal(readFile(board, '_sessions/mcp-1.md'), 'Waiting');
  assert.doesNotMatch(git(clone, 'ls-files'), /ARCHIVE/);
  assert.match(cli(clone, ['migrate']).stdout, /Nothing to migrate/);
});

test('rollback restores the board, and refuses to discard a later edit', () => {
  const root = oldBoard();
  for (const flag of ['--apply', '--relocate', '--rollback', '--rollback']) cliJson(root, ['migrate', flag]);
  assert.equal(git(root, 'status', '--porcelain'), '');
  cliJson(root, ['migrate', '--apply']);
  writeFiles(root, { [`docs/board/${BUG}`]: `${readFile(root, `docs/board/${BUG}`)}Later` });
  assert.match(cli(root, ['migrate', '--rollback']).stderr, /later edits/);
  assert.match(readFile(root, `docs/board/${BUG}`), /Later/);
});
