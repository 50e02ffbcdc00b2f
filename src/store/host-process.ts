import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { markProcess, type ProcessMark, processFields } from './liveness.ts';

/** The program itself, or Node running its script. */
const HOST_COMMAND =
  /^(?:[^\0]*\/)?(?:claude|codex|copilot)(?:\.exe)?(?:[\0 ]|$)|^[^\0]*node\0(?:--[^\0]*\0)*[^\0]*\/(?:claude|claude-code\/cli\.js|gemini(?:\.js)?)(?:\0|$)/;
/** A shell or a version manager's shim may stand between the host and us. */
const MOST_HOPS = 2;
/** Not looked up on PATH, which may lead into the repository. */
const PS = '/bin/ps';

function describeProcess(pid: number): { command: string; parent: number } | undefined {
  try {
    if (process.platform === 'linux') {
      return { command: readFileSync(`/proc/${pid}/cmdline`, 'utf8'), parent: Number(processFields(pid)?.[1]) };
    }
    const [, parent, command = ''] =
      /^\s*(\d+) (.*)/.exec(execFileSync(PS, ['-o', 'ppid=,comm=', '-p', String(pid)], { encoding: 'utf8' })) ?? [];
    return { command, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

let found: { host?: ProcessMark } | undefined;

/** The host's process that started this one. Undefined where it cannot be told for certain. */
export function hostProcess(): ProcessMark | undefined {
  if (found || process.platform === 'win32') return found?.host;
  found = {};
  for (let [pid, hops] = [process.ppid, 0]; pid > 1 && hops < MOST_HOPS && !found.host; hops++) {
    const described = describeProcess(pid);
    if (described && HOST_COMMAND.test(described.command)) found.host = markProcess(pid);
    pid = described?.parent ?? 0;
  }
  return found.host;
}
