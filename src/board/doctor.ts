import { activePattern, identitiesOfLearning, patternsByLabel } from '../memory/patterns.ts';
import { indexBy, memoize } from '../records/collections.ts';
import { typeOfId } from '../records/ids.ts';
import { LINK_FIELDS } from '../records/kinds.ts';
import { type BoardRecord, isEntry, isResolved, type Learning } from '../records/record.ts';
import { someOf } from '../records/text.ts';
import type { Board } from '../store/board.ts';
import { hideSecretNames } from '../store/board.ts';
import { repoPath } from '../store/boards.ts';
import { ROUTERS } from '../store/checkout.ts';
import { describeCycle, findBlockerCycles } from './blocker-cycles.ts';
import { readInboxFiles } from './inbox.ts';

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

/** Every frontmatter field of a record that names other records, with the ids in it. */
function referencesOf(record: BoardRecord): [field: string, ids: string[]][] {
  const one = (id: string | undefined): string[] => (id ? [id] : []);
  if (record.type === 'pattern') return [['merged_into', one(record.merged_into)]];
  const patterns: [string, string[]] = ['pattern_ids', record.pattern_ids];
  if (isEntry(record))
    return [
      patterns,
      ['parent', one(record.parent)],
      ...LINK_FIELDS.map((field): [string, string[]] => [field, record[field]]),
    ];
  const sources: [string, string[]] = ['derived_from', record.derived_from];
  if (record.type === 'learning')
    return [patterns, sources, ['parent', one(record.parent)], ['outcome_refs', record.outcome_refs]];
  return [patterns, sources, ['supersedes', record.supersedes], ['merged_into', one(record.merged_into)]];
}

function describeSecrets({ secrets, maskedFile }: BoardRecord): string {
  const lines = secrets && `${secrets.lines.length > 1 ? 'lines' : 'line'} ${someOf(secrets.lines.map(String), 5)}`;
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

export function danglingReferences(board: Board, record: BoardRecord): Problem[] {
  // Sources such as `user`, and labels that stand where a pattern id would, are not references.
  const isLoose = (field: string, id: string): boolean =>
    ['derived_from', 'pattern_ids'].includes(field) && !typeOfId(id);
  return referencesOf(record).flatMap(([field, ids]) =>
    ids
      .filter((id) => !board.find(id) && !isLoose(field, id))
      .map(
        (id): Problem => ({
          kind: 'dangling_reference',
          id: record.id,
          file: repoPath(board.ref, record.file),
          message: `${field} names ${id}, which does not exist`,
        }),
      ),
  );
}

function patternConflicts(board: Board): Problem[] {
  const problem = ({ id, file }: BoardRecord, message: string): Problem => ({
    kind: 'pattern_conflict',
    id,
    file: repoPath(board.ref, file),
    message,
  });
  const shared = [...patternsByLabel(board)].flatMap(([label, [first, ...others]]) =>
    others
      .filter((other) => first && activePattern(board, other.id) !== activePattern(board, first.id))
      .map((other) =>
        problem(
          other,
          `the label "${label}" also belongs to ${first?.id}. If they are one pattern, run "engineering-board doctor --fix", or set "status: merged" and "merged_into: ${first?.id}" here`,
        ),
      ),
  );
  const lost = board.patterns.filter(({ id, status }) => status === 'merged' && !activePattern(board, id));
  return [
    ...shared,
    ...lost.map((pattern) => problem(pattern, 'it is merged, but merged_into leads to no active pattern')),
  ];
}

/** Learnings curated for a pattern that has one already, as on two branches. */
export function repeatedLearnings(board: Board): { pattern: string; first: Learning; repeat: Learning }[] {
  const curated = board.learnings.filter(
    (learning) => learning.takeaway_digest && learning.source !== 'remember' && !isResolved(learning),
  );
  return [...indexBy(curated, (learning) => identitiesOfLearning(board, learning).slice(0, 1))].flatMap(
    ([pattern, [first, ...repeats]]) => (first ? repeats.map((repeat) => ({ pattern, first, repeat })) : []),
  );
}

export function diagnose(board: Board): Problem[] {
  return hideSecretNames(
    [board],
    [
      ...readingProblems(board),
      ...board.records.flatMap((record) => danglingReferences(board, record)),
      ...patternConflicts(board),
      ...repeatedLearnings(board).map(
        ({ first, repeat }): Problem => ({
          kind: 'duplicate_learning',
          id: repeat.id,
          file: repoPath(board.ref, repeat.file),
          message: `${first.id} was curated for the same pattern. "engineering-board doctor --fix" joins them`,
        }),
      ),
      ...[...readInboxFiles(board.ref).problems].map(
        ([file, message]): Problem => ({ kind: 'broken_inbox', file: repoPath(board.ref, file), message }),
      ),
    ],
  );
}

export function problemLine({ file, message }: Problem): string {
  return `${file}: ${message}`;
}

export function routerProblems(causes: readonly string[]): Problem[] {
  return causes.map((message) => ({ kind: 'broken_router', file: ROUTERS[0], message }));
}
