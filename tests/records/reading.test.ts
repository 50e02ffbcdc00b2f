import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseInbox } from '../../src/records/finding.ts';
import { setFields } from '../../src/records/frontmatter/write.ts';
import { sectionText } from '../../src/records/markdown/blocks.ts';
import { appendToSection } from '../../src/records/markdown/edit-body.ts';
import { parseInWindows } from '../../src/records/markdown/windowed-parse.ts';
import { parseRecord } from '../../src/records/parse-record.ts';
import { getFrontmatter } from '../../src/records/record.ts';
import { addRouterRow, parseRouter } from '../../src/records/router.ts';

const record = (fields, body = '') => `---\nid: B001\n${fields}\n---\n${body}`;
const read = (fields, body?) => parseRecord(record(fields, body), 'bugs/a.md');
const TITLED = 'title: A bug\ndiscovered: 2026-05-26\n';

test('a BOM, CRLF and CR read like a clean file', () => {
  const clean = record(`${TITLED}blocked_by:\n  - Q001`, '\n## Notes\n');
  for (const text of [`\uFEFF${clean}`, clean.replaceAll('\n', '\r\n'), clean.replaceAll('\n', '\r'), `\n${clean}`])
    assert.deepEqual(getFrontmatter(parseRecord(text, 'a.md')), getFrontmatter(parseRecord(clean, 'a.md')));
});

test('ordinary YAML is understood, and a nested status is not the record’s', () => {
  const text = `---\nid: "B003"\ntitle: >\n  Two\n  lines\nstatus: OPEN # triaged\nblocked_by:\n- q1\n- B1000\nupstream:\n  status: resolved\n---\n`;
  const { id, title, status, blocked_by, extra } = parseRecord(text, 'a.md');
  assert.deepEqual([id, title, status, blocked_by], ['B003', 'Two lines', 'open', ['Q001', 'B1000']]);
  assert.deepEqual(extra, { upstream: { status: 'resolved' } });
});

test('a title stays text, whatever YAML would make of it', () => {
  const titles = ['null', '1.10', '[WIP]', '2026-05-26', 'Cart: order #12', '#ops', '@a/b fails', '"Go" fails', '{a}'];
  for (const title of titles) assert.equal(read(`title: ${title}`).title, title);
});

test('a date is parsed, or flagged with its effect', () => {
  for (const typed of ['2026/12/30', '2026-12-30T10:00:00Z'])
    assert.equal(read(`title: A\ndiscovered: ${typed}`).discovered, '2026-12-30');
  for (const typed of ['01/02/2026', '2026-02-30'])
    assert.match(read(`title: A\ndiscovered: ${typed}`).flags[0], /not a YYYY-MM-DD date.*not recent/);
});

test('a merge conflict is reported by line, unless it is quoted in a fence', () => {
  const conflict = '<<<<<<< HEAD\nstatus: open\n=======\nstatus: resolved\n>>>>>>> main';
  assert.throws(() => read(TITLED + conflict), /merge conflict at line 5/);
  assert.throws(() => read('title: A', `\n${conflict}\n`), /merge conflict at line 6/);
  assert.equal(read('title: A', `${'text\n\n'.repeat(300)}~~~\n${conflict}\n~~~\n`).id, 'B001');
});

test('an ambiguous header names its cause', () => {
  assert.throws(() => read(`${TITLED}status: open\nstatus: resolved`), /"status" a second, different value/);
  assert.throws(() => read('title: A\n  status: open'), /line 4 .* is indented/);
  assert.throws(() => read('status: open'), /"title" is missing/);
});

test('editing a dash list keeps the comments of the items that stay', () => {
  const before = record(`${TITLED}blocked_by:\n  - Q001 # legal\n  - Q002`);
  assert.equal(setFields(before, { blocked_by: ['Q001', 'Q003'] }), before.replace('Q002', 'Q003'));
});

test('a bracket or a hash in a quoted item does not end its list', () => {
  const text = record(`${TITLED}tags: ["a] # b", c] # see [1]`);
  assert.deepEqual(parseRecord(text, 'a.md').tags, ['a] # b', 'c']);
  assert.equal(setFields(text, { tags: ['d'] }), record(`${TITLED}tags: [d] # see [1]`));
});

test('a router is read and extended as it was typed', () => {
  const text =
    '\uFEFF# Router\r\n\r\n| Project | Path | Prefix |\r\n|:--|---|--:|\r\n| `api` | boards\\api/ | api/ |\r\n\r\nA note.\r\n';
  const web = { project: 'web', path: 'boards/web', affectsPrefix: 'web/' };
  assert.deepEqual(parseRouter(addRouterRow(text, web)), [
    { project: 'api', path: 'boards/api', affectsPrefix: 'api/' },
    web,
  ]);
  assert.equal(addRouterRow(text, web).replace('\r\n| web | boards/web | web/ |', ''), text);
});

test('an inbox with pasted spaces or colours reads like a clean one', () => {
  const heading = '## 2026-05-26T10:00:00Z — bug: Cart is empty';
  for (const typed of [heading.replaceAll(' ', '\u00A0'), `\x1b[31m${heading}\x1b[0m`, `${heading}\0`]) {
    const [{ type, title, files }] = parseInbox(`${typed}\n\n-\u00A0affects: a.ts\n`, 'a.md').findings;
    assert.deepEqual([type, title, files], ['bug', 'Cart is empty', ['a.ts']]);
  }
  assert.deepEqual(parseInbox('{"findings": "abc"}', 'a.md'), {
    findings: [],
    problem: 'it holds JSON that cannot be read',
  });
});

test('the parser is given a bounded piece at a time, and each character a bounded number of times', () => {
  const oneBlockALine = (part) => ({
    children: part.split('\n', part.split('\n').length - 1).map((_line, index) => ({ position: at(index + 1) })),
  });
  const at = (line) => ({ start: { line }, end: { line } });
  for (const parse of [oneBlockALine, () => ({ children: [{ position: at(1) }] })]) {
    const sizes = [];
    parseInWindows('a\n'.repeat(50_000), (part) => {
      sizes.push(part.length);
      return parse(part);
    });
    assert.ok(Math.max(...sizes) < 500);
    assert.ok(sizes.reduce((sum, size) => sum + size) < 3 * 100_000);
  }
});

// In one piece, remark takes quadratic time over these, or runs out of stack.
test('deep nesting and long runs are edited like any other text', () => {
  for (const unit of ['- ', '> ', '1. ', '\\', '[', '> a\nb\n']) {
    const before = record(TITLED, `\n## Log\n\n${unit.repeat(24_000 / unit.length)}x\n\n## Notes\n\nOne.\n`);
    assert.equal(sectionText(appendToSection(before, 'Notes', 'Two.'), 'Notes'), 'One. Two.');
  }
});
