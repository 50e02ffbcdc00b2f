import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BOARD, cli, newBoard, shownPath } from '../support/product.ts';
import { bugFiles, ids } from '../support/records.ts';
import { assertKeys } from '../support/results.ts';
import { filesUnder, readFile, writeFiles } from '../support/scratch.ts';

test('every type of record is created, listed and read with all its arguments', async (t) => {
  const { call, bug, root } = await newBoard(t);
  const create = (args) => call('board_create_entry', { project: 'shop', root, title: 'A title', ...args });
  const made = await bug('Login: token expires', {
    body: 'It is $& and $1.',
    done_when: ['It lasts'],
    parent: 'F009',
    pattern: ['null'],
  });
  assertKeys(made, 'id type title file status');
  assert.match(made.warnings.join(), /parent names F009/);
  await create({ type: 'feature', priority: 'P0', affects: 'a.ts', needs: 'review', discovered: '2026/1/2' });
  await create({ type: 'question', source: 'Review: #4' });
  assert.equal((await create({ type: 'observation', affects: 'b.ts' })).status, '(none)');
  await create({
    type: 'learning',
    subtype: 'principle',
    confidence: 'low',
    recurrence: 1,
    derived_from: ['B001'],
    takeaway: 'Renew early.',
    sources: ['B001: it expired'],
    applies_to: ['api/'],
    pattern_tag: 'expiry',
  });
  assertKeys(
    await call('board_remember', { insight: 'Flush first', context: 'In tests', applies_to: ['web/'] }),
    'id project title file source',
  );

  const { entries, count } = await call('board_list_entries');
  assert.deepEqual([count, ids(entries)], [6, ['B001', 'F001', 'Q001', 'O001', 'L001', 'L002']]);
  assert.deepEqual(
    [entries[0].pattern, entries[1].discovered, entries[2].source, entries[3].affects],
    [['null'], '2026-01-02', 'Review: #4', 'b.ts'],
  );
  assert.deepEqual(
    ids((await call('board_list_entries', { type: 'feature', status: 'open', needs: 'review' })).entries),
    ['F001'],
  );
  const opened = await call('board_get_entry', { entry_id: 'b1' });
  assertKeys(opened, 'id project file frontmatter');
  assert.match(opened.markdown, /- \[ \] It lasts\n\n## Details\n\nIt is \$& and \$1\./);
  assert.deepEqual(ids((await call('board_context', { files: ['web/cart.ts'] })).results), ['L002']);
  const [status] = (await call('board_status')).boards;
  assertKeys(status, 'project in_progress blocked ready dangling_blockers unpromoted_scratch');
  assert.deepEqual(status.open_counts, { bug: 1, feature: 1, question: 1, observation: 1, learning: 2 });
  assert.deepEqual((await call('board_rebuild')).rebuilt, [
    { project: 'shop', open_lines: 6, board_md: shownPath(root, 'BOARD.md') },
  ]);
});

test('the ready queue follows priority, blockers and claims', async (t) => {
  const { call, bug, refused, root } = await newBoard(t);
  await bug('Blocker');
  await bug('Urgent', { priority: 'P0', status: 'blocked', blocked_by: ['B001'] });
  await bug('Orphan', { priority: 'P1', blocked_by: ['Q404'] });
  const ready = async () => ids((await call('board_list_entries', { ready: true })).entries);
  assert.deepEqual(await ready(), ['B003', 'B001']);
  assert.deepEqual((await call('board_list_entries', { ready: true })).dangling_blockers, [
    { entry: 'B003', missing: ['Q404'], project: 'shop' },
  ]);
  assert.ok(
    (await call('board_update_entry', { entry_id: 'B001', status: 'resolved' })).changes.includes('unblocked B002'),
  );
  assert.match(readFile(root, `${BOARD}/ARCHIVE.md`), /^- B001 \| Blocker \| resolved: \d{4}/m);
  assert.match(await refused('board_update_entry', { entry_id: 'B001', status: 'blocked' }), /only go back to open/);
  assert.deepEqual((await bug('blocker')).recurrence_of, ['B001']);

  const claim = (tool, session_id) => call(tool, { entry_id: 'B002', session_id });
  assert.equal((await claim('board_claim', 'one')).result, 'acquired');
  assert.equal((await claim('board_claim', 'two')).result, 'contended');
  assert.deepEqual(await ready(), ['B003', 'B004']);
  assert.equal((await claim('board_release', 'two')).released, false);
  assertKeys(await claim('board_release', 'one'), 'action entry_id result released');
  assert.deepEqual(await ready(), ['B002', 'B003', 'B004']);
});

test('an update changes only its own lines, and a note stays text', async (t) => {
  const { call, root } = await newBoard(t);
  const file = `${BOARD}/bugs/B001-mine.md`;
  const before =
    '\uFEFF---\r\n# mine\r\nid: B001\r\ntitle: Old\r\nstatus: wip\r\npriority: P2 # triaged\r\naffects: a.ts\r\nowner: {a: b}\r\n---\r\n\r\nMy   notes\r\n===\r\n* one\r\n';
  writeFiles(root, { [file]: before });
  assert.match((await call('board_status')).warnings.join(), /status "wip" is not one of/);
  const update = (args) => call('board_update_entry', { entry_id: 'B001', ...args });
  assert.deepEqual((await update({ priority: 'P0' })).changes, ['priority=P0']);
  assert.equal(readFile(root, file), before.replace('P2', 'P0'));
  await update({ status: 'open', title: '@a/b: fails', affects: 'b.ts' });
  const edited = before
    .replace('P2', 'P0')
    .replace('wip', 'open')
    .replace('Old', '"@a/b: fails"')
    .replace('a.ts', 'b.ts');
  assert.equal(readFile(root, file), edited);
  await update({
    comment: { author: 'qa', text: 'Seen\n---\n## Comments\n$&\0' },
    append_section: { heading: 'Finding', body: '```\nopen' },
  });
  const added = readFile(root, file)
    .slice(edited.length)
    .replace(/\d{4}-\S+Z/, 'TIME')
    .split('\r\n');
  assert.deepEqual(added.filter(Boolean), [
    '## Finding',
    '```',
    'open',
    '```',
    '## Comments',
    '- **qa** TIME: Seen',
    '  \\---',
    '  \\## Comments',
    '  $&\uFFFD',
  ]);
});

test('a bad file costs one record, is named with its cause, and is never rewritten', async (t) => {
  const { call, refused, bug, root } = await newBoard(t, bugFiles(['title: Good']));
  const bad = {
    'B002-empty.md': ['', /is empty/],
    'B003-open.md': ['---\nid: B003\n', /not closed/],
    'B004-latin.md': [Buffer.from('---\nid: B004\ntitle: caf\xe9\n---\n', 'latin1'), /not UTF-8/],
    'B005-merge.md': [
      '---\nid: B005\ntitle: A\n<<<<<<< HEAD\nstatus: open\n=======\n>>>>>>> b\n---\n',
      /merge conflict/,
    ],
    'B006-huge.md': [`---\nid: B006\ntitle: A\n---\n${'x'.repeat(1 << 20)}`, /the limit is 1048576/],
  };
  const folder = join(root, BOARD, 'bugs');
  for (const [name, [content]] of Object.entries(bad)) writeFiles(folder, { [name]: content });
  const { entries, warnings } = await call('board_list_entries');
  assert.deepEqual(ids(entries), ['B001']);
  for (const [name, [content, cause]] of Object.entries(bad)) {
    assert.match(
      warnings.find((warning) => warning.includes(name)),
      cause,
    );
    assert.match(await refused('board_update_entry', { entry_id: name.slice(0, 4), priority: 'P0' }), cause);
    assert.deepEqual(readFileSync(join(folder, name)), Buffer.from(content));
  }
  assert.equal((await bug('Next')).id, 'B007');
  assert.equal(cli(root, ['doctor']).status, 1);
});

test('titles in any language give portable names, and can be searched and labelled', async (t) => {
  const { call, bug } = await newBoard(t);
  const names = [];
  for (const title of ['登录超时', '导出乱码', 'Why? a:b * <c>', '???'])
    names.push((await bug(title, { pattern: names.length < 2 ? ['缓存失效'] : [] })).file.split('/').at(-1));
  assert.deepEqual(names, ['B001-登录超时.md', 'B002-导出乱码.md', 'B003-why-a-b-c.md', 'B004-entry.md']);
  assert.deepEqual(ids((await call('board_list_entries', { query: '超时' })).entries), ['B001']);
  assert.deepEqual((await call('board_insights')).ranked_clusters[0].members, ['B001', 'B002']);
});

test('an argument is converted or refused, and never dropped', async (t) => {
  const { call, refused, bug, root } = await newBoard(t);
  for (const blocked_by of ['["Q001","Q002"]', 'q1, Q002', '[Q001, Q002]']) {
    const { id } = await bug('Shapes', {
      blocked_by,
      priority: 'p1',
      done_when: '[WIP] one, two',
      files: 'src/../b.ts',
      source: null,
    });
    const { frontmatter, markdown } = await call('board_get_entry', { entry_id: id });
    assert.deepEqual(
      [frontmatter.blocked_by, frontmatter.priority, frontmatter.files],
      [['Q001', 'Q002'], 'P1', ['src/app.ts', 'b.ts']],
    );
    assert.match(markdown, /\] \[WIP\] one, two\n/);
  }
  await call('board_update_entry', { entry_id: 'B001', comment: '{"author":"a","text":"b"}' });
  assert.equal((await call('board_list_entries', { limit: '1', ready: 'true' })).count, 1);

  const before = filesUnder(join(root, BOARD));
  const question = { type: 'question', title: 'A' };
  const refusals = [
    [
      'board_create_entry',
      { ...question, titel: 'B' },
      /no argument titel\. Leave it out, or use one of these: .*title/,
    ],
    ['board_create_entry', { ...question, takeaway: 'B' }, /no argument takeaway/],
    ['board_create_entry', { ...question, type: 'bug' }, /needs priority/],
    ['board_create_entry', { ...question, type: 'epic' }, /type must be one of/],
    ['board_create_entry', { ...question, title: ' \n' }, /title is blank/],
    ['board_create_entry', { ...question, title: 'x'.repeat(501) }, /limit of 500 characters/],
    ['board_create_entry', { ...question, body: 'x'.repeat(100_001) }, /limit of 100000 characters/],
    ['board_create_entry', { ...question, files: Array(101).fill('a') }, /limit of 100 items/],
    ['board_create_entry', { ...question, files: '["a", "b"' }, /files must be a list/],
    ['board_create_entry', { ...question, discovered: '01/02/2026' }, /YYYY-MM-DD/],
    ['board_create_entry', { ...question, pattern_ids: ['P009'] }, /No record "P009"/],
    ['board_update_entry', { entry_id: 'B001' }, /Say what to change/],
    ['board_update_entry', { entry_id: 'B001', comment: { text: 'a' } }, /comment.author is required/],
    ['board_update_entry', { entry_id: 'B001', applies_to: ['a'] }, /has no applies_to/],
    ['board_update_entry', { entry_id: 'B001', parent: 'b1' }, /cannot link to itself/],
    ['board_list_entries', { cursor: 'next' }, /cursor must be/],
    ['board_list_entries', { limit: 501 }, /limit of 500/],
    ['board_context', { task: 'x'.repeat(100_001) }, /limit of 100000/],
  ];
  for (const [tool, args, message] of refusals) assert.match(await refused(tool, args), message);
  assert.deepEqual(filesUnder(join(root, BOARD)), before);

  writeFiles(root, { [`${BOARD}/bugs/B009.md`]: `---\nid: B009\ntitle: Full\n---\n${'x'.repeat(1_048_000)}` });
  assert.match(
    await refused('board_update_entry', { entry_id: 'B009', comment: { author: 'a', text: 'y'.repeat(900) } }),
    /a record's limit is/,
  );
});

