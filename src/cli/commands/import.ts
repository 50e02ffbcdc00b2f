import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { citingCommits } from '../../board/import/citing-commits.ts';
import { type ImportReport, TaskImport } from '../../board/import/import-tasks.ts';
import { readSource } from '../../board/import/read-source.ts';
import { UsageError } from '../../records/board-error.ts';
import { clip, plural } from '../../records/text.ts';
import type { Board } from '../../store/board.ts';
import { Draft } from '../../store/draft.ts';
import { Call } from '../../tools/call.ts';
import { type Command, EXIT } from '../command.ts';
import { paragraphs, progressLine, table } from '../terminal.ts';

/** Each batch rebuilds the views. Between two, the lock is given up for long enough that a waiting writer gets it. */
const BATCH = 1000;
const PAUSE_MS = 100;
const PROGRESS_EVERY = 100;
const MOST_SHOWN = 10;

async function carryOut(job: TaskImport, call: Call, board: Board, applied: boolean): Promise<void> {
  const { tasks } = job;
  const progress = progressLine();
  let done = 0;
  const onTask = (): void => {
    if (++done % PROGRESS_EVERY === 0)
      progress.show(`${applied ? 'Importing' : 'Checking'}: ${done} of ${tasks.length}`);
  };
  try {
    if (!applied) return await job.addTo(new Draft(board), tasks, onTask);
    for (let start = 0; start < tasks.length; start += BATCH) {
      if (start > 0) await pause(PAUSE_MS);
      await call.write(board.ref, (draft) => job.addTo(draft, tasks.slice(start, start + BATCH), onTask));
    }
  } finally {
    progress.end();
  }
}

function reportText({ added, present, skipped }: ImportReport, applied: boolean, warnings: string[]): string {
  return paragraphs(
    table(added.slice(0, MOST_SHOWN).map(({ id, source, title }) => [id, source, clip(title, 80)])),
    added.length > MOST_SHOWN && `And ${added.length - MOST_SHOWN} more; --json lists all.`,
    skipped.map(({ row, reason }) => `Skipped ${row}: ${reason}`).join('\n'),
    warnings.join('\n'),
    `${applied ? 'Imported' : 'Would import'} ${plural(added.length, 'task')}; ${present} already on the board, ${skipped.length} skipped.`,
    !applied && added.length > 0 && 'Nothing was written. Add --yes to import.',
  );
}

export const importTasks: Command = {
  words: 'backlog|beads|github <path>',
  description: 'Previews an import from another tracker. With --yes, makes one entry of each task not yet imported.',
  flags: {
    project: { type: 'string', help: 'The board to import into' },
    all: { type: 'boolean', help: "Include Backlog.md's drafts and archived tasks" },
    yes: { type: 'boolean', help: 'Write the entries' },
  },
  run: async ({ words: [format, path, ...rest], flags, checkout: open }) => {
    if (!format || !path || rest.length > 0) {
      throw new UsageError('Give a format and a path: import beads issues.jsonl');
    }
    const source = readSource(format, resolve(path), Boolean(flags.all));
    const checkout = open();
    const call = new Call(checkout, { defaultRoot: () => checkout.root });
    const board = await call.board({ project: flags.project as string | undefined });
    const job = new TaskImport(source, await citingCommits(board.ref, source));
    const applied = Boolean(flags.yes);
    await carryOut(job, call, board, applied);
    const warnings = [...call.warnings];
    return {
      result: { applied, ...job.report, warnings },
      text: reportText(job.report, applied, warnings),
      exitCode: source.tasks.length === 0 && source.skipped.length > 0 ? EXIT.failed : EXIT.ok,
    };
  },
};
