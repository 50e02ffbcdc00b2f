import * as z from 'zod';
import { UsageError } from '../../common/errors.ts';
import { claimEntry, claimOn, releaseEntry } from '../../entries/claims.ts';
import { contestClaim, refreshClaims } from '../../entries/clones/share-claims.ts';
import { assessReadiness } from '../../entries/readiness.ts';
import { entriesNamed } from '../../knowledge/hypotheses/hypotheses.ts';
import { recordUnlessPaused } from '../../sessions/modes.ts';
import { selectBoard } from '../../store/select-board.ts';
import { id, project, sessionId } from '../fields.ts';
import { defineOperation, direct } from '../operation.ts';

export const claim = defineOperation({
  name: 'board_claim',
  description:
    'Take an entry so that no agent in any worktree does it twice. Claim again to renew. It lapses after 30 silent minutes.',
  effect: 'adds',
  idempotent: true,
  positional: ['entry_id'],
  variants: {
    claim: direct(
      { ...project, entry_id: id, session_id: sessionId },
      async ({ project, entry_id, session_id }, workspace) => {
        const board = await workspace.boardWith({ project, id: entry_id });
        const { ref } = board;
        workspace.noteActivity(session_id);
        // A free entry needs no question first, since the push finds out if it is not.
        if (claimOn(ref, entry_id)?.isRemote) await refreshClaims(workspace, [ref]);
        const [entry] = entriesNamed(board, [entry_id]);
        for (;;) {
          const result = await workspace.write(ref, (draft) => claimEntry(draft, entry_id, session_id), {
            recheck: () => false,
          });
          if (!result.acquired) return result;
          const obstacle = entry && (await assessReadiness(board)).findObstacle(entry, session_id);
          await contestClaim(workspace, ref, result.entry_id, session_id);
          // Another clone was first, and the next attempt names it.
          if (claimOn(ref, result.entry_id)?.session !== session_id) continue;
          if (obstacle) workspace.warnings.add(obstacle);
          const claimed = { project: ref.project, entry: result.entry_id };
          recordUnlessPaused(workspace.checkout, session_id, { type: 'claim', ...claimed });
          return result;
        }
      },
    ),
  },
});

export const release = defineOperation({
  name: 'board_release',
  description: 'Give up a claim. An entry in progress goes back to open.',
  effect: 'changes',
  idempotent: true,
  positional: ['entry_id'],
  variants: {
    release: direct(
      {
        ...project,
        entry_id: id,
        session_id: sessionId.optional(),
        force: z.boolean().optional().describe("Release anyone's claim"),
      },
      async ({ project, entry_id, session_id, force = false }, workspace) => {
        if (!session_id && !force) throw new UsageError('session_id is required, unless force is set.');
        const ref = await selectBoard(workspace.checkout, { project, id: entry_id });
        if (force) await refreshClaims(workspace, [ref]);
        const held = claimOn(ref, entry_id);
        if (held && (force || held.session === session_id))
          await (await import('../../sessions/give-back.ts')).reopenBegun(workspace, held);
        const result = await workspace.write(ref, (draft) => releaseEntry(draft, entry_id, session_id, force), {
          recheck: ({ id }) => id === entry_id,
        });
        if (result.released && result.holder && !held?.isRemote) {
          const released = { project: ref.project, entry: result.entry_id };
          recordUnlessPaused(workspace.checkout, result.holder, { type: 'release', ...released });
        }
        return result;
      },
    ),
  },
});
