import { UsageError } from '../../common/errors.ts';
import { cancelAndReopen } from '../../sessions/give-back.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  words: '<session>',
  description:
    'Ends a session on the board, frees its claims and reopens the entries that it had begun. Its edits and its process are left alone.',
  flags: {},
  run: async ({ checkout, words: [typed, ...rest] }) => {
    if (!typed || rest.length > 0)
      throw new UsageError('Name one session. "engineering-board resume --list" shows them.');
    const result = await cancelAndReopen(new Workspace(checkout()), typed);
    return { result, text: `Cancelled ${result.session_id}. Claims freed: ${result.released.join(', ') || 'none'}.` };
  },
};
