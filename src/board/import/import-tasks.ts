import { BoardError } from '../../records/board-error.ts';
import { maskDeep } from '../../records/secrets.ts';
import type { Board } from '../../store/board.ts';
import type { Draft } from '../../store/draft.ts';
import { addEntry } from '../add-entry.ts';
import type { Source, Task } from './task.ts';
import { entryOf } from './task-entry.ts';

export interface ImportReport {
  added: { id: string; source: string; title: string }[];
  present: number;
  skipped: Source['skipped'];
}

/** Entry ids by source key, in lower case. */
export function importedIds(board: Board): Map<string, string> {
  return new Map(
    board.entries.flatMap(({ id, imported_from: key }) => (key ? [[key.toLowerCase(), id] as const] : [])),
  );
}

/** Each task once, after those that it links to, so that an interrupted import leaves no dangling link. */
export function inLinkOrder(tasks: readonly Task[], report: ImportReport): Task[] {
  const waiting = new Map<string, Task>();
  for (const task of tasks) {
    if (waiting.has(task.key.toLowerCase()))
      report.skipped.push({ row: task.key, reason: 'an earlier row has this id' });
    else waiting.set(task.key.toLowerCase(), task);
  }
  const ordered: Task[] = [];
  const steps: (string | Task)[] = [...waiting.keys()].reverse();
  for (let step = steps.pop(); step; step = steps.pop()) {
    if (typeof step !== 'string') ordered.push(step);
    else {
      const task = waiting.get(step);
      waiting.delete(step);
      if (task) steps.push(task, ...task.links.map(({ key }) => key.toLowerCase()));
    }
  }
  return ordered;
}

export async function addTasks(draft: Draft, tasks: readonly Task[], report: ImportReport): Promise<void> {
  const ids = importedIds(draft.board);
  const idOf = (key = ''): string | undefined => ids.get(key.toLowerCase());
  for (const raw of tasks) {
    const task = maskDeep(raw).value;
    if (idOf(task.key) ?? idOf(task.alias)) {
      report.present++;
      continue;
    }
    try {
      const { id } = await addEntry(draft, entryOf(task, idOf));
      ids.set(task.key.toLowerCase(), id);
      report.added.push({ id, source: task.key, title: task.title });
    } catch (error) {
      if (!(error instanceof BoardError)) throw error;
      report.skipped.push({ row: task.key, reason: error.message });
    }
  }
}
