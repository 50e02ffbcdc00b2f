import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { TestContext } from 'node:test';
import { installHost } from './install-host.ts';
import { isolatedExeca, type RunOptions, scratchFolder } from './scratch.ts';
import type { ScriptedModel } from './scripted-model.ts';
import { GEMINI_MODEL } from './wire-formats.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  // It would download the program.
  tools: { useRipgrep: false },
};

/** Gemini CLI in a home of its own. `inHome` runs any program with `gemini` on its PATH. */
export async function setUpGemini(t: TestContext, model: ScriptedModel) {
  const executable = await installHost('gemini');
  const home = await scratchFolder(t, 'gemini home');
  await mkdir(join(home, '.gemini'));
  await writeFile(join(home, '.gemini', 'settings.json'), JSON.stringify(SETTINGS));
  const inHome = isolatedExeca(home, {
    PATH: [dirname(executable), process.env.PATH].join(delimiter),
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: model.url,
    // Otherwise it loads twice, to give itself a larger heap.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  });
  return {
    home,
    inHome,
    run: (prompt: string, { cwd, env = {}, flags = [] }: RunOptions) =>
      inHome(executable, ['--model', GEMINI_MODEL, '--yolo', ...flags, '--prompt', prompt], {
        cwd,
        env,
        stdin: 'ignore',
      }),
  };
}
