import assert from 'node:assert/strict';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { BOARD, connect, newBoard } from '../support/product.ts';
import { bugFiles, ids } from '../support/records.ts';
import { assertKeys } from '../support/results.ts';
import { filesUnder, readFile, repository, scratchFolder, writeFiles } from '../support/scratch.ts';

const ROUTER = 'engineering-board/BOARD-ROUTER.md';
const NEEDS_LINKS = { skip: process.platform === 'win32' && 'symbolic links need a privilege on Windows' };

test('paths and ids choose among several boards, and a tie asks for the project', async (t) => {
  const { call, refused, bug, root } = await connect(t, repository());
  assertKeys(
    await call('board_init', { project: 'api', agents_md: false }),
    'project board_dir affects_prefix created existed',
  );
  assert.ok(!existsSync(join(root, 'AGENTS.md')));
  await call('board_init', { project: 'web', affects_prefix: 'web/, api/ui/' });
  for (const project of ['../up', 'nul', 'BOARD-ROUTER.md'])
    assert.match(await refused('board_init', { project }), /name/);
  assert.deepEqual(ids((await call('board_list_projects')).projects), ['api', 'web']);
  assert.match((await bug('One', { affects: join(root, 'api', 'a.ts') })).file, /^engineering-board\/api\//);
  assert.match((await bug('Two', { affects: 'api\\ui\\b.ts' })).file, /^engineering-board\/web\//);
  await bug('Three', { project: 'web' });
  assert.equal((await call('board_get_entry', { entry_id: 'B002' })).project, 'web');
  assert.equal((await call('board_context', { entry_ids: ['B001'], files: ['web/a.ts'] })).project, 'web');
  assert.match(await refused('board_get_entry', { entry_id: 'B001' }), /Pass project.*api, web/);
  assert.match(await refused('board_get_entry', { entry_id: 'B404' }), /No usable record "B404"/);
  assert.match(
    await refused('board_capture_finding', { kind: 'bug', title: 'A', affects: 'apiary/a.ts' }),
    /Pass project/,
  );
  assert.match(await refused('board_status', { project: 'ios' }), /The projects are api, web/);
  assert.equal((await call('board_list_entries')).total, 3);
});

test('boards under docs/boards and docs/board are used where they are', async (t) => {
  const layouts = {
    'docs/boards/shop': { 'docs/boards/BOARD-ROUTER.md': '| shop | docs/boards/shop | src/ |\n' },
    'docs/board': {},
  };
  for (const [board, router] of Object.entries(layouts)) {
    const { call, bug, root } = await connect(t, repository({ ...router, ...bugFiles(['title: Old'], board) }));
    assert.equal((await call('board_init')).board_dir, board);
    assert.equal((await bug('New')).file, `${board}/bugs/B002-new.md`);
    assert.ok(!existsSync(join(root, 'engineering-board')));
  }
});

test('no argument or router row leads outside the repository', async (t) => {
  const { call, refused, root } = await newBoard(t);
  const outside = writeFiles(scratchFolder('outside'), bugFiles(['title: Private'], '.'));
  const before = filesUnder(outside);
  for (const affects of ['../a.ts', 'src/../../a.ts', '..\\a.ts', '~/a.ts', join(outside, 'a.ts')])
    assert.match(
      await refused('board_capture_finding', { kind: 'bug', title: 'A', affects }),
      /not inside the repository/,
    );
  for (const path of [relative(root, outside), outside, '.git/board']) {
    writeFiles(root, { [ROUTER]: `| shop | ${BOARD} | ./ |\n| far | ${path} | far/ |\n` });
    const { total, warnings } = await call('board_list_entries');
    assert.equal(total, 0);
    assert.match(warnings.join(), /leads outside/);
    assert.match(await refused('board_remember', { project: 'far', insight: 'A' }), /leads outside/);
    assert.match(await refused('board_remember', { insight: 'A', applies_to: ['far/a.ts'] }), /mend the router/);
  }
  assert.deepEqual(filesUnder(outside), before);
});

test('no symbolic link leads a read or a write outside the repository', NEEDS_LINKS, async (t) => {
  const { raw, root } = await newBoard(t);
  const record = '---\nid: B001\ntitle: Private\n---\n\n## 2026-05-26 — bug: Private\n';
  const outside = writeFiles(scratchFolder('outside'), { 'B001.md': record, 'bugs/B001.md': record });
  const before = filesUnder(outside);
  const inBoard = (names, target) => names.map((name) => [`${BOARD}/${name}`, target]);
  const links = [
    ...inBoard(['bugs/B001.md', '_sessions/a.md', 'BOARD.md', 'ARCHIVE.md', '.gitignore'], 'B001.md'),
    ...inBoard(['GRAPH.yml', '.gitignore', '_sessions/receipts.jsonl', '_sessions/.gitignore'], 'missing.md'),
    ...inBoard(['bugs', '_sessions/_archive', '_sessions'], '.'),
    ['AGENTS.md', 'missing.md'],
    [BOARD, '.'],
  ];
  for (const [index, [link, target]] of links.entries()) {
    await raw('board_init');
    await raw('board_capture_finding', { kind: 'bug', title: `Before ${index}` });
    rmSync(join(root, link), { recursive: true, force: true });
    symlinkSync(join(outside, target), join(root, link));
    const answers = [
      await raw('board_init'),
      await raw('board_capture_finding', { kind: 'bug', title: `After ${index}` }),
    ];
    const preview = await raw('board_promote_findings');
    if (!preview.isError)
      answers.push(await raw('board_promote_findings', { apply: JSON.parse(preview.text).plan_id }));
    answers.push(preview, await raw('board_rebuild'), await raw('board_list_entries'));
    for (const { text } of answers) assert.doesNotMatch(text, /Private|Internal error/, link);
    assert.deepEqual(filesUnder(outside), before, link);
    rmSync(join(root, link), { force: true });
  }
  assert.match(readFile(root, ROUTER), /\| shop \|/);
});

test('no record is created in a linked folder, where it would never be read', NEEDS_LINKS, async (t) => {
  const { refused, root } = await newBoard(t, { 'elsewhere/.keep': '' });
  rmSync(join(root, BOARD, 'observations'), { recursive: true });
  symlinkSync(join(root, 'elsewhere'), join(root, BOARD, 'observations'));
  assert.match(await refused('board_create_entry', { type: 'observation', title: 'Lost' }), /symbolic link/);
  assert.deepEqual(Object.keys(filesUnder(join(root, 'elsewhere'))), ['.keep']);
});
