import { diagnose, problemLine, routerProblems } from '../../board/doctor.ts';
import type { Note, Repairs } from '../../board/renumber/rewrite.ts';
import { boardsFor, noBoard } from '../../board/select-board.ts';
import { plural } from '../../records/text.ts';
import type { BoardRef } from '../../store/boards.ts';
import { settle } from '../../store/commit.ts';
import { loadBoard } from '../../store/scan.ts';
import { failureText } from '../../tools/failure.ts';
import { type Command, EXIT, textFlag } from '../command.ts';
import { paragraphs } from '../terminal.ts';

/** Each step is a write of its own, since it works on the board that the last one left. */
async function repair(refs: readonly BoardRef[]): Promise<Repairs> {
  const { Call } = await import('../../tools/call.ts');
  const { repairLatecomers } = await import('../../board/renumber/latecomers.ts');
  const { renumberDuplicates } = await import('../../board/renumber/renumber.ts');
  const { joinTwinLearnings, mergeTwinPatterns } = await import('../../board/renumber/twins.ts');
  const repairs: Repairs = { fixed: [], check: [] };
  for (const ref of refs) {
    const call = new Call(ref.checkout, { defaultRoot: () => ref.checkout.root });
    const before = repairs.fixed.length;
    try {
      for (const step of [repairLatecomers, renumberDuplicates, mergeTwinPatterns, joinTwinLearnings]) {
        const { fixed, check } = await call.write<Repairs>(ref, step);
        repairs.fixed.push(...fixed);
        repairs.check.push(...check);
      }
      if (repairs.fixed.length > before) await call.write(ref, () => undefined, { views: ['GRAPH.yml'] });
    } catch (error) {
      // What was repaired before this, and what to check, can be told only now.
      repairs.check.push({ file: ref.path, message: failureText(error) });
    }
  }
  return repairs;
}

function noteList(heading: string, notes: readonly Note[] = []): string | false {
  const lines = notes.map(({ file, line, message }) => `  ${file}${line ? `:${line}` : ''}: ${message}`);
  return notes.length > 0 && [heading, ...lines].join('\n');
}

export const doctor: Command = {
  description: 'Names each broken record, dangling reference and duplicate id. Exits with 1 when there is any.',
  flags: {
    project: { type: 'string', help: 'Only this board' },
    fix: {
      type: 'boolean',
      help: 'Renumber duplicate ids, repair their references, and join patterns and learnings made twice',
    },
  },
  run: async ({ checkout: open, flags }) => {
    const checkout = open();
    await settle(checkout);
    const listed = boardsFor(checkout, textFlag(flags, 'project'));
    if (listed.boards.length + listed.problems.length === 0) throw noBoard(checkout);
    const repairs = flags.fix ? await repair(listed.boards) : undefined;
    const boards = await Promise.all(listed.boards.map((ref) => loadBoard(ref)));
    const problems = [...routerProblems(listed.problems), ...boards.flatMap(diagnose)];
    const records = boards.reduce((sum, board) => sum + board.records.length, 0);
    const ok = problems.length === 0 && !repairs?.check.length;
    return {
      result: { ok, records, problems, ...repairs },
      text: paragraphs(
        noteList('Fixed. Review and commit these:', repairs?.fixed),
        noteList('Check these yourself:', repairs?.check),
        problems.map(problemLine).join('\n'),
        `${plural(records, 'record')} read, ${plural(problems.length, 'problem')}.`,
      ),
      exitCode: ok ? EXIT.ok : EXIT.failed,
    };
  },
};
