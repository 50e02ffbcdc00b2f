import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { oneLine } from '../../../src/common/text.ts';
import { parseBlocks, splitSections } from '../../../src/records/markdown/blocks.ts';
import { readBacklog } from '../../../src/upkeep/import/backlog.ts';
import { backlogSections } from '../../../src/upkeep/import/backlog-body.ts';
import { readBeads } from '../../../src/upkeep/import/beads.ts';
import { readGithub } from '../../../src/upkeep/import/github.ts';
import { toEntry } from '../../../src/upkeep/import/task-entry.ts';
import { scratchFolder, writeFiles } from '../../support/scratch.ts';
import { jsonLines } from './support.ts';

const RUNS = { seed: 7, numRuns: 150 };
const phrase = fc.string({ minLength: 1, maxLength: 120 }).map(oneLine).filter(Boolean);
const markdown = fc
  .array(fc.oneof(phrase, fc.constantFrom('## Notes', '```', '~~~', '---', '===', '', '<!--', '<<<<<<< a', '- [ ] x')))
  .map((lines) => lines.join('\n'));

test('every row of any JSON becomes a task or is skipped with a reason', () => {
  const key = fc.constantFrom(
    'title',
    'labels',
    'comments',
    'dependencies',
    'state',
    'status',
    'createdAt',
    'created_at',
    'parent',
  );
  const row = fc
    .dictionary(key, fc.jsonValue({ maxDepth: 2 }))
    .map((odd) => ({ id: 'a-1', url: 'u', title: 't', state: 'OPEN', ...odd }));
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 5 }), (rows) => {
      for (const { tasks, skipped } of [readBeads(jsonLines(rows)), readGithub(JSON.stringify(rows))]) {
        assert.equal(tasks.length + skipped.length, rows.length);
        for (const { reason } of skipped) assert.match(reason, /^"[\w.]+" /);
        for (const task of tasks) assert.ok(toEntry(task, []).type);
      }
    }),
    RUNS,
  );
});

test('a time in any zone gives the same UTC time', () => {
  const seconds = fc.integer({ min: 1e9, max: 2e9 });
  fc.assert(
    fc.property(seconds, fc.integer({ min: -11, max: 12 }), (time, hours) => {
      const iso = (at) => new Date(at * 1000).toISOString().slice(0, 19);
      const zone = `${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}:00`;
      const row = { id: 'a-1', title: 't', created_at: `${iso(time + hours * 3600)}.5${zone}` };
      assert.equal(readBeads(jsonLines([row])).tasks[0].created, `${iso(time)}Z`);
    }),
    RUNS,
  );
});

test('any title and labels survive a Backlog.md file, in either list style and line ending', () => {
  const root = scratchFolder();
  fc.assert(
    fc.property(
      phrase,
      fc.array(phrase, { maxLength: 3 }),
      fc.constantFrom(-1, 1),
      fc.constantFrom('\n', '\r\n'),
      (title, labels, flowLevel, eol) => {
        const text = `---\n${dump({ id: 'TASK-1', title, labels }, { flowLevel })}---\n`;
        const [task] = readBacklog(writeFiles(root, { 'tasks/a.md': text.replaceAll('\n', eol) })).tasks;
        assert.deepEqual([task.title, task.labels], [title, labels]);
      },
    ),
    RUNS,
  );
});

test('text between markers stays whole in its section', () => {
  const marked = (title, name, text) =>
    `## ${title}\n<!-- SECTION:${name}:BEGIN -->\n${text}\n<!-- SECTION:${name}:END -->`;
  fc.assert(
    fc.property(markdown, markdown, (description, notes) => {
      const sections = new Map(
        backlogSections(`${marked('Description', 'DESCRIPTION', description)}\n${marked('Notes', 'NOTES', notes)}`),
      );
      assert.deepEqual([sections.get('Description'), sections.get('Notes')], [description, notes]);
    }),
    RUNS,
  );
});

test('no text of a task adds or hides a section of its entry', () => {
  fc.assert(
    fc.property(markdown, markdown, (body, comment) => {
      const row = { url: 'u', title: 't', state: 'OPEN', body: `a\n${body}`, comments: [{ body: comment }] };
      const { blocks } = toEntry(readGithub(JSON.stringify([row])).tasks[0], []);
      const titles = splitSections(parseBlocks(blocks.join('\n\n'))).map(({ title }) => title);
      assert.deepEqual(titles, ['Description', 'Comments', 'In the tracker']);
    }),
    RUNS,
  );
});
