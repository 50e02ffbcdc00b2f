import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import remarkFrontmatter from 'remark-frontmatter';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { parse as parseYaml } from 'yaml';
import { oneLine } from '../../src/common/text.ts';
import { addComment } from '../../src/entries/update-entry.ts';
import { findingBlock, INBOX_HEAD, parseInbox } from '../../src/records/finding.ts';
import { newRecord, setFields } from '../../src/records/frontmatter/write.ts';
import { hypothesisBlocks } from '../../src/records/hypothesis-body.ts';
import { parseBlocks, sectionText } from '../../src/records/markdown/blocks.ts';
import { authoredBody, blockquote, checklist, contained, section } from '../../src/records/markdown/compose.ts';
import { appendToSection } from '../../src/records/markdown/edit-body.ts';
import { parseRecord } from '../../src/records/parse-record.ts';
import { awkwardText, SEEDED } from './awkward-text.ts';

const line = awkwardText.map(oneLine).filter(Boolean);
const holds = (...args) => fc.assert(fc.property(...args), SEEDED);
const bug = (blocks) => newRecord({ id: 'B001', title: 'A bug' }, blocks);
const plainMarkdown = unified().use(remarkParse).use(remarkFrontmatter);
const sectionTitles = (text) =>
  plainMarkdown
    .parse(text)
    .children.filter(({ type, depth }) => type === 'heading' && depth <= 2)
    .map(({ children }) => children[0]?.value);

test('any title and labels read back the same, here and in another YAML parser', () => {
  holds(line, fc.uniqueArray(line, { minLength: 1, maxLength: 3 }), (title, pattern) => {
    const created = newRecord({ id: 'B001', title, pattern }, []);
    for (const text of [created, setFields(bug([]), { title, pattern })]) {
      const record = parseRecord(text, 'bugs/a.md');
      assert.deepEqual([record.title, record.pattern], [title, pattern]);
      assert.deepEqual(parseYaml(text.slice(4, -4)), { id: 'B001', title, pattern });
    }
  });
});

test('a title typed without quotes is read to the end of its line', () => {
  holds(line, (rest) => {
    assert.equal(parseRecord(`---\nid: B001\ntitle: A ${rest}\n---\n`, 'a.md').title, `A ${rest}`);
  });
});

test('setting a field changes only its value', () => {
  holds(line, awkwardText, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'), (title, body, eol, bom) => {
    const head = [
      '---',
      '# kept',
      'id: "B001"',
      `title: A ${title}`,
      'priority:  P2 # triaged',
      'up:',
      '  priority: P2',
    ];
    const before = bom + [...head, '---', body].join(eol);
    assert.equal(setFields(before, { priority: 'P0' }), before.replace('P2 # triaged', 'P0 # triaged'));
    assert.equal(setFields(setFields(before, { needs: 'tdd' }), { needs: undefined }), before);
  });
});

test('no note becomes a section or swallows the next one', () => {
  const embeddings = [contained, blockquote, (text) => checklist([text])];
  holds(awkwardText, fc.constantFrom(...embeddings), (note, embed) => {
    const text = bug([section('First', embed(note) || 'Empty.'), section('Second', 'Kept.')]);
    assert.deepEqual(sectionTitles(text), ['First', 'Second']);
    assert.equal(parseRecord(text, 'a.md').id, 'B001');
  });
});

test('a comment is one insertion, keeps its characters, and stays one list item', () => {
  const [head, tail] = [`${bug([section('Comments', '- first')]).trimEnd()}`, '\n\n## Notes\n\nKept.\n'];
  const visible = (text) => text.replace(/[\s\\]/g, '');
  holds(awkwardText, (note) => {
    const text = addComment(addComment(head + tail, 'a', note), 'b', 'last');
    assert.ok(text.startsWith(head) && text.endsWith(tail));
    assert.ok(visible(text).includes(visible(note)));
    assert.deepEqual(sectionTitles(text), ['Comments', 'Notes']);
    assert.equal(plainMarkdown.parse(text).children[2].children.length, 3);
    assert.equal(parseRecord(text, 'a.md').id, 'B001');
  });
});

test('a section can be added after any body, and found again under any title', () => {
  holds(awkwardText, line, (body, name) => {
    const [before, title] = [bug([authoredBody(body)]), `On ${name}`];
    const text = appendToSection(appendToSection(before, title, 'One.'), title, 'Two.');
    assert.ok(text.startsWith(before));
    assert.equal(sectionText(text, title), 'One. Two.');
  });
});

test("a hypothesis's texts read back the same", () => {
  holds(line, line, (one, other) => {
    const content = {
      cause: one,
      evidence: [{ id: 'B001', reason: other }],
      alternatives: [one, other],
      counterEvidence: [other],
      basis: other,
      falsifier: one,
      evaluations: [{ date: '2026-05-26', status: 'rejected', actor: 'a', evidence: ['B001'], reason: one }],
    };
    const text = newRecord({ id: 'H001', title: 'T', claim_key: 'k' }, hypothesisBlocks(content));
    assert.deepEqual(parseRecord(text, 'a.md').content, { ...content, outcomes: [] });
  });
});

test('a finding reads back the same, and leaves its neighbours alone', () => {
  holds(line, awkwardText, (title, quote) => {
    const findings = [{ title, evidence: quote.replace(/\r\n?/g, '\n').trimEnd() }, {}].map((given, index) => ({
      id: `f-${index}`,
      type: 'bug',
      title: 'Next',
      evidence: 'Kept.',
      files: ['a.ts', 'b.ts'],
      patterns: ['x'],
      priority: 'P1',
      capturedAt: '2026-05-26T10:00:00Z',
      session: 's',
      ...given,
    }));
    assert.deepEqual(parseInbox(INBOX_HEAD + findings.map(findingBlock).join(''), 'a.md'), { findings });
  });
});

test('a long record has the blocks that a parse in one piece gives', () => {
  const pieces = [
    '## Title\n',
    '- item\n',
    '  more\n',
    '\n',
    'text\n',
    '> quote\n',
    '```\n',
    '<!--\n',
    '-->\n',
    '1. a\n',
  ];
  const run = fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(1, 1, 1, 2, 90, 230));
  const outline = ({ children }) =>
    children.map(({ type, position, children }) => [
      type,
      position.start.offset,
      position.end.offset,
      position.end.line,
      type === 'list' && children.map((item) => item.position.start.offset),
    ]);
  fc.assert(
    fc.property(fc.array(run, { minLength: 6, maxLength: 10 }), (runs) => {
      const text = bug([runs.map(([piece, times]) => piece.repeat(times)).join('')]);
      assert.deepEqual(outline(parseBlocks(text)), outline(plainMarkdown.parse(text)));
    }),
    { ...SEEDED, numRuns: 15 },
  );
});
