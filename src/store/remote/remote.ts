import { createHash, randomUUID } from 'node:crypto';
import { unique } from '../../common/collections.ts';
import { splitLines } from '../../common/text.ts';
import type { Checkout, GitPlaces } from '../checkout.ts';
import { GitError } from '../git/run.ts';
import { type GitOutcome, makeSshSilent, runUnattended } from './unattended-git.ts';

/** A push that the remote, or git on its behalf, turned down. */
export interface Rejection {
  reason: string;
  /** It reads as if another push had been quicker. Servers word that in several ways. */
  looksLikeRace: boolean;
}

/** One ref of a push. With no `target` it is deleted. With `expected` it must be there now, where '' is nowhere. */
export interface RefUpdate {
  name: string;
  target?: string;
  expected?: string;
}

const CHOICE = 'engineering-board.remote';
const WANTED_CONFIG = String.raw`^(remote\..*\.url|engineering-board\.remote|core\.sshcommand|extensions\.objectformat)$`;
const RACE =
  /stale info|failed to (?:update|delete)|\block\b|transaction failed|already exists|does not exist|old value/;
/** Whatever the user's configuration adds to a push would send more than our refs. */
const BARE_PUSH = ['--no-follow-tags', '--no-verify', '--no-signed', '--recurse-submodules=no'];
const NOBODY = 'Engineering Board <board@invalid>';

function chooseRemote(config: ReadonlyMap<string, string>): string {
  const names = unique([...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []));
  const name = config.get(CHOICE) ?? (names.length === 1 ? names[0] : 'origin');
  if (name && names.includes(name)) return name;
  if (names.length === 0) throw new GitError('this clone has no remote');
  throw new GitError(`this clone has no remote named ${name}: choose one with git config ${CHOICE} <name>`);
}

/** Git's first complaint, without the password that a URL may hold. */
function explain({ stderr }: GitOutcome): string {
  const [line = 'git failed'] = splitLines(stderr).filter((text) => /^(?!warning:|hint:|To )\S/i.test(text));
  return line.replace(/^(?:fatal|error): /, '').replace(/\/\/[^/\s]*@/g, '//');
}

/** One of the remotes in the clone's own configuration. No tracked file has a say in which. */
export class Remote {
  readonly #checkout: Checkout & { git: GitPlaces };
  readonly #timeout: number;
  readonly #config: ReadonlyMap<string, string>;
  readonly #name: string;

  private constructor(checkout: Checkout & { git: GitPlaces }, timeout: number, config: ReadonlyMap<string, string>) {
    this.#checkout = checkout;
    this.#timeout = timeout;
    this.#config = config;
    this.#name = chooseRemote(config);
  }

  /** `timeout` is for each git command. */
  static async open({ git, ...places }: Checkout, timeout: number): Promise<Remote> {
    if (!git) throw new GitError('this folder is not a git repository');
    const checkout = { ...places, git };
    const { stdout } = await runUnattended(checkout, ['config', '-z', '--get-regexp', WANTED_CONFIG], { timeout });
    const config = [...stdout.matchAll(/([^\0\n]+)\n([^\0]*)/g)].map(
      ([, key = '', value = '']) => [key, value] as const,
    );
    return new Remote(checkout, timeout, new Map(config));
  }

  /** The object of each ref under `prefix`, by the rest of its name. Nothing is fetched. */
  async list(prefix: string): Promise<Map<string, string>> {
    const listed = await this.#require(['ls-remote', '--refs', '--', this.#name, `${prefix}*`]);
    const refs = splitLines(listed).flatMap((line) => {
      const [object = '', name = ''] = line.split('\t');
      return name.startsWith(prefix) ? [[name.slice(prefix.length), object] as const] : [];
    });
    return new Map(refs);
  }

  /**
   * A commit for refs to point at, with no file, parent or person in it. It is unlike any other, because git reports
   * success to everyone who pushes the object that a ref already has.
   */
  async makeCommit(): Promise<string> {
    const format = this.#config.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1';
    const emptyTree = createHash(format).update('tree 0\0').digest('hex');
    const signature = `${NOBODY} ${Math.floor(Date.now() / 1000)} +0000`;
    const text = `tree ${emptyTree}\nauthor ${signature}\ncommitter ${signature}\n\n${randomUUID()}\n`;
    return (await this.#require(['hash-object', '-t', 'commit', '-w', '--stdin'], text)).trim();
  }

  /** Makes all the updates or none. */
  async push(updates: readonly RefUpdate[]): Promise<Rejection | undefined> {
    const leases = updates.flatMap(({ name, expected }) =>
      expected === undefined ? [] : `--force-with-lease=${name}:${expected}`,
    );
    // A plus sign would override the lease.
    const refspecs = updates.map(
      ({ name, target = '', expected }) => `${target && expected === undefined ? '+' : ''}${target}:${name}`,
    );
    const options = ['--atomic', '--porcelain', ...BARE_PUSH, ...leases];
    const outcome = await this.#run(['push', ...options, '--', this.#name, ...refspecs]);
    if (outcome.isOk) return undefined;
    const reasons = unique(outcome.stdout.match(/(?<=^!\t.*\] \().*(?=\)$)/gm) ?? []).join(', ');
    if (!reasons) throw new GitError(explain(outcome));
    return { reason: `it refused the push: ${reasons}`, looksLikeRace: RACE.test(reasons) };
  }

  async #require(args: readonly string[], input?: string): Promise<string> {
    const outcome = await this.#run(args, input);
    if (!outcome.isOk) throw new GitError(explain(outcome));
    return outcome.stdout;
  }

  #run(args: readonly string[], input?: string): Promise<GitOutcome> {
    return runUnattended(this.#checkout, args, {
      input,
      timeout: this.#timeout,
      sshCommand: makeSshSilent(this.#config.get('core.sshcommand')),
      settings: [`remote.${this.#name}.mirror=false`, 'push.pushOption=', 'push.negotiate=false'],
    });
  }
}
