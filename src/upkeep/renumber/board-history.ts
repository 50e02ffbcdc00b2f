import { addTo, unique } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import { type BoardRef, repoPath } from '../../store/boards.ts';
import { findCommit, git, gitIfAble } from '../../store/git/run.ts';
import { mentionsIn } from './mentions.ts';

export interface BoardCommit {
  hash: string;
  /** The nearest ancestors that changed the board. */
  parents: string[];
  author: string;
  authoredAt: number;
  committer: string;
  committedAt: number;
  subject: string;
}

/** A commit made a version of a file out of these earlier ones. */
interface Change {
  commit: BoardCommit;
  from: string[];
}

/** Stands for whatever is not committed yet. */
const UNCOMMITTED: BoardCommit = {
  hash: '',
  parents: [],
  author: '',
  committer: '',
  subject: '',
  authoredAt: Number.MAX_SAFE_INTEGER,
  committedAt: Number.MAX_SAFE_INTEGER,
};

const HEADS = ['HEAD', 'MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD'];
const LOG = [
  'log',
  '--reflog',
  '--full-history',
  '--parents',
  '--topo-order',
  '--reverse',
  '--no-show-signature',
  '--no-follow',
  '--root',
  '--raw',
  '-c',
  '-M',
  '--no-abbrev',
  '--no-color',
  '--format=%x00%H%x01%P%x01%ae%x01%at%x01%ce%x01%ct%x01%s',
];

/** The texts of git objects, in the order of their names. A missing one is undefined. */
export async function readObjects({ checkout }: BoardRef, names: readonly string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const raw = await git(checkout, ['cat-file', '--batch'], { input: `${names.join('\n')}\n`, encoding: 'latin1' });
  let at = 0;
  return names.map(() => {
    const start = raw.indexOf('\n', at) + 1;
    const size = /^\w+ \w+ (\d+)\n$/.exec(raw.slice(at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    return size && Buffer.from(raw.slice(start, at - 1), 'latin1').toString();
  });
}

/** How a board's files came to be. It follows versions rather than names, so renames and merges need no care. */
export class BoardHistory {
  /** Parents first. It includes what only the reflog has, such as the originals of rebased commits. */
  readonly commits: BoardCommit[] = [];
  /** The commits that brought each path, which is relative to the top of the worktree. */
  readonly arrivals = new Map<string, BoardCommit[]>();
  readonly #changesByBlob = new Map<string, Change[]>();
  /** Each file's versions in the commits that the working tree is being made from. */
  readonly #blobsByFile = new Map<string, string[]>();
  readonly #keysByBlob = new Map<string, Set<string>>();

  /** Outside git it is empty. */
  static async of(ref: BoardRef): Promise<BoardHistory> {
    const history = new BoardHistory();
    const heads = (await Promise.all(HEADS.map((name) => findCommit(ref.checkout, name)))).flatMap(
      (hash) => hash ?? [],
    );
    if (heads.length === 0) return history;
    history.#readLog(await git(ref.checkout, [...LOG, ...heads, '--', `:(literal)${ref.path}`]));
    for (const head of heads) {
      const tree = await gitIfAble(ref.checkout, ['ls-tree', '-rz', head, '--', `${ref.path}/`]);
      for (const [, blob = '', path = ''] of tree?.matchAll(/blob (\w+)\t([^\0]+)/g) ?? []) {
        addTo(history.#blobsByFile, path.slice(repoPath(ref, '').length), blob);
      }
    }
    return history;
  }

  /** Reads these versions and all earlier ones, so that their mentions of `ids` can be traced. */
  async load(ref: BoardRef, versions: readonly string[], ids: ReadonlySet<string>): Promise<void> {
    const blobs = new Set(versions);
    for (const blob of blobs) for (const { from } of this.#changesTo(blob)) for (const old of from) blobs.add(old);
    const texts = await readObjects(ref, [...blobs]);
    for (const [at, blob] of [...blobs].entries()) this.#keysByBlob.set(blob, keysIn(texts[at] ?? '', ids));
  }

  /** A commit, and the copies of it that a rebase or an amendment made. */
  findCopies({ author, authoredAt, subject }: BoardCommit): BoardCommit[] {
    return this.commits.filter(
      (other) => other.authoredAt === authoredAt && other.author === author && other.subject === subject,
    );
  }

  listVersions(file: string): string[] {
    return this.#blobsByFile.get(file) ?? [];
  }

  /** The commits that first wrote a mention, traced back from these versions. Two sides may each have written it. */
  findOrigins(key: string, versions: readonly string[]): BoardCommit[] {
    const hasIt = (blob: string): boolean => this.#keysByBlob.get(blob)?.has(key) ?? false;
    const blobs = new Set(versions.filter(hasIt));
    const origins: BoardCommit[] = [];
    for (const blob of blobs) {
      for (const { commit, from } of this.#changesTo(blob)) {
        if (!from.some(hasIt)) origins.push(commit);
        for (const old of from.filter(hasIt)) blobs.add(old);
      }
    }
    return blobs.size > 0 ? unique(origins) : [UNCOMMITTED];
  }

  /** The hashes of these commits and of all that descend from them. */
  since(origins: readonly BoardCommit[]): Set<string> {
    const hashes = new Set(origins.map(({ hash }) => hash));
    for (const { hash, parents } of this.commits) if (parents.some((parent) => hashes.has(parent))) hashes.add(hash);
    return hashes.add(UNCOMMITTED.hash);
  }

  #changesTo(blob: string): Change[] {
    return this.#changesByBlob.get(blob) ?? [];
  }

  #readLog(log: string): void {
    for (const [head = '', ...lines] of log
      .split('\0')
      .slice(1)
      .map((entry) => entry.split('\n'))) {
      const [hash = '', parents = '', author = '', authored, committer = '', committed, subject = ''] =
        head.split('\x01');
      const times = { authoredAt: Number(authored), committedAt: Number(committed) };
      const commit: BoardCommit = {
        hash,
        parents: parents.split(' ').filter(Boolean),
        author,
        committer,
        subject,
        ...times,
      };
      this.commits.push(commit);
      for (const line of lines) {
        const [modes = '', ...paths] = line.split('\t');
        const blobs = modes.match(/\b[0-9a-f]{40,}\b/g) ?? [];
        const from = blobs.slice(0, -1).filter((blob) => /[^0]/.test(blob));
        addTo(this.#changesByBlob, blobs.at(-1) ?? '', { commit, from });
        if (/ [ACR]+\d*$/.test(modes)) addTo(this.arrivals, paths.at(-1) ?? '', commit);
      }
    }
  }
}

function keysIn(text: string, ids: ReadonlySet<string>): Set<string> {
  return new Set(orUnusable(() => mentionsIn(text, ids))?.map(({ key }) => key));
}
