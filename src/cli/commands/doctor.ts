import { diagnose, type Problem, problemLine } from '../../board/doctor.ts';
import { boardsFor, noBoard } from '../../board/select-board.ts';
import { plural } from '../../records/text.ts';
import { ROUTERS } from '../../store/checkout.ts';
import { settle } from '../../store/commit.ts';
import { loadBoard } from '../../store/scan.ts';
import { type Command, EXIT } from '../command.ts';
import { paragraphs } from '../terminal.ts';

export const doctor: Command = {
  description: 'Names each broken record, dangling reference and duplicate id. Exits with 1 when there is any.',
  flags: { project: { type: 'string', help: 'Only this board' } },
  run: async ({ checkout: open, flags }) => {
    const checkout = open();
    await settle(checkout);
    const listed = boardsFor(checkout, flags.project as string | undefined);
    if (listed.boards.length + listed.problems.length === 0) throw noBoard(checkout);
    const boards = await Promise.all(listed.boards.map((ref) => loadBoard(ref)));
    const problems = [
      ...listed.problems.map((message): Problem => ({ kind: 'broken_router', file: ROUTERS[0], message })),
      ...boards.flatMap(diagnose),
    ];
    const records = boards.reduce((sum, board) => sum + board.records.length, 0);
    return {
      result: { ok: problems.length === 0, records, problems },
      text: paragraphs(
        problems.map(problemLine).join('\n'),
        `${plural(records, 'record')} read, ${plural(problems.length, 'problem')}.`,
      ),
      exitCode: problems.length > 0 ? EXIT.failed : EXIT.ok,
    };
  },
};
