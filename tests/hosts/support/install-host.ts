import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const HOSTS_FOLDER = fileURLToPath(new URL('../../../.cache/hosts', import.meta.url));

const PINNED_HOSTS = {
  claude: { packageName: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { packageName: '@openai/codex', version: '0.177.4' },
};

/** Returns the path of the host's executable, installing the pinned version on first use. */
export async function installHost(host: keyof typeof PINNED_HOSTS): Promise<string> {
  const { packageName, version } = PINNED_HOSTS[host];
  const folder = join(HOSTS_FOLDER, `${host}-${version}`);
  if (!existsSync(folder)) await installPackage(packageName, version, folder);
  return join(folder, 'node_modules', '.bin', host);
}

// The folder appears by one rename, so a parallel test file or an interrupted run never sees half an install.
async function installPackage(packageName: string, version: string, folder: string): Promise<void> {
  await mkdir(HOSTS_FOLDER, { recursive: true });
  const staging = await mkdtemp(`${folder}-staging-`);
  try {
    const manifest = { private: true, dependencies: { [packageName]: version } };
    await writeFile(join(staging, 'package.json'), JSON.stringify(manifest));
    await execa('npm', ['install', '--no-audit', '--no-fund', '--prefix', staging], { cwd: staging });
    await rename(staging, folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
