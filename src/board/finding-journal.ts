import { join } from 'node:path';
import type { Finding } from '../records/finding.ts';
import { compareText } from '../records/ids.ts';
import type { BoardRef } from '../store/boards.ts';
import { branchOf, statePath, writableStatePath } from '../store/checkout.ts';
import type { FileChange } from '../store/commit.ts';
import type { Draft } from '../store/draft.ts';
import { namesIn } from '../store/files.ts';
import { arrayOf, isText, objectWith, optional, readState } from '../store/state-files.ts';

/** The inbox is ignored by git and dies with its worktree, so the clone keeps a copy of each finding until it is handled. */
export interface JournalledFinding {
  finding: Finding;
  /** The absolute path of the inbox file that it went to. */
  inbox: string;
  root: string;
  branch?: string;
}

const TEXTS = arrayOf(isText);
export const FINDING = objectWith({
  ...{ id: isText, type: isText, title: isText, evidence: isText, capturedAt: isText },
  ...{ files: TEXTS, patterns: TEXTS, priority: optional(isText), session: optional(isText) },
});
const COPY = objectWith({ finding: FINDING, inbox: isText, root: isText, branch: optional(isText) });
const MARK = objectWith({ entryId: optional(isText) });

const OWN_ID = /^f-[0-9a-f]{12}$/;
/** A copy never changes, so each is read once. */
const copies = new Map<string, Map<string, JournalledFinding | undefined>>();

export function journalledFindings({ checkout, project }: BoardRef): JournalledFinding[] {
  const folder = statePath(checkout, 'findings', project, 'waiting');
  const known = copies.get(folder);
  const names = namesIn(folder).filter((name) => OWN_ID.test(name));
  const current = new Map(
    names.map((id) => [id, known?.get(id) ?? readState<JournalledFinding>(join(folder, id), COPY)]),
  );
  copies.set(folder, current);
  return [...current.values()]
    .filter((copy) => copy !== undefined)
    .sort((a, b) => compareText(a.finding.capturedAt, b.finding.capturedAt) || compareText(a.finding.id, b.finding.id));
}

export function journalCopy({ checkout, project }: BoardRef, finding: Finding, inbox: string): FileChange {
  const copy: JournalledFinding = { finding, inbox, root: checkout.root, branch: branchOf(checkout) };
  return { path: writableStatePath(checkout, 'findings', project, 'waiting', finding.id), text: JSON.stringify(copy) };
}

/** The mark stops a worktree that was only moved from promoting the finding a second time. */
export function markHandled(draft: Draft, id: string, entryId: string | undefined): void {
  if (!OWN_ID.test(id)) return;
  const { checkout, project } = draft.board.ref;
  draft.write(statePath(checkout, 'findings', project, 'handled', id), JSON.stringify({ entryId }));
  draft.write(statePath(checkout, 'findings', project, 'waiting', id), null);
}

export function wasHandledAnywhere({ checkout, project }: BoardRef, id: string): { entryId?: string } | undefined {
  return OWN_ID.test(id) ? readState(statePath(checkout, 'findings', project, 'handled', id), MARK) : undefined;
}
