import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { addTasks, type ImportReport, inLinkOrder } from '../../board/import/import-tasks.ts';
import { readSource } from '../../board/import/read-source.ts';
import { UsageError } from '../../records/board-error.ts';
import { maskDeep } from '../../records/secrets.ts';
import { clip, oneLine, plural } from '../../records/text.ts';
import { Draft } from '../../store/draft.ts';
import { Call } from '../../tools/call.ts';
import { type Command, EXIT } from '../command.ts';
import { paragraphs, progressLine, table } from '../terminal.ts';

/** The lock is given up between batches, for long enough that a waiting writer gets it. */
const BATCH = 250;
const PAUSE_MS = 100;
const MOST_SHOWN = 10;

export const importTasks: Command = {
  words: 'backlog|beads|github <path>',
  description: 'Previews an import from another tracker. With --yes, makes one entry of each task not yet imported.',
  flags: {
    project: { type: 'string', help: 'The board to import into' },
    yes: { type: 'boolean', help: 'Write the entries' },
  },
  run: async ({ words: [format, path, ...rest], flags, checkout: open }) => {
    if (!format || !path || rest.length > 0)
      throw new UsageError('Give a format and a path: import beads issues.jsonl');
    const source = readSource(format, resolve(path));
    const checkout = open();
    const call = new Call(checkout, { defaultRoot: () => checkout.root });
    const board = await call.board({ project: flags.project as string | undefined });
    const report: ImportReport = { added: [], present: 0, skipped: maskDeep(source.skipped).value };
    const tasks = inLinkOrder(source.tasks, report);
    const progress = progressLine();
    if (!flags.yes) await addTasks(new Draft(board), tasks, report);
    for (let start = 0; flags.yes && start < tasks.length; start += BATCH) {
      if (start > 0) {
        progress.show(`Importing: ${start} of ${tasks.length}`);
        await pause(PAUSE_MS);
      }
      await call.write(board.ref, (draft) => addTasks(draft, tasks.slice(start, start + BATCH), report));
    }
    progress.end();
    const { added, present, skipped } = report;
    return {
      result: { applied: Boolean(flags.yes), ...report, warnings: [...call.warnings] },
      text: paragraphs(
        table(added.slice(0, MOST_SHOWN).map(({ id, source, title }) => [id, source, clip(oneLine(title), 80)])),
        added.length > MOST_SHOWN && `And ${added.length - MOST_SHOWN} more; --json lists all.`,
        skipped.map(({ row, reason }) => `Skipped ${row}: ${reason}`).join('\n'),
        [...call.warnings].join('\n'),
        `${flags.yes ? 'Imported' : 'Would import'} ${plural(added.length, 'task')}; ${present} already on the board, ${skipped.length} skipped.`,
        !flags.yes && added.length > 0 && 'Nothing was written. Add --yes to import.',
      ),
      exitCode: tasks.length === 0 && skipped.length > 0 ? EXIT.failed : EXIT.ok,
    };
  },
};
