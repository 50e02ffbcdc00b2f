import { BoardError, UsageError } from '../../common/errors.ts';
import { maskDeep, maskSecrets } from '../../records/secrets/mask.ts';
import { readText, realPath, tryStat } from '../../store/files/files.ts';
import { readBacklog } from './backlog.ts';
import { readBeads } from './beads.ts';
import { readGithub } from './github.ts';
import type { Task, TrackerExport } from './task.ts';

const MOST_BYTES = 200 * 1024 * 1024;

function readExport(path: string, read: (text: string) => TrackerExport): TrackerExport {
  try {
    return read(readText(path, MOST_BYTES).replace(/^\uFEFF/, ''));
  } catch (error) {
    throw error instanceof BoardError
      ? new BoardError(maskSecrets(`${path} cannot be imported: ${error.message}.`))
      : error;
  }
}

const READERS = new Map<string, (path: string, all: boolean) => TrackerExport>([
  ['backlog', readBacklog],
  ['beads', (path) => readExport(path, readBeads)],
  ['github', (path) => readExport(path, readGithub)],
]);

/** The tasks of a tracker, with secrets masked. The user names `path`, so it may lie anywhere. */
export function readSource(format: string, path: string, all: boolean): TrackerExport {
  const read = READERS.get(format);
  if (!read) throw new UsageError(`"${format}" is not a format: use claude, codex, backlog, beads or github.`);
  if (all && format !== 'backlog') throw new UsageError('--all is for Backlog.md. An export is always read whole.');
  if (!tryStat(path)) throw new BoardError(`${path} does not exist.`);
  const { folder, tasks, setAside = [], skipped } = read(realPath(path), all);
  // Set-aside tasks are masked too, because they are compared with entries that were made from masked tasks.
  const mask = (task: Task): Task => maskDeep(task).value;
  return { folder, tasks: tasks.map(mask), setAside: setAside.map(mask), skipped: maskDeep(skipped).value };
}
