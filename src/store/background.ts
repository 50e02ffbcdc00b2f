import { spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import type { Checkout } from './checkout.ts';
import { unlessUnreadable } from './files/files.ts';
import { getExecutable, isServing } from './serving.ts';

/** Runs one of our commands at low priority, in a process that may outlive this one. */
export function startInBackground({ root }: Checkout, command: string): { isRunning: () => boolean } {
  const executable = getExecutable();
  if (!executable) return { isRunning: () => false };
  // On Linux a priority counts only within a session, so a server's child stays in the server's.
  const options = { cwd: root, detached: !isServing(), stdio: 'ignore', windowsHide: true } as const;
  const child = spawn(process.execPath, [executable, command, '--background', '--root', root], options);
  let isRunning = true;
  for (const event of ['error', 'exit']) {
    child.once(event, () => {
      isRunning = false;
    });
  }
  child.unref();
  const { pid } = child;
  if (pid) unlessUnreadable(() => setPriority(pid, constants.priority.PRIORITY_LOW));
  return { isRunning: () => isRunning };
}
