import { pluginUrl } from './plugin-source.ts';
import { setUpCodex } from './support/codex.ts';
import { startPlayedModel } from './support/scripted-model.ts';

export const PLUGIN = 'engineering-board@engineering-board';
export const UNATTENDED = `[plugins."${PLUGIN}".mcp_servers.engineering-board]\ndefault_tools_approval_mode = "approve"`;

export async function codexWithPlugin(t, config = '') {
  const model = await startPlayedModel(t);
  const codex = await setUpCodex(t, model, { config });
  await codex.installPlugin(await pluginUrl(t), PLUGIN, 'v-test');
  return { ...codex, ...model };
}
