import assert from 'node:assert/strict';
import { cli } from './product.ts';

const contextOf = (output) => output.hookSpecificOutput?.additionalContext ?? '';

/** One session's hooks, answered by a running server. Each gives the text that the model would get, but `stop` gives all. */
export function sessionOn(server, session_id = 'session-one', cwd = server.root) {
  const send = async (hook_event_name: string, fields = {}) => {
    const { text, isError } = await server.raw('board_hook', {
      host: 'claude',
      hook_event_name,
      session_id,
      cwd,
      ...fields,
    });
    assert.ok(!isError, text);
    return text ? JSON.parse(text) : {};
  };
  return {
    id: session_id,
    send,
    prompt: async (prompt: string) => contextOf(await send('UserPromptSubmit', { prompt })),
    tool: async (tool_name: string, file_path: string, more = {}) =>
      contextOf(await send('PostToolUse', { tool_name, tool_input: { file_path }, ...more })),
    failure: async (error: string) =>
      contextOf(await send('PostToolUseFailure', { tool_name: 'Bash', command: 'npm test', error })),
    stop: (last_assistant_message: string, more = {}) =>
      send('Stop', { last_assistant_message, stop_hook_active: 'false', ...more }),
    start: (source = 'startup') =>
      contextOf(commandHook(cwd, { hook_event_name: 'SessionStart', session_id, cwd, source })),
    end: () => commandHook(cwd, { hook_event_name: 'SessionEnd', session_id, cwd, reason: 'other' }),
    session: (action: string, more = {}) => server.call('board_session', { action, session_id, root: cwd, ...more }),
  };
}

/** Runs the bundle's `hook` command, which must exit with 0. */
export function commandHook(cwd: string, payload: object | string, { host = 'claude', env = {} } = {}) {
  const { status, stdout } = cli(cwd, ['hook', '--host', host], {
    input: typeof payload === 'string' ? payload : JSON.stringify(payload),
    env,
  });
  assert.equal(status, 0);
  return stdout ? JSON.parse(stdout) : {};
}

export const ASIDE = 'Done. I also noticed an unrelated bug that I did not fix: `src/a.ts` sends the mail twice.';
