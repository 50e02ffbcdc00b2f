import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { sessionOn } from '../support/hooks.ts';
import { BOARD, cli, newBoard } from '../support/product.ts';
import { filesUnder, readFile, writeFiles } from '../support/scratch.ts';
import { SECRETS } from '../support/secrets.ts';

const SECRET = SECRETS.plain.slice(0, 12);
const assertHidden = (shown) => assert.doesNotMatch(JSON.stringify(shown), new RegExp(SECRET, 'i'));

test('a password in an answer reaches no file, file name or view', async (t) => {
  const board = await newBoard(t);
  await sessionOn(board).stop(
    `I also noticed that \`src/a.ts\` hardcodes the database password \`${SECRET}\`; I left it unfixed`,
  );
  const { results } = await board.apply('board_promote_findings');
  assert.match(results[0].title, /password `\[masked\]`/);
  await board.call('board_update_entry', { entry_id: 'B001', status: 'resolved' });
  assert.equal(cli(board.root, ['view']).status, 0);
  assertHidden(filesUnder(board.root));
});

test('a secret typed into a record is named by the edit hook, doctor and check, and shown nowhere', async (t) => {
  const board = await newBoard(t, { 'src/db.ts': '' });
  const file = `${BOARD}/bugs/B001-the-pool-logs-in-with-password-${SECRET.toLowerCase()}.md`;
  const text = `---\nid: B001\ntitle: The pool logs in with password ${SECRET}\nstatus: resolved\npriority: P1\ndiscovered: 2026-05-26\naffects: src/db.ts\nlogin: ${SECRET}\n---\n\nThe connection pool reconnects with ${SECRET} forever.\n`;
  writeFiles(board.root, {
    [file]: text,
    [`${BOARD}/learnings/L001-pool.md`]: `---\nid: L001\ntitle: Pool\napplies_to: [src/db.ts]\n---\n\n## Takeaway\n\nUse DB_PASS=${SECRET} locally.\n`,
    [`${BOARD}/bugs/B002-broken.md`]: `---\nid: token=${SECRET}\n---\n`,
  });
  const session = sessionOn(board);
  const named = [
    await session.tool('Write', join(board.root, file)),
    cli(board.root, ['doctor']).stdout,
    cli(board.root, ['check', '--base', 'main']).stdout,
  ];
  for (const output of named) assert.match(output, /secret is in lines 3, 8, 11 and the file's name/);
  assert.equal(cli(board.root, ['check', '--base', 'main']).status, 1);
  const briefs = [
    await session.prompt('The connection pool reconnects forever and logs in with the password'),
    await session.tool('Read', join(board.root, 'src/db.ts')),
  ];
  assert.match(briefs.join(), /B001.*L001/s);
  const commands = [
    ['get', 'B001'],
    ['list'],
    ['search', 'pool'],
    ['context', 'pool'],
    ['graph'],
    ['view', '--stdout'],
  ];
  assertHidden([
    named,
    briefs,
    commands.map((args) => cli(board.root, args.length === 2 && args[0] === 'view' ? args : [...args, '--json'])),
  ]);
  await board.call('board_rebuild');
  assertHidden(['BOARD.md', 'ARCHIVE.md', 'GRAPH.yml'].map((view) => readFile(board.root, `${BOARD}/${view}`)));
  assert.equal(readFile(board.root, file), text);
});

test('a new title takes the old one out of the file name and every view', async (t) => {
  const board = await newBoard(t);
  await board.bug('Customer Zanzibar cannot sign in', { status: 'resolved' });
  await board.call('board_rebuild');
  cli(board.root, ['view']);
  const { file } = await board.call('board_update_entry', { entry_id: 'B001', title: 'A customer cannot sign in' });
  assert.equal(file, `${BOARD}/bugs/B001-a-customer-cannot-sign-in.md`);
  const files = filesUnder(join(board.root, BOARD));
  assert.doesNotMatch(JSON.stringify(files), /zanzibar/i);
  assert.match(files['ARCHIVE.md'], /B001 \| A customer cannot sign in \| resolved/);
  assert.equal((await board.call('board_list_entries')).count, 1);
});

test("an id or a digest after a field that mentions a token is no secret, and a field's own password is", async (t) => {
  const board = await newBoard(t);
  const record = (more: string) =>
    `---\nid: B001\ntitle: Slow\ndiscovered: 2026-05-26\naffects: ui/style tokens\n${more}\n---\n\nThe token bug is fix-9c4e1b7a2d.\n`;
  const examine = (more: string) =>
    cli(writeFiles(board.root, { [`${BOARD}/bugs/B001-slow.md`]: record(more) }), ['doctor']).stdout;
  assert.doesNotMatch(examine('promoted_from: [f-9c4e1b7a2d5f]\nsource: 9c4e1b7a2d5f8e3a'), /secret/);
  assert.match(examine('password: correct-horse-battery'), /secret is in line 6/);
});
