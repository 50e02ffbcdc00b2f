import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const EXECUTABLE = join(PROJECT_ROOT, 'mcp-server', 'engineering-board.cjs');

// The name has a space, so that an unquoted path fails.
const base = realpathSync.native(mkdtempSync(join(tmpdir(), 'board test-')));
process.on('exit', () => rmSync(base, { recursive: true, force: true, maxRetries: 5 }));

/** A folder that lasts as long as the test file. */
export function scratchFolder(name = 'shop') {
  const folder = join(mkdtempSync(join(base, 't')), name);
  mkdirSync(folder);
  return folder;
}

const home = scratchFolder('home');

/** Windows needs these to start programs, and `.cmd` shims such as npm's. */
const FOR_WINDOWS = ['SystemRoot', 'ComSpec', 'PATHEXT'];

/** An environment with none of the developer's settings. */
export const ENV: Record<string, string> = {
  PATH: process.env.PATH ?? '',
  ...Object.fromEntries(FOR_WINDOWS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
  HOME: home,
  USERPROFILE: home,
  APPDATA: home,
  LOCALAPPDATA: home,
  GIT_CONFIG_NOSYSTEM: '1',
  // Git's housekeeping must not go on in the background.
  ...{ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'gc.autoDetach', GIT_CONFIG_VALUE_0: 'false' },
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

export function writeFiles(root: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), content);
  }
  return root;
}

export const readFile = (root: string, path: string) => readFileSync(resolve(root, path), 'utf8');

/** Every file under a folder with its text, by relative path. */
export function filesUnder(root: string): Record<string, string> {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map((item) => relative(root, join(item.parentPath, item.name)).replaceAll('\\', '/'));
  return Object.fromEntries(paths.sort().map((path) => [path, readFile(root, path)]));
}

export function git(cwd: string, ...args: string[]) {
  return execFileSync('git', args, { cwd, env: ENV, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 }).trimEnd();
}

/** Commits everything, and gives the commit's hash. */
export function commitAll(root: string, message = 'Change') {
  git(root, 'add', '-A');
  git(root, 'commit', '--allow-empty', '-qm', message);
  return git(root, 'rev-parse', 'HEAD');
}

/** Like `commitAll`, but written on this day of 2024. */
export function commitOnDay(root: string, day: number, message: string) {
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', message, '--date', new Date(Date.UTC(2024, 0, 1 + day)).toJSON());
  return git(root, 'rev-parse', 'HEAD');
}

/** A git repository named `shop` with one commit. */
export function repository(files: Record<string, string | Uint8Array> = {}) {
  const root = writeFiles(scratchFolder(), files);
  git(root, 'init', '-qb', 'main');
  commitAll(root, 'Start');
  return root;
}

export function worktreeOf(root: string, branch: string) {
  const path = join(scratchFolder(), branch);
  git(root, 'worktree', 'add', '-qb', branch, path);
  return path;
}
