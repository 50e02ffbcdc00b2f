import { BoardError } from '../common/errors.ts';
import { listBoards } from '../store/boards.ts';
import { type Checkout, hasSharedBoard, listSiblings, ROUTERS, SINGLE_BOARD } from '../store/checkout.ts';
import { refuseIfLeftOut } from '../store/git/sparse.ts';
import { isPrivate, privateFolder } from '../store/private-place.ts';
import { warnOfUnusedBoard } from '../store/select-board.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Initialised, type InitRequest, initBoard } from './init.ts';
import { restoreLostBoards, setAside } from './private/kept-copy.ts';
import { type MoveReport, moveIntoRepository } from './private/move-in.ts';
import { joinTwinLearnings, mergeTwinPatterns } from './renumber/twins.ts';

interface SetupRequest extends InitRequest {
  /** Without it a board stays where it is, and a first one is shared. */
  storage?: 'private' | 'shared';
}

/** A private board would hide a shared one from every worktree. */
async function requirePrivatePlace(checkout: Checkout): Promise<void> {
  if (!checkout.git) throw new BoardError(`A private board is kept in git's folder, and ${checkout.root} has none.`);
  await refuseIfLeftOut(checkout, [...ROUTERS, SINGLE_BOARD]);
  const shared = [checkout, ...listSiblings(checkout)].find(({ root }) => hasSharedBoard(root));
  if (shared)
    throw new BoardError(`${shared.root} has a shared board already, so this clone cannot have a private one.`);
}

/** Creates or completes a board, in the repository or in private, and moves private boards when asked to. */
export async function setUpBoard(
  workspace: Workspace,
  { storage, ...request }: SetupRequest,
): Promise<Initialised & { moved?: MoveReport }> {
  const { checkout, warnings } = workspace;
  const outcome = await workspace.locked(async (lock) => {
    setAside(lock);
    const isRestored = await restoreLostBoards(lock);
    if (isRestored)
      warnings.add('The shared board was gone before any commit had it, so its private copy was restored.');
    if (storage === 'private' && !isPrivate(checkout)) await requirePrivatePlace(checkout);
    const moved = storage === 'shared' && isPrivate(checkout) ? await moveIntoRepository(lock, warnings) : undefined;
    const base = storage === 'private' || isPrivate(checkout) ? privateFolder(checkout) : undefined;
    // The caller saw no board, and asked for the first one's prefix.
    return {
      ...(await initBoard(lock, isRestored ? { ...request, affects_prefix: undefined } : request, base)),
      moved,
    };
  });
  for (const ref of outcome.moved ? listBoards(checkout).boards : [outcome.ref]) {
    // Both sides may have registered one pattern, or curated its learning.
    for (const join of outcome.moved ? [mergeTwinPatterns, joinTwinLearnings] : [])
      await workspace.write<unknown>(ref, join);
    await workspace.write(ref, () => undefined, { views: ['BOARD.md', 'ARCHIVE.md'] });
  }
  for (const warning of warnOfUnusedBoard(checkout)) warnings.add(warning);
  return outcome;
}