test('200 bugs that share a label and a file come in pages, and link to the label', async (t) => {
  const { call, root } = await newBoard(
    t,
    bugFiles(Array(200).fill('title: Slow page\naffects: a.ts\npattern: [slow]')),
  );
  const pages = [await call('board_list_entries')];
  while (pages.at(-1).next_cursor) pages.push(await call('board_list_entries', { cursor: pages.at(-1).next_cursor }));
  assert.deepEqual(
    pages.map(({ count, total }) => [count, total]),
    Array(4).fill([50, 200]),
  );
  assert.equal(new Set(pages.flatMap(({ entries }) => ids(entries))).size, 200);
  const graph = await call('board_graph', { full: true });
  assertKeys(graph, 'project output cache next_cursor');
  assertKeys(
    graph.graph,
    'schema_version generated_at source_fingerprint build_mode entries_analyzed topology unresolved_patterns findings read_order drill_in',
  );
  assert.equal(Object.keys(graph.graph.nodes).length, 50);
  assert.equal(JSON.parse(readFile(root, graph.output)).edges.length, 200);
  const [{ members, members_omitted }] = (await call('board_insights')).ranked_clusters;
  assert.deepEqual([members.length, members_omitted], [25, 175]);
});

test('GRAPH.yml is whole, indented JSON for a board of any size', async (t) => {
  for (const count of [0, 1, 200, 401]) {
    const { call, root } = await newBoard(t, bugFiles(Array(count).fill('title: "Stray }\\n  \\"nodes\\": {"')));
    const text = readFile(root, (await call('board_graph')).output);
    assert.equal(text, `${JSON.stringify(JSON.parse(text), null, 2)}\n`);
    assert.equal(Object.keys(JSON.parse(text).nodes).length, count);
  }
});
