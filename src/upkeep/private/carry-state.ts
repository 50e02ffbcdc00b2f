import { allClaims, claimChange } from '../../entries/claims.ts';
import { listProgressMarks } from '../../entries/progress-elsewhere.ts';
import { planFindingCopy, readFindingCopies, wasHandledAnywhere } from '../../inbox/finding-copies.ts';
import { planFixSave, readFixes } from '../../inbox/fixes/fix-store.ts';
import type { Board } from '../../store/board.ts';
import { boardFilePath } from '../../store/boards.ts';
import { statePath } from '../../store/checkout.ts';
import { namesIn, relativeInside } from '../../store/files/files.ts';
import { listPlans } from '../../store/writing/plans.ts';
import type { FileChange } from '../../store/writing/transaction.ts';

/** One private board on its way into the repository, where it may get another name and some other ids. */
interface Passage {
  from: Board;
  to: Board;
  newIds: ReadonlyMap<string, string>;
  newFiles: ReadonlyMap<string, string>;
}

const getNewId = ({ newIds }: Passage, id: string): string => newIds.get(id) ?? id;
const isRenamed = ({ from, to }: Passage): boolean => from.project !== to.project;

function carryClaims(passage: Passage, warnings: Set<string>): FileChange[] {
  const { from, to, newIds, newFiles } = passage;
  const { checkout } = from.ref;
  return allClaims(checkout)
    .filter(({ project, entry }) => project === from.project && (isRenamed(passage) || newIds.has(entry)))
    .flatMap(({ entry, session, root, claimedAt, file, isLive }) => {
      const id = getNewId(passage, entry);
      if (isLive && id !== entry) warnings.add(`Session ${session} claimed ${id} as ${entry}: tell it the new id.`);
      const claim = { project: to.project, entry: id, session, root, claimedAt, file: newFiles.get(file ?? '') };
      return [
        { path: claimChange(checkout, to.project, id, undefined).path, text: JSON.stringify(claim) },
        claimChange(checkout, from.project, entry, undefined),
      ];
    });
}

function carryFindings(passage: Passage): FileChange[] {
  const { from, to, newIds, newFiles } = passage;
  const place = ({ ref }: Board, ...parts: string[]): string =>
    statePath(ref.checkout, 'findings', ref.project, ...parts);
  const waiting = readFindingCopies(from.ref).flatMap(({ finding, inbox }) => {
    const file = newFiles.get(relativeInside(from.ref.dir, inbox) ?? '');
    const copy = planFindingCopy(to.ref, finding, file ? boardFilePath(to.ref, file) : inbox);
    return isRenamed(passage) ? [copy, { path: place(from, 'waiting', finding.id), text: null }] : [copy];
  });
  const handled = namesIn(place(from, 'handled')).flatMap((id) => {
    const { entryId } = wasHandledAnywhere(from.ref, id) ?? {};
    const text = JSON.stringify({ entryId: entryId && getNewId(passage, entryId) });
    return isRenamed(passage) || newIds.has(entryId ?? '') ? { path: place(to, 'handled', id), text } : [];
  });
  return [...waiting, ...handled];
}

function carryFixes(passage: Passage): FileChange[] {
  const { from, to, newIds } = passage;
  return [...readFixes(from.ref.checkout).values()].flatMap((fix) => {
    const { promoted } = fix;
    if (promoted?.project !== from.project || !(isRenamed(passage) || newIds.has(promoted.entryId))) return [];
    const entryId = getNewId(passage, promoted.entryId);
    return planFixSave(from.ref.checkout, { ...fix, promoted: { ...promoted, project: to.project, entryId } });
  });
}

/** The changes that keep the clone's claims, findings, fixes and plans true of the board in its new place. */
export function carryState(passage: Passage, warnings: Set<string>): FileChange[] {
  const { from, newIds } = passage;
  const outdated = [
    ...listProgressMarks(from.ref),
    ...(isRenamed(passage) || newIds.size > 0 ? listPlans(from.ref) : []),
  ];
  return [
    ...carryClaims(passage, warnings),
    ...carryFindings(passage),
    ...carryFixes(passage),
    ...outdated.map((path) => ({ path, text: null })),
  ];
}
