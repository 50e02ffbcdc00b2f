import { basename, join } from 'node:path';
import { unique } from '../../common/collections.ts';
import { orUnusable } from '../../common/errors.ts';
import { readArchiveRows } from '../../records/archive-rows.ts';
import { formatId, idInFileName } from '../../records/ids.ts';
import { KINDS, RECORD_FOLDERS, type RecordType } from '../../records/kinds.ts';
import type { Board } from '../board.ts';
import { type BoardRef, isInWorkTree, readBoardFile } from '../boards.ts';
import { listSiblings, statePath, writableStatePath } from '../checkout.ts';
import { namesIn, replaceFile, unlessUnreadable } from '../files/files.ts';
import { arrayOf, isNumber, isText, mapOf, objectWith, optional, readState } from '../files/state-files.ts';
import { stampPaths, stampRefs } from '../git/refs.ts';
import { GitError, git, gitIfAble } from '../git/run.ts';
import { COUNTER_KEY, type Counter, countId, isCounted, listHighest, readIds } from '../remote/id-counter.ts';
import { sharesClaims } from '../remote/settings.ts';
import { knownSlots } from '../remote/slots.ts';
import type { WriteLock } from './lock.ts';

interface Reserved {
  /** The highest number ever seen or handed out, by letter. */
  highest: Counter;
  /** The highest handed out without the remote, on a board that shares ids. */
  ungranted?: Counter;
  /** Each source of ids, and how it looked when it was last counted. */
  counted: Record<string, string>;
  /** The branch tips whose trees are counted. */
  tips: string[];
}

const RESERVED = objectWith({
  highest: mapOf(isNumber),
  ungranted: optional(mapOf(isNumber)),
  counted: mapOf(isText),
  tips: arrayOf(isText),
});

/** An id that the remote has set aside for one write. `repair` names the renumbering that it is for. */
export interface Grant {
  id: string;
  repair?: string;
}

/** What a write must ask the remote for. */
export interface Shortage {
  /** Each with the id that stands in for it. */
  wanted: (Grant & { letter: string })[];
  /** The highest ids that the clone knew before this write. */
  known: string[];
}

/** An older board has the ids of deleted records only in ARCHIVE.md, which migration copies to HISTORY.md. */
const ARCHIVES = ['ARCHIVE.md', 'HISTORY.md'];

/** Stop the search for deleted records after 3 s, because it holds the write lock. */
const HISTORY_MS = 3000;

/** Hands out ids that no worktree, branch or deleted record of this clone has used. */
export class IdReservation {
  /** Only on a board that shares ids with other clones. */
  readonly shortage: Shortage | undefined;
  readonly #board: Board;
  readonly #ref: BoardRef;
  readonly #reserved: Reserved;
  readonly #grants: Grant[];

  private constructor(board: Board, grants: readonly Grant[]) {
    const { ref } = board;
    this.#board = board;
    this.#ref = ref;
    this.#grants = [...grants];
    this.shortage = sharesClaims(ref) ? { wanted: [], known: [] } : undefined;
    const saved = readState<Reserved>(statePath(ref.checkout, 'ids', `${ref.project}.json`), RESERVED);
    this.#reserved = saved ?? { highest: {}, counted: {}, tips: [] };
  }

