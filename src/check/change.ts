import { unique } from '../common/collections.ts';
import { UsageError } from '../common/errors.ts';
import { compareText } from '../common/text.ts';
import type { Checkout } from '../store/checkout.ts';
import { findCommit, git, gitIfAble } from '../store/git/run.ts';

export interface BranchCommit {
  hash: string;
  message: string;
}

/** The changes in the working tree since it branched from the base. Paths are relative to the checkout's root. */
export interface Change {
  base: string;
  baseCommit: string;
  /** Where the branch left the base, or the base itself when that is not known. */
  forkCommit: string;
  /** A renamed file is listed under both names, because records may name the old one. */
  files: string[];
  /** Every file that git does not ignore, changed or not. */
  allFiles: string[];
  untracked: string[];
  added: Set<string>;
  removed: Set<string>;
  commits: BranchCommit[];
  warnings: string[];
}

const FETCH_MORE = 'Run "git fetch --unshallow", or check out with "fetch-depth: 0".';

/** A CI checkout has its base only as a remote branch. */
async function resolveBase(checkout: Checkout, base: string): Promise<string> {
  const commit = (await findCommit(checkout, base)) ?? (await findCommit(checkout, `origin/${base}`));
  if (commit) return commit;
  // If git itself is missing or failing, throw its error instead of blaming the base.
  await git(checkout, ['rev-parse', '--git-dir']);
  throw new UsageError(
    `The base ${JSON.stringify(base)} is no commit of this clone. Check the name, or fetch it: in GitHub Actions, check out with "fetch-depth: 0".`,
  );
}

/** The remote's default branch, or else the one with a usual name. */
export async function findMainBranch(checkout: Checkout): Promise<string> {
  const named = (await gitIfAble(checkout, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD']))?.trim();
  for (const name of [...(named ? [named] : []), 'main', 'master']) if (await findCommit(checkout, name)) return name;
  throw new UsageError('This clone has no main or master branch. Pass --base with the one that the change is for.');
}

async function findForkPoint(checkout: Checkout, baseCommit: string): Promise<string | undefined> {
  const shared = await gitIfAble(checkout, ['merge-base', baseCommit, 'HEAD']);
  if (shared) return shared.trim();
  // A shallow clone hides the parents of a pull request's merge commit, but the commit still names them.
  const header = (await gitIfAble(checkout, ['cat-file', 'commit', 'HEAD']))?.split('\n\n')[0];
  return header?.split('\n').includes(`parent ${baseCommit}`) ? baseCommit : undefined;
}

async function readCommitsSince(
  checkout: Checkout,
  baseCommit: string,
): Promise<{ commits: BranchCommit[]; isCut: boolean }> {
  const format = ['-z', '--no-merges', '--no-show-signature', '--encoding=UTF-8', '--format=%H%n%P%n%B'];
  const log = await git(checkout, ['log', ...format, `${baseCommit}..HEAD`, '--']);
  const rows = splitAtNul(log).map((row) => row.split('\n'));
  return {
    commits: rows.map(([hash = '', , ...lines]) => ({ hash, message: lines.join('\n') })),
    isCut: rows.some(([, parents]) => !parents),
  };
}

/** The parts of git's `-z` output. */
export function splitAtNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}

export async function readChangeSince(checkout: Checkout, base: string): Promise<Change> {
  const baseCommit = await resolveBase(checkout, base);
  const [fork, { commits, isCut }, listing] = await Promise.all([
    findForkPoint(checkout, baseCommit),
    readCommitsSince(checkout, baseCommit),
    git(checkout, ['ls-files', '-z', '-t', '--cached', '--others', '--exclude-standard']).then(splitAtNul),
  ]);
  const diff = splitAtNul(
    await git(checkout, ['diff', '-z', '--name-status', '--no-renames', '--relative', fork ?? baseCommit, '--']),
  );
  const pathsWith = (status: RegExp): string[] =>
    diff.filter((_, index) => index % 2 === 1 && status.test(diff[index - 1] ?? ''));
  const untracked = listing.filter((row) => row.startsWith('?')).map((row) => row.slice(2));
  const warnings: string[] = [];
  if (!fork) {
    warnings.push(
      `This clone has no commit that the branch shares with ${base}, so the base's own changes count as the branch's, and a reused id can be missed. ${FETCH_MORE}`,
    );
  } else if (isCut) warnings.push(`The branch's history is cut, so some commit messages were not read. ${FETCH_MORE}`);
  return {
    base,
    baseCommit,
    forkCommit: fork ?? baseCommit,
    untracked,
    commits,
    warnings,
    files: unique([...pathsWith(/./), ...untracked]).sort(compareText),
    allFiles: listing.map((row) => row.slice(2)),
    added: new Set([...pathsWith(/A/), ...untracked]),
    removed: new Set(pathsWith(/D/)),
  };
}
