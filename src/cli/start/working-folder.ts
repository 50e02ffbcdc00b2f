import { join, parse } from 'node:path';

function readWorkingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // It is gone already. A real folder in its place would make a relative path lead somewhere unmeant.
    return join(parse(process.execPath).root, '(deleted folder)');
  }
}

/**
 * Makes `process.cwd()` give the starting folder for good. It throws once that folder is deleted, as Codex does to an
 * old plugin under its running server, and libraries call it even when they are given absolute paths.
 */
export function pinWorkingFolder(): void {
  const folder = readWorkingFolder();
  process.cwd = () => folder;
}
