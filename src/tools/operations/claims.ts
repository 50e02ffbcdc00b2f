import * as z from 'zod';
import { claimEntry, claimOn, releaseEntry } from '../../board/claims.ts';
import { assessReadiness } from '../../board/readiness.ts';
import { selectBoard } from '../../board/select-board.ts';
import { entriesNamed } from '../../memory/hypotheses.ts';
import { UsageError } from '../../records/board-error.ts';
import { recordUnlessPaused } from '../../sessions/modes.ts';
import { id, project, sessionId } from '../fields.ts';
import { direct, type Operation } from '../operation.ts';

const claim: Operation = {
  name: 'board_claim',
  description:
    'Take an entry so that no agent in any worktree does it twice. Claim again to renew. It lapses after 30 silent minutes.',
  effect: 'adds',
  idempotent: true,
  positional: ['entry_id'],
  variants: {
    claim: direct(
      { ...project, entry_id: id, session_id: sessionId },
      async ({ project, entry_id, session_id }, call) => {
        const board = await call.boardWith({ project, id: entry_id });
        const { ref } = board;
        call.noteActivity(session_id);
        const result = await call.write(ref, (draft) => claimEntry(draft, entry_id, session_id), {
          recheck: () => false,
        });
        const [entry] = result.acquired ? entriesNamed(board, [entry_id]) : [];
        const obstacle = entry && (await assessReadiness(board)).findObstacle(entry, session_id);
        if (obstacle) call.warnings.add(obstacle);
        if (result.acquired)
          recordUnlessPaused(call.checkout, session_id, {
            type: 'claim',
            project: ref.project,
            entry: result.entry_id,
          });
        return result;
      },
    ),
  },
};

const release: Operation = {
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
      async ({ project, entry_id, session_id, force = false }, call) => {
        if (!session_id && !force) throw new UsageError('session_id is required, unless force is set.');
        const ref = await selectBoard(call.checkout, { project, id: entry_id });
        const held = claimOn(ref, entry_id);
        if (held && (force || held.session === session_id))
          await (await import('../give-back.ts')).reopenBegun(call, held);
        const result = await call.write(ref, (draft) => releaseEntry(draft, entry_id, session_id, force), {
          recheck: ({ id }) => id === entry_id,
        });
        if (result.released && result.holder) {
          recordUnlessPaused(call.checkout, result.holder, {
            type: 'release',
            project: ref.project,
            entry: result.entry_id,
          });
        }
        return result;
      },
    ),
  },
};

export const claimOperations = [claim, release];
