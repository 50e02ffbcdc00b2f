import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { BOARD, cliJson } from '../../support/product.ts';
import { commitAll, writeFiles } from '../../support/scratch.ts';
import { boardIn, bySource, entriesOf } from './support.ts';

const task = (id, title, created = '', body = '', more = '') =>
  `---\nid: ${id}\ntitle: ${title}\ncreated_date: ${created}\n${more}\n---\n${body}`;

/** Writes the files into the Backlog.md folder, and gives the titles that an import then adds. */
function importFiles(root, files) {
  writeFiles(join(root, 'backlog'), files);
  return cliJson(root, ['import', 'backlog', '.', '--yes'])
    .added.map(({ title }) => title)
    .sort();
}

for (const [first, second] of [
  ['', ''],
  ['', '2024-05-06'],
  ['2024-05-06', '2024-05-06'],
  ['2024-05-06', '2024-07-08 10:00'],
  ['2024-05-06 10:00', '2024-05-06 10:00'],
]) {
  test(`two tasks of one id, created "${first}" and "${second}", stay two through renames`, () => {
    const root = boardIn();
    const write = (a, b) => ({
      'tasks/a.md': task('task-007', `${a} 7`, first),
      'tasks/b.md': task('task-7', `${b} 7`, second),
      'tasks/c.md': task('task-8', `${a} 8`, first),
      'tasks/d.md': task('task-8', `${b} 8`, second),
    });
    assert.deepEqual(importFiles(root, write('Bake', 'Wash')), ['Bake 7', 'Bake 8', 'Wash 7', 'Wash 8']);
    assert.deepEqual(importFiles(root, write('Roast', 'Wash')), []);
    assert.deepEqual(importFiles(root, write('Roast', 'Rinse')), []);
  });
}

test('a later holder of an id is added, though the first was renamed, retitled on the board or archived', () => {
  const root = boardIn();
  const day = '2024-05-06';
  importFiles(root, {
    'tasks/1b.md': task('task-1', 'Bake', day, 'Use rye'),
    'tasks/2b.md': task('task-2', 'Wash', day),
    'tasks/3.md': task('task-3', 'Fold', day),
    'tasks/4.md': task('task-4', 'Dust', day),
  });
  const { file, text } = bySource(root)['TASK-2'];
  writeFiles(join(root, BOARD), { [file]: text.replaceAll('Wash', 'Mine') });
  const added = importFiles(root, {
    'tasks/1a.md': task('task-1', 'New 1', day, 'Other text'),
    'tasks/1b.md': task('task-1', 'Roast', day, 'Use rye'),
    'tasks/2a.md': task('task-2', 'New 2', day),
    'tasks/3.md': task('task-3', 'New 3', day),
    'archive/tasks/3.md': task('task-3', 'Fold', day),
    'tasks/4.md': task('task-4', 'New 4', '2024-06-01'),
  });
  assert.deepEqual([added, importFiles(root, {})], [['New 1', 'New 2', 'New 3', 'New 4'], []]);
});

test('only a task with the same title, date and description is a copy', () => {
  const root = boardIn();
  importFiles(root, {
    'tasks/a.md': task('task-1', 'Bake', '2024-05-06', 'Rye'),
    'tasks/b.md': task('task-1', 'Bake', '2024-05-06', 'Spelt'),
    'tasks/c.md': task('task-1', 'Bake', '2024-06-01', 'Rye'),
    'completed/a.md': task('task-1', 'Bake', '2024-05-06', 'Rye'),
  });
  assert.deepEqual([entriesOf(root).length, importFiles(root, {})], [3, []]);
});

test('links and commits go to the holder whose id they spell', () => {
  const root = boardIn();
  const commit = commitAll(writeFiles(root, { 'oven.ts': '' }), 'Heat the oven (task-01)');
  importFiles(root, {
    'tasks/a.md': task('task-1', 'Bake', '2024-01-01', '', 'dependencies: [task-01]'),
    'tasks/b.md': task('task-2', 'Serve', '2024-01-02', '', 'dependencies: [task-01]'),
    'tasks/c.md': task('task-01', 'Heat', '2024-01-03'),
    'tasks/d.md': task('task-3', 'Slice', '2024-01-04', '', 'dependencies: [task-1]'),
  });
  const { 'TASK-1': bake, 'TASK-2': serve, 'TASK-01': heat, 'TASK-3': slice } = bySource(root);
  assert.deepEqual([bake.blocked_by, serve.blocked_by, slice.blocked_by], [[heat.id], [heat.id], [bake.id]]);
  assert.deepEqual([heat.commits, bake.commits], [[commit], []]);
});
