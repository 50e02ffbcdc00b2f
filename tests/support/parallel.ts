import assert from 'node:assert/strict';
import { join } from 'node:path';
import { BOARD, cli } from './product.ts';
import { ENV, filesUnder, git, PROJECT_ROOT, scratchFolder } from './scratch.ts';

export const PRELOAD = { NODE_OPTIONS: `--require ${JSON.stringify(join(PROJECT_ROOT, 'tests/support/faults.cjs'))}` };

/** The environment in which the nth change to the disk, of those that name `path`, goes wrong. */
export const fault = (kind: 'kill' | 'full' | 'lose-lock', at: number, path = '') => ({
  env: { ...PRELOAD, FAULT: kind, FAULT_AT: String(at), FAULT_PATH: path },
});

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** The text of each record, by board-relative file. */
export function recordsIn(root: string) {
  const files = Object.entries(filesUnder(join(root, BOARD)));
  return Object.fromEntries(files.filter(([file]) => /^[a-z]+\/[^.].*\.md$/.test(file)));
}

export function assertHealthy(root: string) {
  const { status, stdout, stderr } = cli(root, ['doctor']);
  assert.equal(status, 0, stdout + stderr);
}

export function cloneOf(root: string) {
  const path = scratchFolder();
  git(root, 'clone', '-q', root, path);
  return path;
}

let clock = Date.parse('2026-01-01');

/** Runs git a minute later than the last time, since git's dates have whole seconds only. */
export function gitLater(cwd: string, ...args: string[]) {
  clock += 60_000;
  ENV.GIT_AUTHOR_DATE = ENV.GIT_COMMITTER_DATE = new Date(clock).toISOString();
  return git(cwd, '-c', 'core.editor=true', ...args);
}

export function commitLater(root: string, message = 'Change') {
  git(root, 'add', '-A');
  gitLater(root, 'commit', '--allow-empty', '-qm', message);
}

export const pull = (into: string, from: string, ...flags: string[]) =>
  gitLater(into, 'pull', '-q', '--no-rebase', '--no-edit', ...flags, from, 'HEAD');

/** Previews and applies a promotion in a checkout other than the server's own. */
export async function promoteIn(call, root: string) {
  return call('board_promote_findings', { root, apply: (await call('board_promote_findings', { root })).plan_id });
}
