import { cpSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { BoardError, orUnusable } from '../../common/errors.ts';
import { LIMITS } from '../../common/limits.ts';
import { RECEIPTS } from '../../inbox/inbox.ts';
import { listIds } from '../../records/ids.ts';
import type { BoardRecord } from '../../records/record.ts';
import { Board } from '../../store/board.ts';
import { boardFilePath, readBoardFile, repoPath } from '../../store/boards.ts';
import { listTree, readText } from '../../store/files/files.ts';
import { unsharedChange } from '../../store/remote/id-counter.ts';
import { sharesClaims } from '../../store/remote/settings.ts';
import { IdReservation } from '../../store/writing/id-reservation.ts';
import type { WriteLock } from '../../store/writing/lock.ts';
import type { FileChange } from '../../store/writing/transaction.ts';
import { IGNORE_FILE, ignoreText, listSafeToIgnore } from '../../views/ignore.ts';
import { refreshFingerprints } from '../renumber/fingerprints.ts';
import { findMentions } from '../renumber/mentions.ts';
import { rewrite } from '../renumber/rewrite.ts';
import { readSources } from '../renumber/sources.ts';

interface Carried {
  changes: FileChange[];
  /** Where each file goes, by its old board-relative name. */
  newFiles: Map<string, string>;
}

/** Views that are rebuilt, and what a killed write left behind. */
const LEFT_BEHIND = /^(?:BOARD\.md|GRAPH\.yml|board\.html|\.gitignore)$|(?:^|\/)\.staged-.*\.tmp$/;

/**
 * The private records whose ids the shared board has given to others. One that is there byte for byte, as after a move
 * that was stopped, is the same record, unless an id in it means something else on each board.
 */
function listTaken(from: Board, to: Board): BoardRecord[] {
  const sharing = from.records.filter(({ id }) => to.find(id));
  const isThere = ({ id, file, digest }: BoardRecord): boolean =>
    to.all(id).every((theirs) => theirs.file === file && theirs.digest === digest);
  const taken = new Set(listIds(sharing.filter((record) => !isThere(record))));
  for (let before = 0; before < taken.size; ) {
    before = taken.size;
    for (const record of sharing) {
      if (!taken.has(record.id) && findMentions(from.read(record), taken).length > 0) taken.add(record.id);
    }
  }
  return sharing.filter(({ id }) => taken.has(id));
}

async function renumberTaken(lock: WriteLock, from: Board, to: Board): Promise<Map<string, string>> {
  const taken = listTaken(from, to);
  const repeated = taken.find(({ id }) => from.duplicates.has(id));
  if (repeated) {
    throw new BoardError(
      `Nothing was moved: several records have the id ${repeated.id}. Run "engineering-board doctor --fix" first.`,
    );
  }
  const ids = await IdReservation.open(
    new Board(to.ref, [...to.records, ...from.records], [...to.broken, ...from.broken]),
  );
  const newIds = new Map(taken.map(({ id, type }) => [id, ids.next(type)]));
  ids.save(lock);
  return newIds;
}

/** A name that overwrites nothing on the shared board. */
function findFreeName({ ref }: Board, file: string, text: string | undefined): string {
  const { dir, name, ext } = posix.parse(file);
  for (let attempt = 0; ; attempt++) {
    const candidate = attempt === 0 ? file : posix.join(dir, `${name}-private${attempt > 1 ? attempt : ''}${ext}`);
    if (!lstatSync(join(ref.dir, candidate), { throwIfNoEntry: false })) return candidate;
    if (text !== undefined && orUnusable(() => readBoardFile(ref, candidate)) === text) return candidate;
  }
}

/** Every id in a private record means a private record, so its references follow the new ids without any guess. */
export async function carryRecords(
  lock: WriteLock,
  from: Board,
  to: Board,
  warnings: Set<string>,
): Promise<Carried & { newIds: Map<string, string> }> {
  const newIds = await renumberTaken(lock, from, to);
  const oldIds = new Set(newIds.keys());
  const rewrites = readSources(from).map((source) => {
    const readings = findMentions(source.text, oldIds).map((mention) => {
      const meant = [newIds.get(mention.id) ?? mention.id];
      return { ...mention, meant, choices: meant };
    });
    return rewrite(source, readings, newIds.get(source.record.id));
  });
  const carried: Carried = { changes: [], newFiles: new Map() };
  for (const { before, after, doubts } of newIds.size > 0 ? refreshFingerprints(to.ref, rewrites) : rewrites) {
    const file = findFreeName(to, after.record.file, after.text);
    carried.newFiles.set(before.record.file, file);
    carried.changes.push({ path: boardFilePath(to.ref, file), text: after.text });
    for (const { line, message } of doubts) warnings.add(`${repoPath(to.ref, file)}:${line}: ${message}`);
  }
  // They were taken without the remote, which must now count them.
  const ids = from.records.map(({ id }) => newIds.get(id) ?? id);
  if (sharesClaims(to.ref)) carried.changes.push(unsharedChange(to.ref, ids));
  return { ...carried, newIds };
}

function joinReceipts(to: Board, text: string, newIds: ReadonlyMap<string, string>): string {
  const renumbered = text.replace(/(?<="entry_id":"|"promoted_)\w+/g, (id) => newIds.get(id) ?? id);
  const theirs = readBoardFile(to.ref, RECEIPTS);
  return theirs ? `${theirs.trimEnd()}\n${renumbered}` : renumbered;
}

/** The inbox, and whatever else people keep in a board's folder. What is not text is copied at once. */
export function carryOtherFiles(from: Board, to: Board, newIds: ReadonlyMap<string, string>): Carried {
  const records = new Set(from.records.map(({ file }) => file));
  const ignored = to.records.length > 0 ? listSafeToIgnore(to.ref) : undefined;
  const ignore = {
    path: boardFilePath(to.ref, IGNORE_FILE),
    text: ignoreText(readBoardFile(to.ref, IGNORE_FILE), ignored),
  };
  const carried: Carried = { changes: [ignore], newFiles: new Map() };
  for (const [file, item] of listTree(from.ref.dir)) {
    if (item.isDirectory() || records.has(file) || LEFT_BEHIND.test(file)) continue;
    // On a board with other records, the archive's rows are made afresh from all of them.
    if (file === 'ARCHIVE.md' && to.records.length > 0) continue;
    const source = join(from.ref.dir, file);
    const text = orUnusable(() => readText(source, LIMITS.inboxBytes));
    const name = file === RECEIPTS && text !== undefined ? file : findFreeName(to, file, text);
    const path = boardFilePath(to.ref, name);
    carried.newFiles.set(file, name);
    if (text === undefined) cpSync(source, path, { verbatimSymlinks: true });
    else carried.changes.push({ path, text: file === RECEIPTS ? joinReceipts(to, text, newIds) : text });
  }
  return carried;
}
