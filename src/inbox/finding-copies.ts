import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { recentlyUsed, unique } from '../common/collections.ts';
import { MOST_BOARDS_IN_MEMORY } from '../common/limits.ts';
import { compareText } from '../common/text.ts';
import { FINDING } from '../entries/uncommitted-notes.ts';
import type { Finding } from '../records/finding.ts';
import type { BoardRef } from '../store/boards.ts';
import { type Checkout, readBranch, statePath, writableStatePath } from '../store/checkout.ts';
import { namesIn } from '../store/files/files.ts';
import { isText, objectWith, optional, readState } from '../store/files/state-files.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { FileChange } from '../store/writing/transaction.ts';
import { digestStatement } from './fixes/fold-turn.ts';

/** The inbox is deleted with its worktree, so the clone keeps a copy of each finding until it is handled. */
export interface FindingCopy {
  finding: Finding;
  /** The absolute path of the inbox file that it went to. */
  inbox: string;
  root: string;
  branch?: string;
}

const COPY = objectWith({ finding: FINDING, inbox: isText, root: isText, branch: optional(isText) });
const MARK = objectWith({ entryId: optional(isText) });

const OWN_ID = /^f-[0-9a-f]{12}$/;
/** A copy never changes, so each is read once. */
const getCopiesOfBoard = recentlyUsed<{ byId?: Map<string, FindingCopy | undefined> }>(MOST_BOARDS_IN_MEMORY);

export function readFindingCopies({ checkout, project }: BoardRef): FindingCopy[] {
  const folder = statePath(checkout, 'findings', project, 'waiting');
  const known = getCopiesOfBoard(folder, () => ({}));
  const names = namesIn(folder).filter((name) => OWN_ID.test(name));
  const current = new Map(
    names.map((id) => [id, known.byId?.get(id) ?? readState<FindingCopy>(join(folder, id), COPY)]),
  );
  known.byId = current;
  return [...current.values()]
    .filter((copy) => copy !== undefined)
    .sort((a, b) => compareText(a.finding.capturedAt, b.finding.capturedAt) || compareText(a.finding.id, b.finding.id));
}

export function planFindingCopy({ checkout, project }: BoardRef, finding: Finding, inbox: string): FileChange {
  const copy: FindingCopy = { finding, inbox, root: checkout.root, branch: readBranch(checkout) };
  return { path: writableStatePath(checkout, 'findings', project, 'waiting', finding.id), text: JSON.stringify(copy) };
}

/** A digest of each quote outlives its finding and its worktree, so that no import brings a handled one back. */
export function planCaptureMarks(checkout: Checkout, findings: readonly Finding[]): FileChange[] {
  const sources = unique(findings.flatMap(({ evidence }) => (evidence ? digestStatement(evidence) : [])));
  return sources.map((source) => ({ path: writableStatePath(checkout, 'captured', source), text: '' }));
}

export function wasEverCaptured(checkout: Checkout, quote: string): boolean {
  return existsSync(statePath(checkout, 'captured', digestStatement(quote)));
}

/**
 * Records the outcome for the whole clone. A moved worktree still has its inbox, and would otherwise promote the
 * finding again.
 */
export function markHandled(draft: Draft, id: string, entryId: string | undefined): void {
  if (!OWN_ID.test(id)) return;
  const { checkout, project } = draft.board.ref;
  draft.write(statePath(checkout, 'findings', project, 'handled', id), JSON.stringify({ entryId }));
  draft.write(statePath(checkout, 'findings', project, 'waiting', id), null);
}

export function wasHandledAnywhere({ checkout, project }: BoardRef, id: string): { entryId?: string } | undefined {
  return OWN_ID.test(id) ? readState(statePath(checkout, 'findings', project, 'handled', id), MARK) : undefined;
}
