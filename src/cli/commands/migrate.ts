import { planConventions } from '../../board/migrate/conventions.ts';
import { planRelocation } from '../../board/migrate/relocate.ts';
import { isEmpty, rollBack, type Step, takeStep } from '../../board/migrate/steps.ts';
import { noBoard } from '../../board/select-board.ts';
import { UsageError } from '../../records/board-error.ts';
import type { Checkout } from '../../store/checkout.ts';
import { exclusively } from '../../store/commit.ts';
import { Call } from '../../tools/call.ts';
import { archiveText } from '../../views/archive.ts';
import type { Command, Output } from '../command.ts';
import { paragraphs } from '../terminal.ts';

function joined(steps: readonly Step[]): Step {
  return {
    moves: steps.flatMap(({ moves }) => moves),
    edits: steps.flatMap(({ edits }) => edits),
    untrack: steps.flatMap(({ untrack }) => untrack),
  };
}

function report(action: string, step: Step, heading: string, warnings: string[] = []): Output {
  const files = step.edits.map(({ path }) => path);
  const lines = [
    ...step.moves.map(({ from, to }) => `  move ${from} to ${to}`),
    ...step.edits.map(({ path, after }) => `  ${after === null ? 'remove' : 'write'} ${path}`),
    ...step.untrack.map((path) => `  stop tracking ${path}`),
  ];
  return {
    result: { action, moves: step.moves, files, untrack: step.untrack, warnings },
    text: paragraphs(isEmpty(step) ? 'Nothing to migrate.' : [heading, ...lines].join('\n'), warnings.join('\n')),
  };
}

async function perform(checkout: Checkout, action: string, project: string | undefined): Promise<Output> {
  const call = new Call(checkout, { defaultRoot: () => checkout.root });
  const boards = await call.boards(project);
  if (boards.length === 0) throw noBoard(checkout);
  const plan = async (): Promise<Step> =>
    joined(await Promise.all(boards.map((board) => planConventions(board, archiveText(board, undefined)))));
  if (action === 'status') {
    const step = joined([await plan(), planRelocation(checkout)]);
    return report(action, step, `To do, with --apply${step.moves.length > 0 ? ' and --relocate' : ''}:`, [
      ...call.warnings,
    ]);
  }
  return exclusively(checkout, async () => {
    if (action === 'rollback') return report(action, await rollBack(checkout), 'Undone:');
    const step = action === 'apply' ? await plan() : planRelocation(checkout);
    await takeStep(checkout, step);
    return report(action, step, 'Done. Review these, then commit them with "git add -A":', [...call.warnings]);
  });
}

export const migrate: Command = {
  description: 'Brings a board of the Python product to the current conventions.',
  flags: {
    status: { type: 'boolean', help: 'Show what is left to do (the default)' },
    apply: { type: 'boolean', help: 'Write valid YAML and resolution dates, and take views out of git' },
    relocate: { type: 'boolean', help: 'Move docs/boards and docs/board to engineering-board/' },
    rollback: { type: 'boolean', help: 'Undo the latest --apply or --relocate' },
    project: { type: 'string', help: 'Apply to this board only' },
  },
  run: async ({ flags, checkout }) => {
    const [action = 'status', other] = ['status', 'apply', 'relocate', 'rollback'].filter((name) => flags[name]);
    if (other) throw new UsageError(`Give --${action} or --${other}, not both.`);
    if (flags.project && (action === 'relocate' || action === 'rollback')) {
      throw new UsageError(`--${action} covers every board, so it takes no --project.`);
    }
    return perform(checkout(), action, flags.project as string | undefined);
  },
};
