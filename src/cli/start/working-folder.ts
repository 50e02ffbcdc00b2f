import { join, parse } from 'node:path';

function readWorkingFolder(): string {
  try {
    return process.cwd();
  } catch {
    // The folder is already deleted. Use a path that does not exist, so that relative paths cannot reach other files.
    return join(parse(process.execPath).root, '(deleted folder)');
  }
}

/**
 * Makes `process.cwd()` always return the starting folder. The real one throws once that folder is deleted, which Codex
 * does to an old plugin under its running server, and libraries call it even for absolute paths.
 */
export function pinWorkingFolder(): void {
  const folder = readWorkingFolder();
  process.cwd = () => folder;
}
