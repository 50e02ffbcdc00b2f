/* Sets the version everywhere, rebuilds the bundle, commits and tags. It pushes nothing. */
import { readFileSync, writeFileSync } from 'node:fs';
import { execaSync } from 'execa';

/** Each file that states the version, and how many times at its top. */
const VERSIONED = {
  'package.json': 1,
  'package-lock.json': 2,
  '.claude-plugin/plugin.json': 1,
  '.claude-plugin/marketplace.json': 1,
  '.codex-plugin/plugin.json': 1,
  '.plugin/plugin.json': 1,
};

const git = (...args: string[]): string => execaSync('git', args).stdout;

function refuse(reason: string): never {
  console.error(reason);
  process.exit(1);
}

const version = process.argv[2] ?? '';
const tag = `v${version}`;
if (!/^\d+\.\d+\.\d+(?:-[\w.]+)?$/.test(version)) refuse('Usage: npm run release -- <major.minor.patch>');
if (git('status', '--porcelain')) refuse('Commit or stash your changes first: a release holds only what is committed.');
if (git('tag', '--list', tag)) refuse(`${tag} exists. Hosts see an update only when the version changes.`);

for (const [file, times] of Object.entries(VERSIONED)) {
  let left = times;
  const text = readFileSync(file, 'utf8').replace(/"version": "[^"]*"/g, (old) =>
    left-- > 0 ? `"version": "${version}"` : old,
  );
  writeFileSync(file, text);
}
writeFileSync('CHANGELOG.md', readFileSync('CHANGELOG.md', 'utf8').replace(/^## Unreleased$/m, `## ${version}`));
await import('./build.ts');
git('add', '--all');
git('commit', '--allow-empty', '--message', `Release ${version}`);
git('tag', '--annotate', tag, '--message', `Release ${version}`);
console.log(`Tagged ${tag}. Publish it with: git push --follow-tags`);
