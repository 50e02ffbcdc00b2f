import { posix } from 'node:path';
import { orUnusable } from '../common/errors.ts';
import { normalizeLabel } from '../common/text.ts';
import { idInFileName } from '../records/ids.ts';
import { RECORD_FOLDERS } from '../records/kinds.ts';
import { type BoardRecord, getTitle, isEntry } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { git } from '../store/git/run.ts';
import { type Change, splitAtNul } from './change.ts';

export interface TakenId {
  kind: 'id_taken';
  file: string;
  id: string;
  message: string;
}

/** The base's records that may hold one of `ids`, in files that this board does not have. */
async function readRecordsOnlyInBase(board: Board, commit: string, ids: ReadonlySet<string>): Promise<BoardRecord[]> {
  const { checkout, path } = board.ref;
  const here = new Set(board.records.map(({ file }) => file));
  const tree = ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--name-only', commit, '--'];
  const files = splitAtNul(await git(checkout, [...tree, ...RECORD_FOLDERS.map((name) => repoPath(board.ref, name))]))
    .map((file) => posix.relative(path, file))
    .filter((file) => {
      const id = idInFileName(posix.basename(file));
      return file.endsWith('.md') && !here.has(file) && (id === undefined || ids.has(id));
    });
  const records: BoardRecord[] = [];
  for (const file of files) {
    const { parseRecord } = await import('../records/parse-record.ts');
    const text = await git(checkout, ['cat-file', 'blob', `${commit}:./${repoPath(board.ref, file)}`]);
    // A file that is no record holds no id.
    const record = orUnusable(() => parseRecord(text, file));
    if (record) records.push(record);
  }
  return records;
}

const getDiscovered = (record: BoardRecord): string | undefined => (isEntry(record) ? record.discovered : undefined);

/** The records that the change adds under an id which the base gives to another record. */
export async function findTakenIds(board: Board, change: Change): Promise<TakenId[]> {
  const path = (file: string): string => posix.normalize(repoPath(board.ref, file));
  const added = board.records.filter(({ file }) => change.added.has(path(file)));
  if (added.length === 0) return [];
  const removed = [...change.removed].filter((file) => file.startsWith(path('')));
  const movedIds = new Set(removed.map((file) => idInFileName(posix.basename(file))));
  const isSame = (ours: BoardRecord, theirs: BoardRecord): boolean => {
    const hasSameTitle = normalizeLabel(getTitle(ours)) === normalizeLabel(getTitle(theirs));
    const replacesRemovedFile = movedIds.has(ours.id) || change.removed.has(path(theirs.file));
    return hasSameTitle || (replacesRemovedFile && getDiscovered(ours) === getDiscovered(theirs));
  };
  const inBase = await readRecordsOnlyInBase(board, change.baseCommit, new Set(added.map(({ id }) => id)));
  return inBase.flatMap((theirs) =>
    board
      .all(theirs.id)
      .filter((ours) => change.added.has(path(ours.file)) && !isSame(ours, theirs))
      .map(
        ({ id, file }): TakenId => ({
          kind: 'id_taken',
          id,
          file: path(file),
          message: `${change.base} already uses ${id} for ${path(theirs.file)}. Merge the base, then run "engineering-board doctor --fix" to renumber one`,
        }),
      ),
  );
}
