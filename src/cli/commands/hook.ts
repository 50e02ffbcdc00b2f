import { HOSTS } from '../../hooks/hosts/hosts.ts';
import { runHook } from '../../hooks/run-hook.ts';
import type { Command } from '../command.ts';

export const command: Command = {
  description:
    "Reads a hook's payload on standard input, and prints the host's JSON or nothing. It always exits with 0.",
  flags: { host: { type: 'string', help: Object.keys(HOSTS).join(' | ') } },
  isLenient: true,
  // It saves its caches itself, and only where there is a board.
  writesNothing: () => true,
  run: async ({ flags, launch }) => {
    await runHook(flags.host, launch.keepCompiledCode);
    return undefined;
  },
};
