import type { TestContext } from 'node:test';
import { installHost } from './install-host.ts';
import { isolatedExeca, type RunOptions, scratchFolder } from './scratch.ts';
import type { ScriptedModel } from './scripted-model.ts';

/** GitHub Copilot CLI in a home of its own. Offline, it needs no login, and sends no telemetry. */
export async function setUpCopilot(t: TestContext, model: ScriptedModel) {
  const executable = await installHost('copilot');
  const home = await scratchFolder(t, 'copilot home');
  const copilot = isolatedExeca(home, {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'gpt-4.1',
  });
  return {
    home,
    cli: (...args: string[]) => copilot(executable, args, { stdin: 'ignore' }),
    run: (prompt: string, { cwd, env = {}, flags = [] }: RunOptions) =>
      copilot(executable, ['--allow-all-tools', '--silent', ...flags, '--prompt', prompt], {
        cwd,
        env,
        stdin: 'ignore',
      }),
  };
}
