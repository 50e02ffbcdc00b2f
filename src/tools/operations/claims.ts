import * as z from 'zod';
import { claimEntry, releaseEntry } from '../../board/claims.ts';
import { UsageError } from '../../records/board-error.ts';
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
        return call.write(ref, (draft) => claimEntry(draft, entry_id, session_id), { recheck: () => false });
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
        return call.write({ project, id: entry_id }, (draft) => releaseEntry(draft, entry_id, session_id, force), {
          recheck: () => false,
        });
      },
    ),
  },
};

export const claimOperations = [claim, release];
