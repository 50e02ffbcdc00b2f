import type { TestContext } from 'node:test';
import { pluginUrl } from './plugin-source.ts';
import { setUpClaudeCode } from './support/claude-code.ts';
import { type Script, startScriptedModel } from './support/scripted-model.ts';

export const ALL_TOOLS = 'mcp__plugin_engineering-board_board__*';

export const board = (name: string, input = {}) => ({ tool: ALL_TOOLS.replace('*', name), input });
export const bash = (command: string) => ({ tool: 'Bash', input: { command } });
export const subagent = (type: string, prompt = 'Go.') => ({
  tool: 'Agent',
  input: { subagent_type: type, description: 'Board step', prompt, run_in_background: false },
});

/** The JSON of the last tool result. The host may append reminders after it. */
export const lastResult = ({ toolResults }) => JSON.parse(toolResults.at(-1).split('\n')[0]);

/** What a command's text gave the model. */
export const sessionIdIn = ({ text }) => [...text.matchAll(/session_id`? "([\w-]{36})"/g)].at(-1)?.[1];
export const programIn = ({ text }) => /node "[^"\n]*engineering-board\.cjs"/.exec(text)?.[0];

/** Claude Code with the plugin installed from a git URL. `play` sets the script for the next session. */
export async function claudeWithPlugin(t: TestContext) {
  let script: Script = () => 'No script.';
  const model = await startScriptedModel(t, (request) => script(request));
  const claude = await setUpClaudeCode(t, model);
  await claude.installPlugin(await pluginUrl(t), 'engineering-board');
  const play = (next: Script) => {
    script = next;
    model.requests.length = 0;
  };
  return { ...claude, requests: model.requests, play };
}
