import { join } from 'node:path';
import { installTool } from '../../support/install-tool.ts';

const PINNED_HOSTS = {
  claude: { packageName: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { packageName: '@openai/codex', version: '0.177.4' },
};

/** Returns the path of the host's executable, installing the pinned version on first use. */
export async function installHost(host: keyof typeof PINNED_HOSTS): Promise<string> {
  const { packageName, version } = PINNED_HOSTS[host];
  return join(await installTool(host, packageName, version), '.bin', host);
}
