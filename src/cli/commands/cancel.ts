import { UsageError } from '../../records/board-error.ts';
import { cancelSession } from '../../sessions/handover.ts';
import { exclusively } from '../../store/commit.ts';
import type { Command } from '../command.ts';

export const cancel: Command = {
  words: '<session>',
  description: 'Ends a session on the board and frees its claims. Its edits and its process are left alone.',
  flags: {},
  run: async ({ checkout: open, words: [typed, ...rest] }) => {
    if (!typed || rest.length > 0)
      throw new UsageError('Name one session. "engineering-board resume --list" shows them.');
    const checkout = open();
    const result = await exclusively(checkout, () => cancelSession(checkout, typed));
    return { result, text: `Cancelled ${result.session_id}. Claims freed: ${result.released.join(', ') || 'none'}.` };
  },
};
