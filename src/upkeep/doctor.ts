import { indexBy } from '../common/collections.ts';
import { readInboxFiles } from '../inbox/inbox.ts';
import { activePattern, patternsByLabel, resolveLearningIdentities } from '../knowledge/patterns/identity.ts';
import { typeOfId } from '../records/ids.ts';
import { LINK_FIELDS } from '../records/kinds.ts';
import { type BoardRecord, isResolved, type Learning } from '../records/record.ts';
import { type Board, hideSecretNames } from '../store/board.ts';
import { listBoards, repoPath } from '../store/boards.ts';
import { type Checkout, ROUTERS } from '../store/checkout.ts';
import { type Problem, readingProblems } from '../workspace/problems.ts';

/** The frontmatter fields in which each type of record names other records. */
function listReferenceFields({ type }: BoardRecord): readonly string[] {
  if (type === 'pattern') return ['merged_into'];
  if (type === 'learning') return ['pattern_ids', 'derived_from', 'parent', 'outcome_refs'];
  if (type === 'hypothesis') return ['pattern_ids', 'derived_from', 'supersedes', 'merged_into'];
  return ['pattern_ids', 'parent', ...LINK_FIELDS];
}

function toProblem(board: Board, kind: Problem['kind'], { id, file }: BoardRecord, message: string): Problem {
  return { kind, id, file: repoPath(board.ref, file), message };
}

export function danglingReferences(board: Board, record: BoardRecord): Problem[] {
  // These two fields may also hold plain words: a source such as `user`, or a pattern's label.
  const isPlainWord = (field: string, id: string): boolean =>
    ['derived_from', 'pattern_ids'].includes(field) && !typeOfId(id);
  return listReferenceFields(record).flatMap((field) =>
    [Reflect.get(record, field) || []]
      .flat()
      .filter((id) => !board.find(id) && !isPlainWord(field, id))
      .map((id) => toProblem(board, 'dangling_reference', record, `${field} names ${id}, which does not exist`)),
  );
}

function findPatternConflicts(board: Board): Problem[] {
  const problem = (pattern: BoardRecord, message: string): Problem =>
    toProblem(board, 'pattern_conflict', pattern, message);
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

/** Second and later learnings of one pattern, which appear when two branches each curate it. */
export function findRepeatedLearnings(board: Board): { pattern: string; first: Learning; repeat: Learning }[] {
  const curated = board.learnings.filter(
    (learning) => learning.takeaway_digest && learning.source !== 'remember' && !isResolved(learning),
  );
  return [...indexBy(curated, (learning) => resolveLearningIdentities(board, learning).slice(0, 1))].flatMap(
    ([pattern, [first, ...repeats]]) => (first ? repeats.map((repeat) => ({ pattern, first, repeat })) : []),
  );
}

export function diagnose(board: Board): Problem[] {
  const problems = [
    ...readingProblems(board),
    ...board.records.flatMap((record) => danglingReferences(board, record)),
    ...findPatternConflicts(board),
    ...findRepeatedLearnings(board).map(({ first, repeat }) => {
      const message = `${first.id} was curated for the same pattern. "engineering-board doctor --fix" joins them`;
      return toProblem(board, 'duplicate_learning', repeat, message);
    }),
    ...[...readInboxFiles(board.ref).problems].map(
      ([file, message]): Problem => ({ kind: 'broken_inbox', file: repoPath(board.ref, file), message }),
    ),
  ];
  return hideSecretNames([board], problems);
}

export function toRouterProblems(checkout: Checkout, messages: readonly string[]): Problem[] {
  return messages.map((message) => ({
    kind: 'broken_router',
    file: listBoards(checkout).router ?? ROUTERS[0],
    message,
  }));
}
