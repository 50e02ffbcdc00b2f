import { pluginUrl } from './plugin-source.ts';
import { setUpCodex } from './support/codex.ts';
import { inOrder, type Script, startScriptedModel } from './support/scripted-model.ts';

export const PLUGIN = 'engineering-board@engineering-board';

export async function codexWithPlugin(t, config = '') {
  let script: Script = () => 'No script.';
  const model = await startScriptedModel(t, (request) => script(request));
  const codex = await setUpCodex(t, model, { config });
  await codex.installPlugin(await pluginUrl(t), PLUGIN, 'v-test');
  const play = (...steps) => {
    script = inOrder(...steps);
    model.requests.length = 0;
  };
  return { ...codex, requests: model.requests, play };
}
