import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setCriteria } from '../../src/records/markdown/criteria.ts';
import { cliJson, newBoard } from '../support/product.ts';
import { readFile, writeFiles } from '../support/scratch.ts';

test('update replaces the criteria, and keeps the ticks of those that stay', async (t) => {
  const board = await newBoard(t);
  const { root } = board;
  const { file } = await board.bug('Cart is empty', { done_when: ['Guests keep it', 'Users keep it'], body: 'Seen.' });
  const before = readFile(root, file).replace('[ ] Guests', '[x] Guests');
  writeFiles(root, { [file]: before });
  const args = ['update', 'B001', '--done-when', 'Guests keep it', '--done-when', 'It lasts a day, or more'];
  assert.deepEqual(cliJson(root, args).changes, ['set the criteria']);
  assert.equal(readFile(root, file), before.replace('Users keep it', 'It lasts a day, or more'));
  assert.deepEqual(cliJson(root, args).changes, []);

  await board.call('board_update_entry', { entry_id: 'B001', done_when: [] });
  assert.equal(readFile(root, file).match(/^- \[/gm)?.length, 1);
  await board.call('board_remember', { insight: 'Carts live in cookies.' });
  assert.match(await board.refused('board_update_entry', { entry_id: 'L001', done_when: ['x'] }), /no done_when/);
});

test("criteria are set within a person's formatting", () => {
  const cases: [string, string[], string][] = [
    ['* [X] a\n  wraps\n* [ ] b', ['new', 'a wraps', 'end'], '* [ ] new\n* [X] a\n  wraps\n* [ ] end'],
    ['- [x] a\n- [ ] b\n- [x] c', ['c', 'a'], '- [x] c\n- [x] a'],
    ['Note.\n\n- [x] a\n\n- [ ] b\n\n- [x] c\n\nMore.', ['a', 'c'], 'Note.\n\n- [x] a\n\n- [x] c\n\nMore.'],
    ['- [ ] a\n  - [x] b\n  - [ ] c', ['a', 'b'], '- [ ] a\n  - [x] b'],
    ['### A\n\n- [ ] a\n\n### B\n\n- [x] b', ['z', 'b'], '### A\n\n- [ ] z\n\n### B\n\n- [x] b'],
    ['- [x] user\\_id', ['user_id'], '- [x] user\\_id'],
    ['Only prose.', ['a'], 'Only prose.\n\n- [ ] a'],
  ];
  for (const ending of ['\n', '\r\n']) {
    const record = (list: string) =>
      `---\nid: B001\n---\n\n## Done when\n\n${list}\n\n## Other\n\n- [x] a\n`.replaceAll('\n', ending);
    for (const [old, wanted, expected] of cases) assert.equal(setCriteria(record(old), wanted), record(expected));
  }
});
