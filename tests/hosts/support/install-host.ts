import { join } from 'node:path';
import { HOSTS } from '../../../src/hooks/hosts/hosts.ts';
import { installTool } from '../../support/install-tool.ts';

const PINNED_HOSTS = {
  claude: { packageName: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { packageName: '@openai/codex', version: '0.177.4' },
  copilot: { packageName: '@github/copilot', version: '1.0.102' },
  gemini: { packageName: '@google/gemini-cli', version: '0.72.0' },
};

/** Returns the path of the host's executable, installing the pinned version on first use, or with OLDEST_HOSTS the oldest. */
export async function installHost(host: keyof typeof PINNED_HOSTS): Promise<string> {
  const { packageName, version: pinned } = PINNED_HOSTS[host];
  const version = process.env.OLDEST_HOSTS ? HOSTS[host].oldest : pinned;
  return join(await installTool(host, packageName, version), '.bin', host);
}
