/* Builds the committed bundle. With --check it writes nothing, and fails when the committed one is stale. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const root = join(dirname(fileURLToPath(import.meta.url)), '..');
const BUILD_ID = '@BUILD_ID______@';
const packages = new Set<string>();

/** The SDK loads a JSON Schema compiler for elicitation, which we never use. It would be a fifth of each start. */
const withoutAjv: Plugin = {
  name: 'without-ajv',
  setup(bundler) {
    bundler.onLoad({ filter: /validation[\\/]ajv-provider\.js$/ }, () => ({
      contents:
        'export class AjvJsonSchemaValidator { getValidator() { throw new Error("Elicitation is not built in."); } }',
    }));
  },
};

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    legalComments: 'none',
    logLevel: 'warning',
    ...options,
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) packages.add(folder);
  }
  return outputFiles[0]?.text ?? '';
}

function licences(): string {
  const notices = [...packages].map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((candidate) => /^licen[cs]e/i.test(candidate));
    return `## ${name} (${license})\n\n${
      file
        ? readFileSync(join(root, folder, file), 'utf8')
            .replaceAll('\r\n', '\n')
            .trim()
        : ''
    }\n`;
  });
  return `The bundle includes these packages.\n\n${[...new Set(notices)].sort().join('\n')}`;
}

const forNode: BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  supported: { 'dynamic-import': false },
};
const main = await bundle('src/cli/main.ts', {
  ...forNode,
  minify: true,
  plugins: [withoutAjv],
  define: { 'import.meta.url': '__filename' },
  // The executable compiles the file as it stands, so the file is itself the module's function.
  banner: { js: '(function (module, require, __filename) {"use strict";' },
  footer: { js: '})' },
});
// The executable reads it as Latin-1, which is quickest. Only regular expressions are left with other characters.
const ascii = main.replace(
  /[\u0080-\uffff]/g,
  (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
// Any Node must get far enough in the executable to say that it is too old.
const lowered = await bundle('src/cli/start/launch.ts', {
  ...forNode,
  target: ['es5', 'node0.10'],
  supported: { 'const-and-let': true },
  define: { LEAST_NODE: manifest.engines.node.replace('>=', ''), VERSION: JSON.stringify(manifest.version) },
  banner: { js: '#!/usr/bin/env node' },
});
// esbuild cannot lower these two, so the executable's source must not rely on block scope.
const launcher = lowered.replace(/^( *)(?:const|let) /gm, '$1var ');
const forBrowser: BuildOptions = { minify: true, target: ['chrome123', 'firefox120', 'safari17.5'] };
const pageScript = await bundle('src/page/browser/main.tsx', { ...forBrowser, format: 'iife' });
const pageStyles = await bundle('src/page/browser/styles/page.css', forBrowser);
const id = createHash('sha256').update(ascii).digest('hex').slice(0, BUILD_ID.length);

const outputs: Record<string, string> = {
  'engineering-board.cjs': launcher.replaceAll(BUILD_ID, id),
  'dist/main.cjs': ascii.replaceAll(BUILD_ID, id),
  'dist/page.js': pageScript,
  'dist/page.css': pageStyles,
  'dist/LICENSES.txt': licences(),
};

for (const [name, text] of Object.entries(outputs)) {
  const path = join(root, 'mcp-server', name);
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check'))
    throw new Error(`mcp-server/${name} is stale. Run "npm run bundle" and commit it.`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}
