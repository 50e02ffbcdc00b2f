import { UsageError } from '../../records/board-error.ts';
import { callTool } from '../call-tool.ts';
import type { Command } from '../command.ts';

export const cancel: Command = {
  words: '<session>',
  description:
    'Ends a session on the board, frees its claims and reopens the entries that it had begun. Its edits and its process are left alone.',
  flags: {},
  run: async ({ folder, words: [typed, ...rest] }) => {
    if (!typed || rest.length > 0)
      throw new UsageError('Name one session. "engineering-board resume --list" shows them.');
    const result = await callTool<{ session_id: string; released: string[] }>(folder, 'board_session', {
      action: 'cancel',
      target: typed,
    });
    return { result, text: `Cancelled ${result.session_id}. Claims freed: ${result.released.join(', ') || 'none'}.` };
  },
};
