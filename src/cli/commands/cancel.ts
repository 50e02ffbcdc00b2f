import { ifAny } from '../../common/collections.ts';
import { UsageError } from '../../common/errors.ts';
import { syncClaims } from '../../entries/clones/share-claims.ts';
import { cancelAndReopen } from '../../sessions/give-back.ts';
import { Workspace } from '../../workspace/workspace.ts';
import type { Command } from '../command.ts';
import { warningLines } from '../render/result.ts';
import { paragraphs } from '../terminal.ts';

export const command: Command = {
  words: '<session>',
  description:
    'Ends a session on the board, frees its claims and reopens the entries that it had begun. Its edits and its process are left alone.',
  flags: {},
  run: async ({ checkout, words: [typed, ...rest] }) => {
    if (!typed || rest.length > 0)
      throw new UsageError('Name one session. "engineering-board resume --list" shows them.');
    const workspace = new Workspace(checkout());
    const result = await cancelAndReopen(workspace, typed);
    await syncClaims(workspace);
    const warnings = [...workspace.warnings];
    const text = `Cancelled ${result.session_id}. Claims freed: ${result.released.join(', ') || 'none'}.`;
    return { result: { ...result, warnings: ifAny(warnings) }, text: paragraphs(text, warningLines(warnings)) };
  },
};
