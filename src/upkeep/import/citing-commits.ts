import { addTo, indexBy, unique } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import { isUnder } from '../../common/paths.ts';
import type { BoardRef } from '../../store/boards.ts';
import { relativeInside } from '../../store/files/files.ts';
import { findCommit, git } from '../../store/git/run.ts';
import { foldId } from './known-tasks.ts';
import type { Task, TrackerExport } from './task.ts';

export interface CitingCommit {
  hash: string;
  files: string[];
}

/** Whole ids only: `bd-1` is not cited by `bd-12` or by its subtask `bd-1.2`. */
const ID_IN_SUBJECT = /\w+(?:[.-]\w+)*/g;

async function readFilesByCommit({ checkout }: BoardRef, hashes: readonly string[]): Promise<Map<string, string[]>> {
  const log = ['log', '--no-walk', '--stdin', '--no-show-signature', '--no-renames', '--relative', '--name-only', '-z'];
  const output = await git(checkout, [...log, '--format=%x01%H'], { input: `${hashes.join('\n')}\n` });
  return new Map(
    output.split('\x01').map((part) => {
      const [hash = '', ...files] = part.split(/\0\n?/);
      return [hash, files.filter(Boolean)];
    }),
  );
}

/** The commits of this branch whose subject cites a task, oldest first. One that only updates the tracker is left out. */
export async function findCitingCommits(ref: BoardRef, source: TrackerExport): Promise<Map<Task, CitingCommit[]>> {
  const { checkout } = ref;
  const commits = new Map<Task, CitingCommit[]>();
  // An id with no prefix would match any number or word.
  const tasksById = indexBy(source.tasks, ({ citedAs }) => (citedAs?.includes('-') ? [foldId(citedAs)] : []));
  if (tasksById.size === 0 || !(await findCommit(checkout, 'HEAD'))) return commits;

  const log = await git(checkout, ['log', '--no-merges', '--no-show-signature', '--reverse', '--format=%H %ct %s']);
  // Where `task-001` and `task-1` are two tasks, the spelling decides.
  const findCited = (id: string): Task[] => {
    const holders = tasksById.get(foldId(id)) ?? [];
    const spelled = holders.filter(({ citedAs }) => citedAs?.toLowerCase() === id.toLowerCase());
    return spelled.length > 0 ? spelled : holders;
  };
  const citations = [...log.matchAll(/^(\w+) (\d+) (.*)/gm)].flatMap(([, hash = '', seconds, subject = '']) =>
    unique((subject.match(ID_IN_SUBJECT) ?? []).flatMap(findCited))
      // A commit from before the task was created cites an earlier task with the same id.
      .filter(({ created }) => !created || Date.parse(created) < Number(seconds) * 1000 + DAY_MS)
      .map((task) => ({ task, hash })),
  );
  if (citations.length === 0) return commits;

  const changed = await readFilesByCommit(ref, unique(citations.map(({ hash }) => hash)));
  const trackers = [ref.path, '.beads', source.folder && relativeInside(checkout.root, source.folder)];
  const isWork = (file: string): boolean => !trackers.some((folder) => folder && isUnder(file, folder));
  for (const { task, hash } of citations) {
    const files = changed.get(hash)?.filter(isWork) ?? [];
    if (files.length > 0) addTo(commits, task, { hash, files });
  }
  return commits;
}
