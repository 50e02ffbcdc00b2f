import { serve } from '../../mcp/server.ts';
import type { Command } from '../command.ts';
import { keepHeapSmall } from '../start/heap.ts';

export const command: Command = {
  description: 'Serves the tools over stdio. With --root, calls that name no repository work in that one.',
  flags: {
    plugin: { type: 'boolean', help: 'A host started this as a plugin, so the working directory means nothing' },
  },
  run: async ({ flags, launch }) => {
    const isPlugin = Boolean(flags.plugin) || process.env.ENGINEERING_BOARD_REQUIRE_ROOT === '1';
    await serve({ root: flags.root as string | undefined, isPlugin }, () => keepHeapSmall(launch));
    return undefined;
  },
};
