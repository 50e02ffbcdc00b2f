import { basename, join } from 'node:path';
import { indexBy } from '../common/collections.ts';
import { orUnusable } from '../common/errors.ts';
import { LIMITS } from '../common/limits.ts';
import { idInFileName } from '../records/ids.ts';
import { RECORD_FOLDERS } from '../records/kinds.ts';
import { listBoards, readBoardFile } from './boards.ts';
import type { Checkout } from './checkout.ts';
import { namesIn, unlessUnreadable } from './files/files.ts';

export type RecordReader = (id: string) => string | undefined;

/** Reads single records of another worktree by id, without loading its board. What cannot be read counts as absent. */
export function openRecordReader(checkout: Checkout, project: string): RecordReader {
  const attempt = <Value>(read: () => Value): Value | undefined => orUnusable(() => unlessUnreadable(read));
  const ref = attempt(() => listBoards(checkout).boards.find((board) => board.project === project));
  const files = RECORD_FOLDERS.flatMap((folder) =>
    (attempt(() => ref && namesIn(join(ref.dir, folder))) ?? []).map((name) => `${folder}/${name}`),
  );
  const filesById = indexBy(files, (file) => [idInFileName(basename(file))]);
  const read = (file: string): string | undefined => attempt(() => ref && readBoardFile(ref, file, LIMITS.recordBytes));
  return (id) => {
    const [named] = filesById.get(id) ?? [];
    if (named) return read(named);
    // Someone may have named a record's file without its id.
    const idLine = new RegExp(`^id: *["']?${id}\\b`, 'm');
    return (filesById.get(undefined) ?? []).map(read).find((text) => text && idLine.test(text));
  };
}