  static async open(board: Board, grants: readonly Grant[] = []): Promise<IdReservation> {
    const ids = new IdReservation(board, grants);
    for (const { id } of board.records) ids.#note(id);
    for (const { file } of board.broken) ids.#note(idInFileName(basename(file)));
    await ids.#countElsewhere();
    if (!ids.shortage) return ids;
    for (const id of readIds(knownSlots(board.ref), COUNTER_KEY)) ids.#note(id);
    ids.shortage.known = listHighest(ids.#reserved.highest);
    return ids;
  }

  next(type: RecordType, repair?: string): string {
    const { letter } = KINDS[type];
    const at = this.#grants.findIndex((grant) => grant.id.startsWith(letter) && grant.repair === repair);
    const granted = at < 0 ? undefined : this.#grants.splice(at, 1)[0]?.id;
    // Since it was granted, a merge may have brought the id, or a worktree that could not reach the remote taken it.
    if (granted && (this.#board.find(granted) || (!repair && isCounted(this.#reserved.ungranted ?? {}, granted))))
      return this.next(type);
    const id = granted ?? formatId(letter, (this.#reserved.highest[letter] ?? 0) + 1);
    this.#note(id);
    if (!granted) this.shortage?.wanted.push({ id, letter, repair });
    return id;
  }

  /** Makes the ids handed out so far final. */
  save({ checkout }: WriteLock): void {
    for (const { id } of this.shortage?.wanted ?? []) {
      this.#reserved.ungranted ??= {};
      countId(this.#reserved.ungranted, id);
    }
    replaceFile(writableStatePath(checkout, 'ids', `${this.#ref.project}.json`), JSON.stringify(this.#reserved));
  }

  #note(id: string | undefined): void {
    countId(this.#reserved.highest, id);
  }

  async #countElsewhere(): Promise<void> {
    const { checkout, path, dir } = this.#ref;
    const previous = this.#reserved.counted;
    const counted: Record<string, string> = {};
    this.#reserved.counted = counted;
    const hasChanged = (source: string, stamp: string | undefined): boolean => {
      if (stamp) counted[source] = stamp;
      return !stamp || stamp !== previous[source];
    };

    for (const archive of ARCHIVES.filter((name) => hasChanged(join(dir, name), stampPaths([join(dir, name)])))) {
      // An unreadable archive must not stop a record from being saved.
      const text = orUnusable(() => unlessUnreadable(() => readBoardFile(this.#ref, archive)));
      for (const { id } of readArchiveRows(text ?? '')) this.#note(id);
    }
    if (!isInWorkTree(this.#ref)) return;
    for (const { root } of listSiblings(checkout)) {
      const folders = RECORD_FOLDERS.map((folder) => join(root, path, folder));
      const names = unlessUnreadable(() => (hasChanged(root, stampPaths(folders)) ? folders.flatMap(namesIn) : []));
      for (const name of names ?? []) this.#note(idInFileName(name));
    }
    if (!checkout.git || !hasChanged('refs', stampRefs(checkout.git.common))) return;
    try {
      await this.#countBranches(checkout.git.prefix + path);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      counted.refs = '';
    }
  }

  async #countBranches(boardPath: string): Promise<void> {
    const { checkout } = this.#ref;
    const listed = await git(checkout, ['for-each-ref', '--format=%(objectname)', 'refs/heads', 'refs/remotes']);
    const tips = unique(listed.split('\n').filter(Boolean));
    const known = new Set(this.#reserved.tips);
    const folders = tips.flatMap((tip) =>
      known.has(tip) ? [] : RECORD_FOLDERS.map((name) => `${tip}:${boardPath}/${name}\n`),
    );
    const found =
      folders.length > 0 ? await git(checkout, ['cat-file', '--batch-check'], { input: folders.join('') }) : '';
    const trees = unique(found.match(/^[0-9a-f]+(?= tree )/gm) ?? []);
    if (trees.length > 0) {
      const raw = await git(checkout, ['cat-file', '--batch'], { input: `${trees.join('\n')}\n`, encoding: 'latin1' });
      for (const [, name = ''] of raw.matchAll(/100(?:644|755) ([^\0]{1,12})/g)) this.#note(idInFileName(name));
    }
    if (folders.length > 0) await this.#countDeleted([...tips, ...[...known].map((tip) => `^${tip}`)]);
    this.#reserved.tips = tips;
  }

  /** Reserves the ids of records deleted in git history, because commit messages still refer to them. */
  async #countDeleted(revisions: readonly string[]): Promise<void> {
    const { checkout, path } = this.#ref;
    const log = ['log', '--ignore-missing', '--stdin', '--format=', '--name-only', '--no-renames', '--diff-filter=D'];
    const folders = RECORD_FOLDERS.map((name) => `:(literal)${path}/${name}`);
    const input = `${revisions.join('\n')}\n`;
    const deleted = await gitIfAble(checkout, [...log, '--', ...folders], { input, timeout: HISTORY_MS });
    for (const file of deleted?.split('\n') ?? []) this.#note(idInFileName(basename(file)));
  }
}
