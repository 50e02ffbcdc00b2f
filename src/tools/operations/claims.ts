import * as z from 'zod';
import { claimEntry, releaseEntry } from '../../board/claims.ts';
import { selectBoard } from '../../board/select-board.ts';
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
        const { ref } = await call.boardWith({ project, id: entry_id });
        call.noteActivity(session_id);
        const result = await call.write(ref, (draft) => claimEntry(draft, entry_id, session_id), {
          recheck: () => false,
        });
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
  description: 'Give up a claim.',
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
        const result = await call.write(ref, (draft) => releaseEntry(draft, entry_id, session_id, force), {
          recheck: () => false,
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
