import { accessSync, constants } from 'node:fs';
import type { Socket } from 'node:net';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { memoize } from '../../common/collections.ts';
import { BoardError } from '../../common/errors.ts';
import { clip, oneLine } from '../../common/text.ts';
import type { Checkout } from '../checkout.ts';
import { realPath, relativeInside, tryStat, unlessUnreadable } from '../files/files.ts';
import { isServing } from '../serving.ts';

/** Git is missing, or refused. The message says which. */
export class GitError extends BoardError {}

/** Git exited with an error code. It was not killed, so its output up to there is complete. */
export class GitRefusal extends GitError {}

interface GitOptions {
  input?: string;
  timeout?: number;
  encoding?: 'utf8' | 'latin1';
}

const LONGEST_SILENCE_MS = 60_000;
/** Git and its reader are each slow at times, so git may run this far ahead. */
const CHUNKS_AHEAD = 32;
/** How long work in the background may hold the event loop. Only in a server can a hook be waiting. */
const LONGEST_BUSY_MS = { serving: 2, otherwise: 10 };
const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;

const GIT_FILE = process.platform === 'win32' ? 'git.exe' : 'git';
const USUAL_PATH = '/usr/bin:/bin';
const GIT_SETTINGS = ['core.quotePath=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null'];
export const GIT_FLAGS = ['--no-optional-locks', ...GIT_SETTINGS.flatMap((setting) => ['-c', setting])];

/** Inherited variables would point git at another repository, and a partial clone must not reach the network. */
const GIT_ENV = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_NO_LAZY_FETCH: '1',
  // Older git ignores GIT_NO_LAZY_FETCH. This list overrides all configuration, and allows no real protocol.
  GIT_ALLOW_PROTOCOL: 'none',
};

/** The working directory and the repository, unless one is the home folder or above it, where git may be installed. */
function listUntrustedFolders({ root, git: places }: Checkout): string[] {
  const top = join(root, places?.prefix.replace(/[^/]+/g, '..') ?? '');
  const mainWorktree = places && basename(places.common) === '.git' ? dirname(places.common) : top;
  const home = unlessUnreadable(() => realPath(homedir())) ?? dirname(process.execPath);
  return [process.cwd(), top, mainWorktree].filter((folder) => relativeInside(folder, home) === undefined);
}

function isProgram(path: string): boolean | undefined {
  return unlessUnreadable(() => {
    accessSync(path, constants.X_OK);
    return tryStat(path)?.isFile();
  });
}

function prepareTrustCheck(checkout: Checkout): (path: string) => boolean {
  const untrusted = listUntrustedFolders(checkout);
  return (path) => {
    const real = isAbsolute(path) && unlessUnreadable(() => realPath(path));
    return real ? untrusted.every((folder) => relativeInside(folder, real) === undefined) : false;
  };
}

/** The entries of PATH that do not lead into the repository. */
export function listSafeFolders(checkout: Checkout, isTrusted = prepareTrustCheck(checkout)): string[] {
  const entries = (process.env.PATH ?? USUAL_PATH).split(delimiter).map((entry) => entry.replace(/^"(.*)"$/, '$1'));
  return entries.filter(isTrusted);
}

/**
 * Git's absolute path, and an environment whose PATH is safe for what git starts in turn. A bare name would be looked
 * up in the repository: always on Windows, and elsewhere through an empty or relative entry of PATH.
 */
export const locateGit = memoize((checkout: Checkout): { file: string; env: NodeJS.ProcessEnv } => {
  const isTrusted = prepareTrustCheck(checkout);
  const folders = listSafeFolders(checkout, isTrusted);
  const file = folders.map((folder) => join(folder, GIT_FILE)).find((path) => isProgram(path) && isTrusted(path));
  if (!file) throw new GitError('git is not installed or not on PATH');
  return { file, env: { ...process.env, ...GIT_ENV, PATH: folders.join(delimiter) } };
});

