import { resolve } from 'node:path';
import { UsageError } from '../../common/errors.ts';
import { clip, plural } from '../../common/text.ts';
import { isPastHost } from '../../sessions/past/find-sessions.ts';
import { findCitingCommits } from '../../upkeep/import/citing-commits.ts';
import { type ImportReport, TaskImport } from '../../upkeep/import/import-tasks.ts';
import { readSource } from '../../upkeep/import/read-source.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { type Command, EXIT, textFlag } from '../command.ts';
import { paragraphs, startProgressLine, table } from '../terminal.ts';

const PROGRESS_EVERY = 100;
const MOST_SHOWN = 10;

function renderReport({ added, present, skipped }: ImportReport, applied: boolean, warnings: string[]): string {
  return paragraphs(
    table(added.slice(0, MOST_SHOWN).map(({ id, source, title }) => [id, source, clip(title, 80)])),
    added.length > MOST_SHOWN && `And ${added.length - MOST_SHOWN} more; --json lists all.`,
    skipped.map(({ row, reason }) => `Skipped ${row}: ${reason}`).join('\n'),
    warnings.join('\n'),
    `${applied ? 'Imported' : 'Would import'} ${plural(added.length, 'task')}; ${present} already on the board, ${skipped.length} skipped.`,
    !applied && added.length > 0 && 'Nothing was written. Add --yes to import.',
  );
}

export const command: Command = {
  words: 'claude|codex [path], or backlog|beads|github <path>',
  description:
    "Previews an import of this repository's past sessions, or of another tracker. With --yes, keeps the sessions' fixes and findings, or makes one entry of each task not yet imported.",
  flags: {
    project: { type: 'string', help: 'The board to import into' },
    all: { type: 'boolean', help: "Include Backlog.md's drafts and archived tasks" },
    yes: { type: 'boolean', help: 'Write what the preview shows' },
  },
  writesNothing: ({ words: [format], flags }) => isPastHost(format) && !flags.yes,
  run: async ({ words: [format, path, ...rest], flags, checkout: open }) => {
    const [applied, project] = [Boolean(flags.yes), textFlag(flags, 'project')];
    if (isPastHost(format) && rest.length === 0) {
      if (flags.all) throw new UsageError('--all is only for Backlog.md.');
      const { importSessions } = await import('../import-sessions.ts');
      return importSessions(open(), { host: format, path: path && resolve(path), project, applied });
    }
    if (!format || !path || rest.length > 0) {
      throw new UsageError('Give a host, or a format and a path: import claude, or import beads issues.jsonl');
    }
    const source = readSource(format, resolve(path), Boolean(flags.all));
    const checkout = open();
    const workspace = new Workspace(checkout);
    const board = await workspace.board({ project });
    const job = new TaskImport(source, await findCitingCommits(board.ref, source));
    const progress = startProgressLine();
    let done = 0;
    const onTask = (): void => {
      if (++done % PROGRESS_EVERY === 0)
        progress.show(`${applied ? 'Importing' : 'Checking'}: ${done} of ${job.tasks.length}`);
    };
    await (applied ? job.apply(workspace, board.ref, onTask) : job.preview(board, onTask)).finally(progress.end);
    const warnings = [...workspace.warnings];
    return {
      result: { applied, ...job.report, warnings },
      text: renderReport(job.report, applied, warnings),
      exitCode: source.tasks.length === 0 && source.skipped.length > 0 ? EXIT.failed : EXIT.ok,
    };
  },
};
