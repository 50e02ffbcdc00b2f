import { sep } from 'node:path';
import { BoardError } from '../common/errors.ts';
import { dropNotes } from '../entries/uncommitted-notes.ts';
import { retireLearning } from '../knowledge/learnings/retire.ts';
import { type Finding, parseInbox } from '../records/finding.ts';
import { typeOfId } from '../records/ids.ts';
import type { Learning } from '../records/record.ts';
import { type BoardRef, boardFilePath, listOtherCopies, readBoardFile } from '../store/boards.ts';
import type { Draft } from '../store/writing/draft.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { markHandled, readFindingCopies } from './finding-copies.ts';
import { planFixRemoval, planTombstone, readFixes } from './fixes/fix-store.ts';
import { digestStatement } from './fixes/fold-turn.ts';
import { RECEIPTS, readInbox, readInboxFiles } from './inbox.ts';

/** Cuts the finding out of the file that holds it. One that shares a block of JSON with others gets a receipt instead. */
function cutFromInbox(draft: Draft, ref: BoardRef, id: string): void {
  const file = readInboxFiles(ref).items.find(({ finding }) => finding.id === id)?.file;
  const text = file && readBoardFile(ref, file);
  if (!file || !text) return;
  const isItsBlock = (block: string): boolean => {
    const { findings } = parseInbox(block, file);
    return findings.length === 1 && findings[0]?.id === id;
  };
  const rest = text
    .split(/^(?=##\s)/m)
    .filter((block) => !isItsBlock(block))
    .join('');
  if (rest !== text) draft.write(boardFilePath(ref, file), rest);
  else {
    const receipt = JSON.stringify({ scratch_id: id, disposition: 'discarded' });
    draft.write(boardFilePath(ref, RECEIPTS), `${readBoardFile(ref, RECEIPTS) ?? ''}\n${receipt}\n`);
  }
}

/** Takes a waiting finding out of the inbox, in whichever worktree it is. Undefined when there is none. */
export async function withdrawFinding(draft: Draft, id: string): Promise<Finding | undefined> {
  const { ref } = draft.board;
  const copy = readFindingCopies(ref).find(({ finding }) => finding.id === id);
  const item = (await readInbox(draft.board)).items.find(({ finding, handled }) => finding.id === id && !handled);
  const finding = item?.finding ?? copy?.finding;
  if (!finding) return undefined;
  cutFromInbox(draft, listOtherCopies(ref).find(({ dir }) => copy?.inbox.startsWith(dir + sep)) ?? ref, id);
  markHandled(draft, id, undefined);
  dropNotes(draft, [id]);
  return finding;
}

/** Removes a finding or a fix, and keeps any later capture or import from bringing it back. */
async function forgetNote(draft: Draft, id: string): Promise<'finding' | 'fix' | undefined> {
  const { checkout } = draft.board.ref;
  const fix = readFixes(checkout).get(id);
  const finding = await withdrawFinding(draft, fix?.findingId ?? id);
  const changes = [
    ...(finding ? [planTombstone(checkout, digestStatement(finding.evidence))] : []),
    ...(fix ? planFixRemoval(checkout, fix) : []),
  ];
  for (const { path, text } of changes) draft.write(path, text);
  return fix ? 'fix' : finding && 'finding';
}

export interface Forgotten {
  id: string;
  kind: 'finding' | 'fix' | 'learning';
}

export async function forgetAnywhere(
  workspace: Workspace,
  project: string | undefined,
  id: string,
): Promise<Forgotten> {
  if (typeOfId(id) === 'learning') {
    await workspace.write({ project, id }, (draft) =>
      retireLearning(draft, draft.board.require(id) as Learning, 'Someone asked to forget it.'),
    );
    return { id, kind: 'learning' };
  }
  for (const { ref } of await workspace.boards(project)) {
    const kind = await workspace.write(ref, (draft) => forgetNote(draft, id));
    if (kind) return { id, kind };
  }
  const hint = typeOfId(id) ? 'Close an entry with "update --status resolved".' : '"search" shows their ids.';
  throw new BoardError(`No finding, fix or learning has the id ${JSON.stringify(id)}. ${hint}`);
}
