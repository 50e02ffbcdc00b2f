import { type FSWatcher, type Stats, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isServing } from '../serving.ts';
import { unlessUnreadable } from './files.ts';

/*
 * Linux queues its notice of a change before the call that made the change returns. A server that has read the queue
 * therefore knows which files changed, without a stat of each. Other systems give notice late, and a network or
 * shared folder gives none for another machine's change, so nothing is watched there.
 */

/** ext2 to ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs, as `statfs` numbers them. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];
/** The kernel drops notices once 16,384 wait, for all folders together, and Node does not say so. */
const MOST_NOTICES = 1000;

let notices = 0;

const canWatch = (): boolean => isServing() && process.platform === 'linux';

/** Reads every notice that is queued now. Only the second turn of the event loop is sure to poll for them. */
export async function readNotices(): Promise<void> {
  if (!canWatch()) return;
  await nextTurn();
  await nextTurn();
}

/** Knows which files of one folder have not changed since they were last checked. Without notices, it knows of none. */
export class FolderWatch {
  readonly #unchanged = new Set<string>();
  readonly #noticed = new Set<string>();
  #watcher: FSWatcher | undefined;
  #identity = '';
  #noticesBefore = 0;

  /**
   * Gives the names that changed since the last call, or undefined when any may have. Call it after `readNotices` and
   * before any check. `stats` show whether the path still means the same folder.
   */
  catchUp(path: string, stats: Stats | undefined): string[] | undefined {
    const identity = stats?.isDirectory() ? `${stats.dev} ${stats.ino} ${stats.mode}` : '';
    if (identity !== this.#identity || this.#mayHaveMissed()) this.#stop();
    this.#identity = identity;
    this.#noticesBefore = notices;
    const noticed = this.#watcher && [...this.#noticed];
    this.#noticed.clear();
    if (!noticed && identity && canWatch()) unlessUnreadable(() => this.#start(path));
    if (noticed?.length) this.#doubt(noticed);
    return noticed;
  }

  isUnchanged(name: string): boolean {
    return this.#unchanged.has(name);
  }

  /** A file with a second hard link can change with no notice to this folder. */
  noteChecked(name: string, { nlink }: Stats): void {
    if (this.#watcher && nlink === 1) this.#unchanged.add(name);
  }

  /** A folder that ignores case may give notice in the writer's spelling. */
  #doubt(names: readonly string[]): void {
    const folded = new Set(names.map((name) => name.toLowerCase()));
    for (const name of this.#unchanged) if (folded.has(name.toLowerCase())) this.#unchanged.delete(name);
  }

  #mayHaveMissed(): boolean {
    return notices - this.#noticesBefore > MOST_NOTICES;
  }

  #start(path: string): void {
    if (!LOCAL_FILE_SYSTEMS.includes(statfsSync(path).type)) return;
    this.#watcher = watch(path, { persistent: false }, (_event, name) => {
      notices += 1;
      // A notice with the folder's own name says that it was deleted or moved, and the next one may get its inode.
      if (!name || name === basename(path) || this.#mayHaveMissed()) this.#stop();
      else this.#noticed.add(name);
    }).on('error', () => this.#stop());
  }

  #stop(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#unchanged.clear();
  }
}
