import { delimiter } from 'node:path';
import { execa } from 'execa';
import type { Checkout } from '../../store/checkout.ts';
import { listSafeFolders } from '../../store/git/run.ts';

/** Starts a host's program in `cwd`, never one that lies in the repository. A failure is in the result. */
export function prepareHostRunner(checkout: Checkout, cwd: string) {
  return execa({
    cwd,
    env: { PATH: listSafeFolders(checkout).join(delimiter), COPILOT_AUTO_UPDATE: 'false' },
    reject: false,
  });
}

export type HostRunner = ReturnType<typeof prepareHostRunner>;
