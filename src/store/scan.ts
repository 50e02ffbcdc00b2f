import { existsSync, lstatSync, type Stats } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { indexBy, memoize, recentlyUsed } from '../common/collections.ts';
import { digestText } from '../common/digest.ts';
import { BoardError, getErrorCode, getMessage } from '../common/errors.ts';
import { LIMITS } from '../common/limits.ts';
import { compareText } from '../common/text.ts';
import { compareIds } from '../records/ids.ts';
import { RECORD_FOLDERS } from '../records/kinds.ts';
import type { BoardRecord } from '../records/record.ts';
import { Board, type BrokenFile } from './board.ts';
import { type BoardRef, boardRef, isInWorkTree } from './boards.ts';
import { cacheName, readBoardCache, saveCacheLater } from './cache.ts';
import type { Checkout } from './checkout.ts';
import { namesIn, readText, unlessMissing } from './files/files.ts';
import { FolderWatch, readNotices } from './files/folder-watch.ts';
import { isUnchanged, type Stamp, takeStamp, UNKNOWN_STAMP } from './files/stamp.ts';

type Parse = typeof import('../records/parse-record.ts').parseRecord;

/** One file of a record folder, and what it held when it had this stamp. */
interface Slot {
  name: string;
  stamp: Stamp;
  record?: BoardRecord;
  cause?: string;
}

interface Folder {
  name: string;
  /** Undefined when it must be listed again. */
  stamp?: Stamp;
  slots: Slot[];
  cause?: string;
}

interface Scan {
  folders: Folder[];
  /** Undefined once a file has changed. */
  board?: Board;
  unsaved: boolean;
  /** Files that this other board has too are left out. */
  except?: Board;
}

/** Which known records to look at again. New and removed files are always noticed. */
export type Recheck = (record: BoardRecord) => boolean;

const RECORD_NAME = /^[^.].*\.md$/is;
const NO_THROW = { throwIfNoEntry: false } as const;
const getScan = recentlyUsed<Scan>(64);
const getWatch = memoize((_folder: Folder) => new FolderWatch());
let parse: Parse | undefined;

/** The board as its files are now. Only files whose stat changed are read. */
export async function loadBoard(ref: BoardRef, recheck?: Recheck): Promise<Board> {
  const scan = getOwnScan(ref);
  const board = await update(scan, ref, recheck);
  saveIfChanged(scan, ref);
  return board;
}

/** Does a cold process's reading ahead of time, so that a later load is quick. */
export async function preloadBoard(ref: BoardRef): Promise<void> {
  if (!getOwnScan(ref).board) await loadBoard(ref);
}

/**
 * Updates the board just loaded with the records that this process has written, by file, without reading them again.
 */
export function loadWritten(ref: BoardRef, written: ReadonlyMap<string, BoardRecord>): Board {
  const scan = getOwnScan(ref);
  for (const [name, files] of indexBy(written.keys(), (file) => [dirname(file)])) {
    const folder = scan.folders.find((candidate) => candidate.name === name);
    const names = new Set(files.map((file) => basename(file)));
    const slots = files.map((file) => ({ name: basename(file), stamp: UNKNOWN_STAMP, record: written.get(file) }));
    if (folder) folder.slots = [...folder.slots.filter((slot) => !names.has(slot.name)), ...slots];
  }
  scan.board = assemble(scan, ref);
  scan.unsaved = true;
  saveIfChanged(scan, ref);
  return scan.board;
}

function getOwnScan(ref: BoardRef): Scan {
  return getScan(ref.dir, () => ({
    folders: readBoardCache<Folder[]>(ref, 'records', (bytes) => JSON.parse(bytes.toString())) ?? unreadFolders(),
    unsaved: false,
  }));
}

function saveIfChanged(scan: Scan, ref: BoardRef): void {
  if (!scan.unsaved) return;
  scan.unsaved = false;
  saveCacheLater(ref.checkout, cacheName(ref, 'records'), () => Buffer.from(JSON.stringify(scan.folders)));
}

/** Reads every file again, whatever the caches say. */
export function reloadBoard(ref: BoardRef): Promise<Board> {
  const scan = getOwnScan(ref);
  scan.board = undefined;
  for (const folder of scan.folders) Object.assign(folder, { stamp: undefined, slots: [] });
  return loadBoard(ref);
}

/**
 * A sibling worktree's board, with only the files that `own` lacks, so that the many shared ones are not read twice.
 * Undefined when a sandbox keeps us out of that worktree, or it has no copy of its own.
 */
export async function unmergedBoard(own: Board, sibling: Checkout): Promise<Board | undefined> {
  if (!isInWorkTree(own.ref)) return undefined;
  try {
    const ref = boardRef(sibling, own.ref);
    const scan = getScan(`${ref.dir}\0${own.ref.dir}`, () => ({ folders: unreadFolders(), unsaved: false }));
    if (scan.except !== own) for (const folder of scan.folders) folder.stamp = undefined;
    scan.except = own;
    return await update(scan, ref);
  } catch (error) {
    if (error instanceof BoardError || getErrorCode(error)) return undefined;
    throw error;
  }
}

