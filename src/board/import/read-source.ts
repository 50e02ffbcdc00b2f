import { BoardError, UsageError } from '../../records/board-error.ts';
import { readText, statOf } from '../../store/files.ts';
import { readBacklog } from './backlog.ts';
import { readBeads } from './beads.ts';
import { readGithub } from './github.ts';
import type { Source } from './task.ts';

const MOST_BYTES = 200 * 1024 * 1024;

/** The user names `path`, so it may lie anywhere. */
export function readSource(format: string, path: string): Source {
  if (!['backlog', 'beads', 'github'].includes(format)) {
    throw new UsageError(`"${format}" is not a format: use backlog, beads or github.`);
  }
  const stats = statOf(path);
  if (!stats) throw new BoardError(`${path} does not exist.`);
  if (format === 'backlog') return readBacklog(path);
  try {
    return (format === 'beads' ? readBeads : readGithub)(readText(path, MOST_BYTES, stats).replace(/^\uFEFF/, ''));
  } catch (error) {
    throw error instanceof BoardError ? new BoardError(`${path} cannot be imported: ${error.message}.`) : error;
  }
}
