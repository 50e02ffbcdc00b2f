import { setFlagsFromString } from 'node:v8';
import type { Launch } from '../command.ts';

let isSmall = false;

/**
 * On a large machine V8 lets garbage grow to several times the live heap. That matters for a server, of
 * which users run one for each agent, and for the commands that read every record's whole text.
 * A code cache is valid only under the flags that the next start will have, so it is saved first.
 */
export function keepHeapSmall({ keepCompiledCode }: Launch): void {
  if (isSmall) return;
  isSmall = true;
  keepCompiledCode();
  setFlagsFromString('--heap-growing-percent=20 --semi-space-growth-factor=1');
}