async function update(scan: Scan, ref: BoardRef, recheck?: Recheck): Promise<Board> {
  await readNotices();
  for (const folder of scan.folders) relist(scan, folder, ref.dir + sep + folder.name);
  if (!refresh(scan, ref, recheck)) {
    // The parsers are the costliest code to load, and a board that has not changed needs none of them.
    parse = (await import('../records/parse-record.ts')).parseRecord;
    refresh(scan, ref, recheck);
  }
  if (!scan.board || !isDeepStrictEqual(scan.board.ref, ref)) scan.board = assemble(scan, ref);
  return scan.board;
}

function unreadFolders(): Folder[] {
  return RECORD_FOLDERS.map((name) => ({ name, slots: [] }));
}

/** False when it stopped at a file that needs the parser, which is not loaded yet. */
function refresh(scan: Scan, ref: BoardRef, recheck: Recheck | undefined): boolean {
  for (const folder of scan.folders) {
    const base = ref.dir + sep + folder.name;
    const watch = getWatch(folder);
    for (const slot of folder.slots) {
      if (slot.stamp !== UNKNOWN_STAMP && watch.isUnchanged(slot.name)) continue;
      if (recheck && slot.record && !recheck(slot.record)) continue;
      const path = base + sep + slot.name;
      const stats = lstatSync(path, NO_THROW);
      if (!stats) continue;
      if (!isUnchanged(slot.stamp, stats) && !reread(scan, slot, path, `${folder.name}/${slot.name}`, stats))
        return false;
      watch.noteChecked(slot.name, stats);
    }
  }
  return true;
}

const listFiles = memoize((board: Board) => new Set([...board.records, ...board.broken].map(({ file }) => file)));

/** Whether the folder has the same files as when it was listed. An edit or a write of our own adds none. */
function isListed({ stamp, slots }: Folder, path: string, stats: Stats, noticed: string[] | undefined): boolean {
  if (!stamp) return false;
  if (!noticed) return isUnchanged(stamp, stats);
  const isKept = (name: string): boolean => slots.some((slot) => slot.name === name) && existsSync(path + sep + name);
  return noticed.every((name) => !RECORD_NAME.test(name) || isKept(name));
}

function relist(scan: Scan, folder: Folder, path: string): void {
  const stats = unlessMissing(() => lstatSync(path, NO_THROW));
  const noticed = getWatch(folder).catchUp(path, stats);
  if (stats && isListed(folder, path, stats, noticed)) return;
  const cause = stats?.isSymbolicLink() ? 'it is a symbolic link' : undefined;
  const stamp = stats && takeStamp(stats);
  folder.stamp = undefined;
  const skipped = scan.except && listFiles(scan.except);
  const names = (stats?.isDirectory() ? namesIn(path) : []).filter(
    (name) => RECORD_NAME.test(name) && !skipped?.has(`${folder.name}/${name}`),
  );
  folder.stamp = stamp;
  const known = new Map(folder.slots.map((slot) => [slot.name, slot]));
  if (names.length === known.size && names.every((name) => known.has(name)) && cause === folder.cause) return;
  folder.slots = names.map((name) => known.get(name) ?? { name, stamp: UNKNOWN_STAMP });
  folder.cause = cause;
  scan.board = undefined;
  scan.unsaved = true;
}

function reread(scan: Scan, slot: Slot, path: string, file: string, stats: Stats): boolean {
  let stamp = takeStamp(stats);
  let { record } = slot;
  let cause: string | undefined;
  try {
    const text = readText(path, LIMITS.recordBytes, stats);
    if (!record || record.digest !== digestText(text)) {
      if (!parse) return false;
      record = parse(text, file);
    }
  } catch (error) {
    record = undefined;
    cause = getErrorCode(error) ? `it cannot be read (${getErrorCode(error)})` : getMessage(error);
    if (!(error instanceof BoardError)) stamp = UNKNOWN_STAMP;
  }
  if (record !== slot.record || cause !== slot.cause) scan.board = undefined;
  Object.assign(slot, { stamp, record, cause });
  scan.unsaved = true;
  return true;
}

function assemble(scan: Scan, ref: BoardRef): Board {
  const records: BoardRecord[] = [];
  const broken: BrokenFile[] = [];
  for (const folder of scan.folders) {
    if (folder.cause) broken.push({ file: folder.name, cause: folder.cause });
    for (const { name, record, cause } of folder.slots) {
      if (record) records.push(record);
      else if (cause) broken.push({ file: `${folder.name}/${name}`, cause });
    }
  }
  records.sort((a, b) => compareIds(a.id, b.id) || compareText(a.file, b.file));
  return new Board(ref, records, broken);
}
