import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'node:test';
import { filesUnder, PROJECT_ROOT, readFile } from './support/scratch.ts';

/** The rows of the architecture page's table of folders. A folder may import from those before it. */
const LAYERS = [...readFile(PROJECT_ROOT, 'docs/architecture.md').matchAll(/^\| `(\w+)\/` \|/gm)].map(
  ([, name]) => name,
);
const layerOf = (path: string) => LAYERS.indexOf(path.split('/')[0]);

const sources = Object.entries(filesUnder(join(PROJECT_ROOT, 'src'))).filter(([file]) => /\.tsx?$/.test(file));
const imports = sources.flatMap(([file, text]) =>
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
    imports.filter(
      ({ file, target }) => layerOf(file) <= LAYERS.indexOf('records') && /^node:(?!crypto)|^execa$/.test(target),
    ),
    [],
  );
});

test('each folder of tests mirrors a folder of the source, or tests what lies outside it', () => {
  const folders = readdirSync(join(PROJECT_ROOT, 'tests')).filter((name) => !name.endsWith('.ts'));
  assert.deepEqual(folders.filter((name) => !LAYERS.includes(name)).sort(), [
    'evaluation',
    'hosts',
    'plugin',
    'support',
  ]);
});

test('a hook never passes through the table of operations', () => {
  assert.ok(LAYERS.indexOf('hooks') < LAYERS.indexOf('tools'));
  assert.deepEqual(
    imports.filter(({ file, target }) => file.startsWith('tools/') && target.includes('hooks/')),
    [],
  );
});

test('no two files export a function, class or type under one name', () => {
  const names = sources.flatMap(([, text]) =>
    [...text.matchAll(/^export (?:async )?(?:function\*?|class|interface|type) (\w+)/gm)].map(([, name]) => name),
  );
  assert.deepEqual(
    names.filter((name, at) => names.indexOf(name) < at),
    [],
  );
});
