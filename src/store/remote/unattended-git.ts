import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Checkout, GitPlaces } from '../checkout.ts';
import { unlessUnreadable } from '../files/files.ts';
import { GIT_FLAGS, GitError, locateGit } from '../git/run.ts';

/** Git did not finish in the time that it was given. */
export class GitTimeout extends GitError {}

export interface GitOutcome {
  isOk: boolean;
  stdout: string;
  stderr: string;
}

/** Stored credentials still work. An empty GIT_ASKPASS also hides core.askPass and SSH_ASKPASS from git. */
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS: undefined,
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  DISPLAY: undefined,
  WAYLAND_DISPLAY: undefined,
};

/** The last two end a git that outlives us on a dead connection. */
const SETTINGS = ['credential.interactive=false', 'core.askPass=', 'http.lowSpeedLimit=1', 'http.lowSpeedTime=120'];

/** The user's own ssh command, told not to ask. Another program gets no option that it may not know. */
export function makeSshSilent(configured: string | undefined): string {
  const { GIT_SSH_COMMAND, GIT_SSH } = process.env;
  const command = GIT_SSH_COMMAND || configured || (GIT_SSH ? `'${GIT_SSH.replaceAll("'", "'\\''")}'` : 'ssh');
  // ssh keeps the first value of an option, so ours goes straight after the program.
  return command
    .replace(
      /^(?:"[^"]*\bssh(?:\.exe)?"|'[^']*\bssh(?:\.exe)?'|(?:\S*[\\/])?ssh(?:\.exe)?)(?=\s|$)/i,
      '$& -o BatchMode=yes',
    )
    .replace(/^(?:["'][^"']*|\S*)plink(?:\.exe)?["']?(?=\s|$)/i, '$& -batch');
}

interface UnattendedOptions {
  timeout: number;
  input?: string;
  sshCommand?: string;
  settings?: readonly string[];
}

/** The only git that may use a transport. It has no terminal, and asks nobody for anything. */
export function runUnattended(
  checkout: Checkout & { git: GitPlaces },
  args: readonly string[],
  { timeout, input, sshCommand, settings = [] }: UnattendedOptions,
): Promise<GitOutcome> {
  const { file, env } = locateGit(checkout);
  const hasOwnGroup = process.platform !== 'win32';
  const flags = [...SETTINGS, ...settings].flatMap((setting) => ['-c', setting]);
  const child = spawn(file, [...GIT_FLAGS, ...flags, ...args], {
    cwd: join(checkout.root, checkout.git.prefix.replace(/[^/]+/g, '..')),
    env: {
      ...env,
      ...NO_PROMPTS,
      // Left to search, git could take tracked files that look like a bare repository for its configuration.
      GIT_DIR: checkout.git.dir,
      GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL,
      GIT_SSH_COMMAND: sshCommand,
      LC_ALL: 'C',
    },
    // A session of its own has no /dev/tty to prompt on, and can be ended together with ssh and the helpers.
    detached: hasOwnGroup,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    const output = { stdout: '', stderr: '' };
    const timer = setTimeout(() => {
      unlessUnreadable(() => child.pid && process.kill(hasOwnGroup ? -child.pid : child.pid, 'SIGTERM'));
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      child.unref();
      reject(new GitTimeout(`no answer in ${timeout / 1000} s`));
    }, timeout);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        output[name] += chunk;
      });
    }
    child.on('error', (error) => reject(new GitError(error.message)));
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ isOk: code === 0, ...output });
    });
    child.stdin.on('error', () => undefined).end(input);
  });
}
