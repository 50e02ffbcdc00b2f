import { plural } from '../../common/text.ts';
import { isPrivate } from '../../store/private-place.ts';
import { loadBoard } from '../../store/scan.ts';
import { boardsFor, noBoard } from '../../store/select-board.ts';
import { settle } from '../../store/writing/transaction.ts';
import { diagnose, toRouterProblems } from '../../upkeep/doctor.ts';
import type { Note } from '../../upkeep/renumber/rewrite.ts';
import { problemLine } from '../../workspace/problems.ts';
import { type Command, EXIT, textFlag } from '../command.ts';
import type { InstallationCheck } from '../installation/check.ts';
import { checkInstallation } from '../installation/check-installation.ts';
import { ownCommand, paragraphs, table } from '../terminal.ts';

function noteList(heading: string, notes: readonly Note[] = []): string | false {
  const lines = notes.map(({ file, line, message }) => `  ${file}${line ? `:${line}` : ''}: ${message}`);
  return notes.length > 0 && [heading, ...lines].join('\n');
}

function describeInstallation(checks: readonly InstallationCheck[]): string {
  return table(checks.flatMap(({ name, found, remedy }) => [[name, found], ...(remedy ? [['', remedy]] : [])]));
}

export const command: Command = {
  description:
    'Names each broken record, dangling reference and duplicate id, and exits with 1 when there is any. Also checks Node, git and the hosts, and names each remedy.',
  flags: {
    project: { type: 'string', help: 'Only this board' },
    fix: {
      type: 'boolean',
      help: 'Renumber duplicate ids, repair their references, and join patterns and learnings made twice',
    },
  },
  run: async ({ checkout: open, flags, launch }) => {
    const checkout = open();
    await settle(checkout);
    const listed = boardsFor(checkout, textFlag(flags, 'project'));
    if (listed.boards.length + listed.problems.length === 0) throw noBoard(checkout);
    const installation = await checkInstallation(checkout, ownCommand(launch));
    const repairs = flags.fix ? await (await import('../../upkeep/repair.ts')).repairBoards(listed.boards) : undefined;
    const boards = await Promise.all(listed.boards.map((ref) => loadBoard(ref)));
    const problems = [...toRouterProblems(checkout, listed.problems), ...boards.flatMap(diagnose)];
    const records = boards.reduce((sum, board) => sum + board.records.length, 0);
    const ok = problems.length === 0 && !repairs?.check.length;
    return {
      result: { ok, records, problems, ...repairs, installation },
      text: paragraphs(
        describeInstallation(installation),
        noteList(isPrivate(checkout) ? 'Fixed:' : 'Fixed. Review and commit these:', repairs?.fixed),
        noteList('Check these yourself:', repairs?.check),
        problems.map(problemLine).join('\n'),
        `${plural(records, 'record')} read, ${plural(problems.length, 'problem')}.`,
      ),
      exitCode: ok ? EXIT.ok : EXIT.failed,
    };
  },
};
