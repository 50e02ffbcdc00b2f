import type { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { BoardError, codeOf } from '../records/board-error.ts';
import { clip, oneLine } from '../records/text.ts';
import type { Checkout } from './checkout.ts';

/** Git is missing, or refused. The message says which. */
export class GitError extends BoardError {}

export interface GitOptions {
  input?: string;
  timeout?: number;
  encoding?: 'utf8' | 'latin1';
}

const LONGEST_SILENCE_MS = 60_000;
const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;

const GIT_FLAGS = ['--no-optional-locks', '-c', 'core.quotePath=false', '-c', 'core.fsmonitor=false'];

/** Inherited variables would point git at another repository, and a partial clone must not reach the network. */
const GIT_ENV = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_NO_LAZY_FETCH: '1',
};

/**
 * Runs git in the checkout's root, with no shell, and gives its output.
 * Hooks call this from a new process, where loading execa would cost almost as much as starting Node.
 */
export async function git(checkout: Checkout, args: readonly string[], options: GitOptions = {}): Promise<string> {
  if (!checkout.git) throw new GitError(`${checkout.root} is not in a git repository`);
  const { input, timeout = LONGEST_SILENCE_MS, encoding = 'utf8' } = options;
  const { execFile } = await import('node:child_process');
  const settings = {
    cwd: checkout.root,
    env: { ...process.env, ...GIT_ENV },
    timeout,
    encoding,
    maxBuffer: MOST_OUTPUT_BYTES,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile('git', [...GIT_FLAGS, ...args], settings, (error, stdout, stderr) => {
      if (error)
        reject(
          failureOf(args, {
            code: error.code,
            stderr,
            shortMessage: error.killed ? 'it took too long' : error.message,
          }),
        );
      else resolve(stdout);
    });
    // Git may fail before it reads its input, and then says why itself.
    stdin?.on('error', () => undefined).end(input);
  });
}

function failureOf(
  args: readonly string[],
  result: { code?: unknown; stderr?: unknown; shortMessage?: string },
): GitError {
  if (codeOf(result) === 'ENOENT') return new GitError('git is not installed or not on PATH');
  return new GitError(`git ${args[0]} failed: ${clip(oneLine(String(result.stderr || result.shortMessage)), 500)}`);
}

/** Lets other work run, without keeping the process alive. */
export function pause(): Promise<void> {
  return delay(0, undefined, { ref: false });
}

/** Git's output as it comes, for work in the background: nothing here keeps the process alive. */
export async function* streamGit(checkout: Checkout, args: readonly string[]): AsyncGenerator<string> {
  const { execa } = await import('execa');
  const child = execa('git', [...GIT_FLAGS, ...args], {
    cwd: checkout.root,
    env: { ...GIT_ENV, GIT_FLUSH: '0' },
    stdin: 'ignore',
    buffer: { stdout: false },
    reject: false,
  });
  // Read through a stream of its own, since execa drains an output that nobody has begun to read.
  const output = child.stdout.pipe(new PassThrough({ encoding: 'utf8' }));
  child.stdout.once('close', () => output.end());
  for (const handle of [child, child.stdout as Socket, child.stderr as Socket]) handle.unref?.();
  const silence = setTimeout(() => child.kill(), LONGEST_SILENCE_MS).unref();
  try {
    for await (const chunk of output) {
      silence.refresh();
      yield chunk;
      await pause();
    }
    const result = await child;
    if (result.failed) throw failureOf(args, result);
  } finally {
    clearTimeout(silence);
    child.kill();
  }
}

/** For facts that are welcome but not needed. */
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
