import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { sha256 } from '../common/digest.ts';
import { getErrorCode } from '../common/errors.ts';
import { unlessUnreadable } from './files/files.ts';

/** Identifies one process. A pid alone is reused, and means nothing on another machine or in a container. */
export interface ProcessMark {
  machine: string;
  pid: number;
  /** When it started, where the system tells. */
  started: string;
}

export type Liveness = 'alive' | 'ended' | 'unknown';

function onLinux(read: () => string): string | undefined {
  return process.platform === 'linux' ? unlessUnreadable(read) : undefined;
}

/** The fields of /proc/<pid>/stat after the command's name. */
export function processFields(pid: number): string[] | undefined {
  const stat = onLinux(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
}

let machine: string | undefined;

function thisMachine(): string {
  machine ??= sha256(hostname() + (onLinux(() => readlinkSync('/proc/self/ns/pid')) ?? ''), 8);
  return machine;
}

export function markProcess(pid: number): ProcessMark {
  return { machine: thisMachine(), pid, started: processFields(pid)?.[19] ?? '' };
}

export function checkLiveness(mark: ProcessMark): Liveness {
  if (mark.machine !== thisMachine() || !(mark.pid > 0)) return 'unknown';
  try {
    process.kill(mark.pid, 0);
  } catch (error) {
    if (getErrorCode(error) === 'ESRCH') return 'ended';
  }
  const fields = processFields(mark.pid);
  const isZombie = fields?.[0] === 'Z';
  const isPidReused = fields && mark.started && fields[19] !== mark.started;
  return isZombie || isPidReused ? 'ended' : 'alive';
}
