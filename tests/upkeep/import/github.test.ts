import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { GITHUB_FIELDS } from '../../../src/upkeep/import/github.ts';
import { boardIn, bySource, importRows } from './support.ts';

const docs = readFileSync(new URL('../../../docs/import.md', import.meta.url), 'utf8');
const documented = /gh issue list .*--json (\S+)/.exec(docs)[1].split(',');

test('the documented gh command names every field that the reader uses', () => {
  assert.deepEqual(documented.toSorted(), GITHUB_FIELDS.toSorted());
});

test('an export with only the documented fields gives links, types and fixes', () => {
  const url = (number) => `https://example.invalid/o/r/issues/${number}`;
  const issues = [
    { url: url(1), title: 'One', state: 'CLOSED', closedByPullRequestsReferences: [{ url: 'o/r/pull/5' }] },
    { url: url(2), title: 'Two', state: 'OPEN', issueType: { name: 'Bug' } },
    { url: url(3), title: 'Three', state: 'OPEN', parent: { url: url(1) }, blockedBy: { nodes: [{ url: url(2) }] } },
  ];
  const root = boardIn();
  importRows(
    root,
    'github',
    issues.map((issue) => Object.fromEntries(documented.map((field) => [field, issue[field]]))),
  );
  const { 1: one, 2: two, 3: three } = bySource(root);
  assert.deepEqual([one.resolution, two.type, three.parent, three.blocked_by], [undefined, 'bug', one.id, [two.id]]);
});
