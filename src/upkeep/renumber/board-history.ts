import { addTo, unique } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import { type BoardRef, isInWorkTree, repoPath } from '../../store/boards.ts';
import { findCommit, git, gitIfAble } from '../../store/git/run.ts';
import { findMentions, type Mention } from './mentions.ts';
import type { Source } from './sources.ts';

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

/** A commit that wrote one version of a file, and the earlier versions (blob hashes) that it started from. */
interface Change {
  commit: BoardCommit;
  from: string[];
}

type Mentioning = [Source, Mention[]];

/** A stand-in commit for uncommitted edits. It counts as newer than every real one. */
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

/**
 * The git history of a board's files. A version is a blob hash. Following versions rather than paths means that renames
 * and merges need no special handling.
 */
export class BoardHistory {
  /** Parents first. It includes what only the reflog has, such as the originals of rebased commits. */
  readonly commits: BoardCommit[] = [];
  /** For each path (relative to the top of the worktree), the commits that added a file there or renamed one to it. */
  readonly arrivals = new Map<string, BoardCommit[]>();
  readonly #changesByBlob = new Map<string, Change[]>();
  /** Each file's versions in HEAD, and in the commit that is being merged, rebased or cherry-picked. */
  readonly #blobsByFile = new Map<string, string[]>();
  readonly #keysByBlob = new Map<string, Set<string>>();

  /** It is empty outside git, and for a private board. */
  static async of(ref: BoardRef): Promise<BoardHistory> {
    const history = new BoardHistory();
    if (!isInWorkTree(ref)) return history;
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

  /** Finds each source's mentions of `ids`, and reads its earlier versions and the `old` ones to trace them. */
  async readMentions(ref: BoardRef, sources: Source[], ids: Set<string>, old: string[] = []): Promise<Mentioning[]> {
    const found = sources.map((source): Mentioning => [source, findMentions(source.text, ids)]);
    const blobs = new Set([
      ...found.flatMap(([source, { length }]) => (length ? this.listVersions(source) : [])),
      ...old,
    ]);
    for (const blob of blobs) for (const { from } of this.#changesTo(blob)) for (const old of from) blobs.add(old);
    const texts = await readObjects(ref, [...blobs]);
    for (const [at, blob] of [...blobs].entries()) {
      const mentions = orUnusable(() => findMentions(texts[at] ?? '', ids));
      this.#keysByBlob.set(blob, new Set(mentions?.map(({ key }) => key)));
    }
    return found;
  }

  /** A commit and its copies from a rebase or an amend, which keep the author, date and subject. */
  findCopies({ author, authoredAt, subject }: BoardCommit): BoardCommit[] {
    return this.commits.filter(
      (other) => other.authoredAt === authoredAt && other.author === author && other.subject === subject,
    );
  }

  /** The latest committed versions of a record. */
  listVersions({ record, side }: Pick<Source, 'record' | 'side'>): string[] {
    return side ? [side] : (this.#blobsByFile.get(record.file) ?? []);
  }

  /** The commits that introduced a mention, searching back from `versions`. Two branches may each have done so. */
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
  findDescendants(origins: readonly BoardCommit[]): Set<string> {
    const hashes = new Set(origins.map(({ hash }) => hash));
    for (const { hash, parents } of this.commits) if (parents.some((parent) => hashes.has(parent))) hashes.add(hash);
    return hashes.add(UNCOMMITTED.hash);
  }

  #changesTo(blob: string): Change[] {
    return this.#changesByBlob.get(blob) ?? [];
  }

  #readLog(log: string): void {
    for (const entry of log.split('\0').slice(1)) {
      const [head = '', ...lines] = entry.split('\n');
      const [hash = '', parents = '', author = '', authored, committer = '', committed, subject = ''] =
        head.split('\x01');
      const commit: BoardCommit = {
        hash,
        parents: parents.split(' ').filter(Boolean),
        author,
        committer,
        subject,
        authoredAt: Number(authored),
        committedAt: Number(committed),
      };
      this.commits.push(commit);
      for (const line of lines) {
        // A raw line is `:<modes> <old blobs> <new blob> <status>`, then its paths. A blob of zeros means no file.
        const [modes = '', ...paths] = line.split('\t');
        const blobs = modes.match(/\b[0-9a-f]{40,}\b/g) ?? [];
        const from = blobs.slice(0, -1).filter((blob) => /[^0]/.test(blob));
        addTo(this.#changesByBlob, blobs.at(-1) ?? '', { commit, from });
        if (/ [ACR]+\d*$/.test(modes)) addTo(this.arrivals, paths.at(-1) ?? '', commit);
      }
    }
  }
}
