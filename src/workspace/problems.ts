import { memoize } from '../common/collections.ts';
import { joinSome } from '../common/text.ts';
import type { BoardRecord } from '../records/record.ts';
import { type Board, hideSecretNames } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { describeCycle, findBlockerCycles } from './blocker-cycles.ts';

export interface Problem {
  kind:
    | 'broken_record'
    | 'bad_value'
    | 'secret'
    | 'blocker_cycle'
    | 'duplicate_id'
    | 'dangling_reference'
    | 'pattern_conflict'
    | 'duplicate_learning'
    | 'broken_inbox'
    | 'broken_router';
  /** Relative to the repository. */
  file: string;
  id?: string;
  message: string;
}

function describeSecrets({ secrets, maskedFile }: BoardRecord): string {
  const lines = secrets && `${secrets.lines.length > 1 ? 'lines' : 'line'} ${joinSome(secrets.lines.map(String), 5)}`;
  const places = [lines, maskedFile && "the file's name"].filter(Boolean).join(' and ');
  const rename = maskedFile ? ' Setting the title with "update" renames the file.' : '';
  return `what looks like a secret is in ${places}. Remove it, and change the secret if it was ever committed.${rename}`;
}

/** What makes answers about this board incomplete. Every result mentions these. */
export const readingProblems = memoize((board: Board): Problem[] => {
  const path = (file: string): string => repoPath(board.ref, file);
  return hideSecretNames(
    [board],
    [
      ...board.withSecrets.map(
        (record): Problem => ({
          kind: 'secret',
          id: record.id,
          file: path(record.file),
          message: describeSecrets(record),
        }),
      ),
      ...board.broken.map(
        ({ file, cause }): Problem => ({ kind: 'broken_record', file: path(file), message: `skipped: ${cause}` }),
      ),
      ...[...board.duplicates].map(
        ([id, [first, ...others]]): Problem => ({
          kind: 'duplicate_id',
          id,
          file: path(first?.file ?? ''),
          message: `${id} is also the id of ${others.map(({ file }) => path(file)).join(' and ')}. Writes to it are refused until "engineering-board doctor --fix" renumbers one`,
        }),
      ),
      ...board.flagged.flatMap(({ id, file, flags = [] }) =>
        flags.map((message): Problem => ({ kind: 'bad_value', id, file: path(file), message })),
      ),
      ...findBlockerCycles(board).map(
        ([first, ...others]): Problem => ({
          kind: 'blocker_cycle',
          id: first.id,
          file: path(first.file),
          message: `${describeCycle([first, ...others])}, so none of them can become ready. Remove one of these from blocked_by`,
        }),
      ),
    ],
  );
});

export function problemLine({ file, message }: Problem): string {
  return `${file}: ${message}`;
}
