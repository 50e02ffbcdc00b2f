import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { recentlyUsed } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import { type Checkout, openOwnCheckout } from '../../store/checkout.ts';
import { namesIn, readTrimmed, realPath, relativeInside, tryStat, unlessUnreadable } from '../../store/files/files.ts';
import { findCommit, gitIfAble } from '../../store/git/run.ts';
import type { Moment, Opening } from './transcript.ts';

/** Where hosts and people keep worktrees inside a checkout. */
const INNER_WORKTREE = /^(\.claude\/worktrees|\.worktrees)\/[^/]+/;
/** A folder on one of these was a clone of its own, since git gives a branch to one worktree only. */
const TRUNK = /^(?:main|master|trunk|develop)$/;

function findExistingFolder(path: string): string {
  const isFolder = unlessUnreadable(() => tryStat(path))?.isDirectory();
  return isFolder || dirname(path) === path ? path : findExistingFolder(dirname(path));
}

/** The worktrees that git still lists, which it does for a deleted one until it is pruned. */
function listRegisteredRoots({ git }: Checkout): string[] {
  const folder = git && join(git.common, 'worktrees');
  if (!folder) return [];
  return namesIn(folder).flatMap((name) => {
    const marker = unlessUnreadable(() => readTrimmed(folder, name, 'gitdir'));
    return marker ? resolve(folder, name, marker, '..', git.prefix) : [];
  });
}

interface OnDisk {
  real: string;
  owner?: Checkout;
}

const MOST_KNOWN_PATHS = 10_000;

/** Tells which recorded folders are, or were, in a worktree of this clone. */
export class Places {
  readonly #checkout: Checkout;
  readonly #removedRoots: Set<string>;
  readonly #owners = new Map<string, Checkout | undefined>();
  readonly #onDisk = recentlyUsed<OnDisk>(MOST_KNOWN_PATHS);
  readonly #roots = new Map<string, string | undefined>();

  /** `formerRoots` are folders that are known to have been worktrees. */
  constructor(checkout: Checkout, formerRoots: readonly string[] = []) {
    this.#checkout = checkout;
    const roots = [...listRegisteredRoots(checkout), ...formerRoots];
    this.#removedRoots = new Set(roots.filter((root) => !existsSync(root)));
  }

  /** A session's folder that is gone counts as a worktree if one of the session's commits is in this clone. */
  async recognize(opening: Opening, listCommits: () => string[]): Promise<void> {
    const { cwd, branch = '' } = opening;
    if (!this.#checkout.git || this.#checkout.git.prefix || !isAbsolute(cwd) || existsSync(cwd)) return;
    if (TRUNK.test(branch) || (await this.findWorktree(opening))) return;
    for (const commit of listCommits()) {
      if (!/^[\da-f]{7,64}$/.test(commit) || !(await findCommit(this.#checkout, commit))) continue;
      this.#removedRoots.add(resolveLinks(cwd));
      this.#roots.clear();
      return;
    }
  }

  /** The root of the worktree that a working directory was in. Undefined for any other project. */
  async findWorktree({ cwd, branch }: Moment): Promise<string | undefined> {
    if (this.#roots.has(cwd)) return this.#roots.get(cwd);
    const place = isAbsolute(cwd) ? this.locate(cwd, branch) : undefined;
    // A folder that is gone may have held another repository, unless this one's history has it.
    const isSure = place && (!place.path || !existsSync(place.root) || existsSync(cwd));
    const isOurs = isSure || (place && (await this.#wasTracked(place.path)));
    return this.#roots.set(cwd, isOurs ? place?.root : undefined).get(cwd);
  }

  /** The worktree that holds an absolute path, and the path from its root. */
  locate(given: string, branch?: string): { root: string; path: string } | undefined {
    const { real, owner } = this.#lookUp(given);
    const roots = [...this.#removedRoots].filter((root) => relativeInside(root, real) !== undefined);
    let [root] = roots.sort((a, b) => b.length - a.length);
    if (!root && owner?.stateDir === this.#checkout.stateDir) {
      const inner = relativeInside(owner.root, real) ?? '';
      const [worktree = '', container] = INNER_WORKTREE.exec(inner) ?? [];
      // A worktree that is named after its branch may be several folders deep.
      const isNamed = container && `${inner}/`.startsWith(`${container}/${branch}/`);
      root = join(owner.root, isNamed ? `${container}/${branch}` : worktree);
      if (isNamed) this.#removedRoots.add(root);
    }
    return root ? { root, path: relativeInside(root, real) ?? '' } : undefined;
  }

  isInOtherRepository(path: string): boolean {
    return !this.locate(path) && Boolean(this.#lookUp(path).owner?.git);
  }

  /** Sessions name the same few files again and again. */
  #lookUp(given: string): OnDisk {
    return this.#onDisk(given, () => {
      const real = resolveLinks(given);
      return { real, owner: this.#findOwner(real) };
    });
  }

  #findOwner(path: string): Checkout | undefined {
    const folder = findExistingFolder(path);
    if (!this.#owners.has(folder)) {
      this.#owners.set(
        folder,
        unlessUnreadable(() => orUnusable(() => openOwnCheckout(folder))),
      );
    }
    return this.#owners.get(folder);
  }

  async #wasTracked(folder: string): Promise<boolean> {
    const args = ['rev-list', '-1', '--all', '--', `./${folder}/`];
    return Boolean(this.#checkout.git && (await gitIfAble(this.#checkout, args))?.trim());
  }
}

function resolveLinks(path: string): string {
  return unlessUnreadable(() => realPath(resolve(path))) ?? resolve(path);
}
