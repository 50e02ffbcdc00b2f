import type { ToolDescription } from '../tools/describe.ts';

/**
 * Hosts send hook events to the running server through this tool. It skips the argument checks of operations, because
 * a hook must never fail.
 */
export const HOOK_TOOL: ToolDescription = {
  name: 'board_hook',
  description: "For the plugin's hooks only. Do not call it.",
  inputSchema: { type: 'object', properties: { hook_event_name: { type: 'string' } } },
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
};
