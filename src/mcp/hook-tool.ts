import type { ToolDescription } from '../tools/describe.ts';

/** Hosts send a hook's event to the running server as a call of this tool. It is no operation: it checks nothing and never fails. */
export const HOOK_TOOL: ToolDescription = {
  name: 'board_hook',
  description: "For the plugin's hooks only. Do not call it.",
  inputSchema: { type: 'object', properties: { hook_event_name: { type: 'string' } } },
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
};
