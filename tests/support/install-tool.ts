import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const CACHE = fileURLToPath(new URL('../../.cache/hosts', import.meta.url));

/** Installs a pinned package on first use, and gives the `node_modules` folder that holds it. */
export async function installTool(name: string, packageName: string, version: string): Promise<string> {
  const folder = join(CACHE, `${name}-${version}`);
  if (!existsSync(folder)) await installPackage(packageName, version, folder);
  return join(folder, 'node_modules');
}

// The folder appears by one rename, so a parallel test file or an interrupted run never sees half an install.
async function installPackage(packageName: string, version: string, folder: string): Promise<void> {
  await mkdir(CACHE, { recursive: true });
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
