import { listBoards } from '../store/boards.ts';
import { openCheckout } from '../store/checkout.ts';
import type { HookOutput } from './hosts/host.ts';
import type { HookEvent } from './payload.ts';

const BOARD_TOOL = /^mcp__plugin_engineering-board_board__board_(?!hook$)/;

/**
 * Claude Code's subagents share the main agent's server, and a tool call does not say whose it is. So a subagent's call
 * gets its own checkout as `root` here. Otherwise a subagent in its own worktree would write into the main checkout.
 */
export function directToOwnWorktree({ agent, tool, cwd, toolInput }: HookEvent): HookOutput {
  if (!agent || !cwd || !BOARD_TOOL.test(tool) || toolInput.root) return {};
  const checkout = openCheckout(cwd);
  if (listBoards(checkout).boards.length === 0) return {};
  return { toolInput: { ...toolInput, root: checkout.root } };
}
