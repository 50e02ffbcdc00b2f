import { dirname } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { areHooksOff } from '../../common/switches.ts';
import { pauseNotice, readModes } from '../../sessions/modes.ts';
import type { Checkout } from '../../store/checkout.ts';
import { gitIfAble } from '../../store/git/run.ts';
import { type InstallationCheck, isOlderVersion, readVersion } from './check.ts';
import { checkHosts } from './check-hosts.ts';
import { prepareHostRunner } from './run-host.ts';

/** Hosts start the `node` on PATH, which need not be the one that runs this. */
async function checkNode(checkout: Checkout): Promise<InstallationCheck> {
  const least = manifest.engines.node.replace('>=', '');
  const { stdout = '' } = await prepareHostRunner(checkout, dirname(process.execPath))('node', ['--version']);
  const version = readVersion(stdout);
  const remedy = `Put Node ${least} or later first on PATH, and restart the host.`;
  return {
    name: 'Node',
    found: version ?? 'not on PATH',
    ...((!version || isOlderVersion(version, least)) && { remedy }),
  };
}

async function checkGit(checkout: Checkout): Promise<InstallationCheck> {
  const name = 'Git';
  if (!checkout.git)
    return { name, found: 'no repository here', remedy: 'Run "git init", so that commits are recalled.' };
  const version = readVersion((await gitIfAble(checkout, ['--version'])) ?? '');
  if (!version) return { name, found: 'not on PATH', remedy: 'Install git, so that commits are recalled.' };
  if (await gitIfAble(checkout, ['rev-parse', '--git-dir'])) return { name, found: version };
  return { name, found: `${version}, which refuses this repository`, remedy: 'Run "git status" here: it says why.' };
}

function checkSwitches(checkout: Checkout): InstallationCheck[] {
  if (areHooksOff())
    return [{ name: 'Hooks', found: 'off', remedy: 'Unset ENGINEERING_BOARD before you start the host.' }];
  const modes = readModes(checkout);
  return modes.isPaused ? [{ name: 'Hooks', found: 'paused', remedy: pauseNotice(modes) }] : [];
}

/** `program` is the command line that runs this copy. */
export async function checkInstallation(checkout: Checkout, program: string): Promise<InstallationCheck[]> {
  const checks = await Promise.all([checkNode(checkout), checkGit(checkout), checkHosts(checkout, program)]);
  return [...checks.flat(), ...checkSwitches(checkout)];
}
