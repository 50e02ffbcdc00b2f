import { memoize } from '../common/collections.ts';
import { joinSome } from '../common/text.ts';
import { listIds } from '../records/ids.ts';
import type { BoardRecord } from '../records/record.ts';
import { type Board, hideSecretNames } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { findBlockerCycles } from './blocker-cycles.ts';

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
  const problems: Problem[] = [];
  for (const record of board.withSecrets) {
    problems.push({ kind: 'secret', id: record.id, file: path(record.file), message: describeSecrets(record) });
  }
  for (const { file, cause } of board.broken) {
    problems.push({ kind: 'broken_record', file: path(file), message: `skipped: ${cause}` });
  }
  for (const [id, [first, ...others]] of board.duplicates) {
    const message = `${id} is also the id of ${others.map(({ file }) => path(file)).join(' and ')}. Writes to it are refused until "engineering-board doctor --fix" renumbers one`;
    problems.push({ kind: 'duplicate_id', id, file: path(first?.file ?? ''), message });
  }
  for (const { id, file, flags } of board.records) {
    for (const message of flags ?? []) problems.push({ kind: 'bad_value', id, file: path(file), message });
  }
  for (const cycle of findBlockerCycles(board)) {
    const ids = joinSome(listIds(cycle), 10);
    const message = `${ids} ${cycle.length > 1 ? 'wait for each other' : 'waits for itself'}, so none of them can become ready. Remove one of these from blocked_by`;
    problems.push({ kind: 'blocker_cycle', id: cycle[0].id, file: path(cycle[0].file), message });
  }
  return hideSecretNames([board], problems);
});

export function problemLine({ file, message }: Problem): string {
  return `${file}: ${message}`;
}
