import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { bash, board as claudeBoard, claudeWithPlugin } from './claude-support.ts';
import { codexWithPlugin, PLUGIN, UNATTENDED } from './codex-support.ts';
import { pluginClone, pluginUrl } from './plugin-source.ts';
import { setUpCopilot } from './support/copilot.ts';
import { setUpGemini } from './support/gemini.ts';
import { inOrder, startPlayedModel } from './support/scripted-model.ts';

/*
 * Each host with the plugin installed as the docs say, behind one interface. `shell` and `board` give the model's step
 * for that call, and `edit` gives its steps.
 */

export async function claudeActor(t: TestContext) {
  const claude = await claudeWithPlugin(t);
  return {
    ...claude,
    name: 'Claude Code',
    play: (...steps) => claude.play(inOrder(...steps)),
    run: (prompt, options) => claude.run(prompt, { ...options, allowedTools: ['Bash', 'Edit', claudeBoard('*').tool] }),
    shell: bash,
    board: claudeBoard,
    edit: (root, path, old_string, new_string) => [
      { tool: 'Read', input: { file_path: join(root, path) } },
      { tool: 'Edit', input: { file_path: join(root, path), old_string, new_string } },
    ],
  };
}

const toPatch = (path, old, fresh) =>
  `*** Begin Patch\n*** Update File: ${path}\n@@\n-${old}\n+${fresh}\n*** End Patch\n`;

export async function codexActor(t: TestContext) {
  const codex = await codexWithPlugin(t, UNATTENDED);
  await codex.trustHooks(codex.home);
  const call = (tool: string, input: unknown) => `await tools.${tool}(${JSON.stringify(input)})`;
  return {
    ...codex,
    name: 'Codex',
    run: codex.exec,
    shell: (cmd) => ({ code: call('exec_command', { cmd }) }),
    board: (name, input = {}) => ({
      code: `text((${call(`mcp__engineering_board__${name}`, input)}).content[0].text)`,
    }),
    edit: (root, path, old, fresh) => [{ code: call('apply_patch', toPatch(join(root, path), old, fresh)) }],
  };
}

export async function copilotActor(t: TestContext) {
  const model = await startPlayedModel(t);
  const copilot = await setUpCopilot(t, model);
  await copilot.cli('plugin', 'marketplace', 'add', await pluginUrl(t));
  await copilot.cli('plugin', 'install', PLUGIN);
  return {
    ...copilot,
    ...model,
    name: 'Copilot CLI',
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
    board: (name, input = {}) => ({ tool: `board-${name}`, input }),
    edit: (root, path, old_str, new_str) => [{ tool: 'edit', input: { path: join(root, path), old_str, new_str } }],
    patch: (path, old, fresh) => ({ tool: 'apply_patch', input: { input: toPatch(path, old, fresh) } }),
  };
}

export async function geminiActor(t: TestContext) {
  const model = await startPlayedModel(t);
  const gemini = await setUpGemini(t, model);
  const executable = join(pluginClone(), 'mcp-server', 'engineering-board.cjs');
  await gemini.inHome('node', [executable, 'install', 'gemini', '--yes']);
  return {
    ...gemini,
    ...model,
    name: 'Gemini CLI',
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    board: (name, input = {}) => ({ tool: `mcp_board_${name}`, input: { ...input, wait_for_previous: true } }),
    edit: (root, path, old_string, new_string) => [
      { tool: 'replace', input: { file_path: join(root, path), old_string, new_string, instruction: 'Change it.' } },
    ],
  };
}
