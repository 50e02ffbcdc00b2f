import assert from 'node:assert/strict';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { filesUnder, PROJECT_ROOT } from './support/scratch.ts';

/** A folder may import from those before it. */
const LAYERS = ['records', 'store', 'memory', 'board', 'sessions', 'views', 'tools', 'hooks', 'mcp', 'cli'];
const layerOf = (path: string) => LAYERS.indexOf(path.split('/')[0]);

const imports = Object.entries(filesUnder(join(PROJECT_ROOT, 'src')))
  .filter(([file]) => /\.tsx?$/.test(file))
  .flatMap(([file, text]) =>
    [...text.matchAll(/(?:from |import\(|import )'([^']+)'/g)].map(([, target]) => ({ file, target })),
  );

test('imports point one way, from the entry points down to records', () => {
  assert.ok(imports.length > 100);
  const upward = imports.filter(
    ({ file, target }) =>
      layerOf(file) < 0 || (target.startsWith('.') && layerOf(posix.join(posix.dirname(file), target)) > layerOf(file)),
  );
  assert.deepEqual(upward, []);
});

test('records are pure: they reach no file and no process', () => {
  assert.deepEqual(
    imports.filter(({ file, target }) => layerOf(file) === 0 && /^node:(?!crypto)|^execa$/.test(target)),
    [],
  );
});
