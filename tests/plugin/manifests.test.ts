import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { listingNamed } from '../../src/cli/command-table.ts';
import { HOOK_TOOL } from '../../src/mcp/hook-tool.ts';
import { AGENTS } from '../../src/sessions/loops/agents.ts';
import { OPERATIONS } from '../../src/tools/table.ts';
import { commitAll, ENV, git, PROJECT_ROOT, readFile, scratchFolder } from '../support/scratch.ts';

const inFolder = (folder: string) => readdirSync(join(PROJECT_ROOT, folder)).map((name) => `${folder}/${name}`);
const PROMPTS = [
  ...inFolder('commands'),
  ...inFolder('agents'),
  ...inFolder('skills').map((folder) => `${folder}/SKILL.md`),
];
const MANIFESTS = [
  '.mcp.json',
  'codex-mcp.json',
  '.codex-plugin/plugin.json',
  '.plugin/plugin.json',
  ...inFolder('hooks'),
];
const HOST_TOOLS = ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'Bash', 'PowerShell', 'Agent'];
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]);

function versionsIn(root: string) {
  const json = (path: string) => JSON.parse(readFile(root, path));
  const [lock, market] = [json('package-lock.json'), json('.claude-plugin/marketplace.json')];
  const manifests = [
    'package.json',
    '.claude-plugin/plugin.json',
    '.codex-plugin/plugin.json',
    '.plugin/plugin.json',
  ].map(json);
  const served = execFileSync(process.execPath, [join(root, 'mcp-server/engineering-board.cjs'), '--version'], {
    encoding: 'utf8',
    env: ENV,
  });
  return new Set([
    ...[...manifests, lock, lock.packages[''], market.plugins[0]].map(({ version }) => version),
    served.trim(),
  ]);
}

test('every manifest and the bundle state one version', () => {
  assert.equal(versionsIn(PROJECT_ROOT).size, 1);
});

test('each tool, agent, command and file that a prompt or manifest names exists', async () => {
  const agents = inFolder('agents').map((path) => basename(path, '.md'));
  for (const agent of Object.values(AGENTS)) assert.ok(agents.includes(agent), agent);
  for (const path of [...PROMPTS, ...MANIFESTS]) {
    const text = readFile(PROJECT_ROOT, path).replaceAll('mcp__plugin_engineering-board_board__', ' ');
    const exists = (ok: unknown, name: string) => assert.ok(ok, `${path} names ${name}`);
    for (const tool of matches(text, /\b(board_[a-z_]+)/g))
      exists(
        [...OPERATIONS, HOOK_TOOL].some(({ name }) => name === tool),
        tool,
      );
    for (const action of matches(text, /action `(\w+)`/g))
      exists(
        OPERATIONS.some(({ variants }) => action in variants),
        action,
      );
    for (const agent of matches(text, /`engineering-board:([\w-]+)`/g)) exists(agents.includes(agent), agent);
    for (const command of matches(text, /`\/([a-z]+-[a-z-]+)/g))
      exists(PROMPTS.includes(`commands/${command}.md`), command);
    for (const file of matches(text, /((?:mcp-server|hooks|src)\/[\w./-]+\.\w+)/g))
      exists(existsSync(join(PROJECT_ROOT, file)), file);
    for (const file of matches(text, /`(\.\.\/[\w./-]+)`/g))
      exists(existsSync(join(PROJECT_ROOT, dirname(path), file)), file);
    for (const line of matches(text, /(?:\.cjs"|`board) ([a-z]+[^`)"\n]*)/g)) {
      const command = await listingNamed(line.split(' ')[0])?.load();
      exists(command, line);
      for (const flag of matches(line, /--([\w-]+)/g)) exists(command.flags[flag], `--${flag}`);
    }
  }
});

test('each prompt goes by its file name, may use the tools that it names, and has no inline shell', () => {
  for (const path of PROMPTS) {
    const [, head, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(readFile(PROJECT_ROOT, path));
    const { name, description, tools, 'allowed-tools': allowed = tools } = parse(head);
    assert.equal(name, path.split('/')[1].replace('.md', ''));
    assert.ok(description);
    assert.doesNotMatch(body, /!`/);
    if (path.startsWith('skills')) continue;
    const grantsOf = (shell: string) => matches(allowed, new RegExp(`\\b${shell}([^,]*)`, 'g'));
    assert.deepEqual(grantsOf('PowerShell'), grantsOf('Bash'), `${path} treats the two shells alike`);
    const granted = allowed
      .split(', ')
      .map((tool) => tool.replace(/^mcp__plugin_engineering-board_board__(?=board_)|\(.*/g, ''));
    assert.deepEqual(
      granted.filter((tool) => !tool.startsWith('board_') && !HOST_TOOLS.includes(tool)),
      [],
      path,
    );
    for (const tool of matches(body, /`(board_[a-z_]+)`/g))
      assert.ok(granted.includes(tool), `${path} may not use ${tool}`);
  }
});

test('the release command sets the version everywhere, rebuilds and tags', () => {
  const root = scratchFolder();
  const sources = [
    'src',
    'mcp-server',
    '.claude-plugin',
    '.codex-plugin',
    '.plugin',
    'agents',
    'package.json',
    'package-lock.json',
    'tsconfig.json',
    'CHANGELOG.md',
    '.gitignore',
  ];
  for (const path of sources) cpSync(join(PROJECT_ROOT, path), join(root, path), { recursive: true });
  symlinkSync(join(PROJECT_ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  git(root, 'init', '-q');
  commitAll(root);
  execFileSync(process.execPath, ['--import', 'tsx', 'mcp-server/release.ts', '9.8.7'], { cwd: root, env: ENV });
  assert.deepEqual([...versionsIn(root)], ['9.8.7']);
  assert.deepEqual([git(root, 'describe', '--dirty'), git(root, 'status', '--porcelain')], ['v9.8.7', '']);
});
