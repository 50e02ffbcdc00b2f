import type { Claim } from '../board/claims.ts';
import { BoardError } from '../records/board-error.ts';
import { unique } from '../records/collections.ts';
import { bodyOf } from '../records/frontmatter-fields.ts';
import type { Entry } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { listBoards, readBoardFile } from '../store/boards.ts';
import { type Checkout, siblingsOf } from '../store/checkout.ts';
import { unlessUnreadable } from '../store/files.ts';

/* Claims cover all worktrees, but each worktree has its own copy of an entry. These read one copy, and load no board. */

const RESOLVED = /^status: *["']?resolved\b/im;
/** The start of the comment that a reported step leaves, unless it moved nothing. */
const STEP_COMMENT = /\*\*(?:tdd\*\* \S+: (?!failed)|(?:review|validate)\*\* \S+: )(?!cannot proceed)/g;

function readCopy<Value>(checkout: Checkout, project: string, file: string, read: (text: string) => Value) {
  try {
    return unlessUnreadable(() => {
      const ref = listBoards(checkout).boards.find((board) => board.project === project);
      const text = ref && readBoardFile(ref, file);
      return text ? read(text) : undefined;
    });
  } catch (error) {
    if (error instanceof BoardError) return undefined;
    throw error;
  }
}

/** Whether a claim's entry is resolved, where it was claimed or here. */
export function isSpent(checkout: Checkout, { project, file, root: theirs }: Claim): boolean {
  const isResolved = (text: string): boolean => RESOLVED.test(text.slice(0, text.length - bodyOf(text).length));
  return unique([theirs, checkout.root]).some(
    (root) => file && readCopy({ ...checkout, root }, project, file, isResolved),
  );
}

/** Whether another worktree has done a step of the entry that is not merged into this one. */
export function isAheadElsewhere(board: Board, entry: Entry): boolean {
  const hasNewStep = (text: string): boolean =>
    (text.match(STEP_COMMENT) ?? []).some((comment) => !board.read(entry).includes(comment));
  return siblingsOf(board.ref.checkout).some((sibling) => readCopy(sibling, board.project, entry.file, hasNewStep));
}