/**
 * Runs git in the checkout's root, with no shell, and gives its output.
 * Hooks call this from a new process, where loading execa would cost almost as much as starting Node.
 */
export async function git(checkout: Checkout, args: readonly string[], options: GitOptions = {}): Promise<string> {
  if (!checkout.git) throw new GitError(`${checkout.root} is not in a git repository`);
  const { input, timeout = LONGEST_SILENCE_MS, encoding = 'utf8' } = options;
  const { execFile } = await import('node:child_process');
  const { file, env } = locateGit(checkout);
  const settings = {
    cwd: checkout.root,
    env,
    timeout,
    encoding,
    maxBuffer: MOST_OUTPUT_BYTES,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(file, [...GIT_FLAGS, ...args], settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const shortMessage = error.killed ? 'it took too long' : error.message;
      reject(toGitError(args, { exitCode: error.code, stderr, shortMessage }));
    });
    // Ignore a broken pipe: git has then exited early, and the callback reports why.
    stdin?.on('error', () => undefined).end(input);
  });
}

function toGitError(
  args: readonly string[],
  result: { exitCode?: unknown; stderr?: unknown; shortMessage?: string },
): GitError {
  const Failure = typeof result.exitCode === 'number' ? GitRefusal : GitError;
  return new Failure(`git ${args[0]} failed: ${clip(oneLine(String(result.stderr || result.shortMessage)), 500)}`);
}

let pausedAt = 0;

/** For each step of long work. Now and then it lets calls and timers run, without keeping the process alive. */
export async function giveWay(): Promise<void> {
  if (performance.now() - pausedAt < LONGEST_BUSY_MS[isServing() ? 'serving' : 'otherwise']) return;
  await delay(0, undefined, { ref: false });
  pausedAt = performance.now();
}

/** Waits for work that streams from git, and keeps the process alive meanwhile, because such work does not. */
export function keepAlive<Value>(work: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => undefined, LONGEST_SILENCE_MS);
  return work.finally(() => clearInterval(timer));
}

/** Git's output as it comes, for work in the background: nothing here keeps the process alive. */
export async function* streamGit(
  checkout: Checkout,
  args: readonly string[],
  inputLines: readonly string[] = [],
): AsyncGenerator<string> {
  const { execa } = await import('execa');
  const { file, env } = locateGit(checkout);
  const child = execa(file, [...GIT_FLAGS, ...args], {
    cwd: checkout.root,
    // Git's regular expressions are twice as fast on bytes as in a UTF-8 locale.
    env: { ...env, GIT_FLUSH: '0', LC_ALL: 'C' },
    input: inputLines.map((line) => `${line}\n`).join(''),
    buffer: { stdout: false },
    reject: false,
  });
  // Read through a stream of its own, since execa drains an output that nobody has begun to read.
  const output = child.stdout
    .setEncoding('utf8')
    .pipe(new PassThrough({ objectMode: true, highWaterMark: CHUNKS_AHEAD }));
  child.stdout.once('close', () => output.end());
  for (const handle of [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])]) handle.unref?.();
  const silence = setTimeout(() => child.kill(), LONGEST_SILENCE_MS).unref();
  try {
    for await (const chunk of output) {
      silence.refresh();
      yield chunk;
      await giveWay();
    }
    const result = await child;
    if (result.failed) throw toGitError(args, result);
  } finally {
    clearTimeout(silence);
    child.kill();
  }
}

/** Like `git`, but gives undefined when git is missing or fails. */
export async function gitIfAble(...call: Parameters<typeof git>): Promise<string | undefined> {
  try {
    return await git(...call);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** The full hash of a commit of this clone, or undefined. */
export async function findCommit(checkout: Checkout, revision: string): Promise<string | undefined> {
  return (
    await gitIfAble(checkout, ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`])
  )?.trim();
}

/** A log's changed lines, in a form that no user's configuration changes. */
export const BARE_PATCH = [
  '-p',
  '-U0',
  '--no-renames',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--no-show-signature',
];
