import { planRecords } from '../../board/migrate/records.ts';
import { planRelocation } from '../../board/migrate/relocate.ts';
import { planLocalFolder, planRuntimeFiles } from '../../board/migrate/runtime-files.ts';
import {
  finishStep,
  isEmpty,
  isUnfinished,
  joinSteps,
  rollBack,
  type Step,
  takeStep,
} from '../../board/migrate/steps.ts';
import { noBoard } from '../../board/select-board.ts';
import { UsageError } from '../../records/board-error.ts';
import { exclusively } from '../../store/commit.ts';
import { Call } from '../../tools/call.ts';
import { archiveText } from '../../views/archive.ts';
import type { Command, Output } from '../command.ts';
import { keepHeapSmall } from '../heap.ts';
import { paragraphs } from '../terminal.ts';

const ACTIONS = ['status', 'apply', 'relocate', 'rollback'] as const;
type Action = (typeof ACTIONS)[number];

const UNFINISHED = 'A migration was interrupted. --apply, --relocate or --rollback completes it first.';

function linesOfStep({ moves, edits, untrack }: Step): string[] {
  return [
    ...moves.map(({ from, to }) => `  move ${from} to ${to}`),
    ...edits.map(({ path, after }) => `  ${after === null ? 'remove' : 'write'} ${path}`),
    ...untrack.map((path) => `  stop tracking ${path}`),
  ];
}

/** `parts` are steps by their headings. */
function report(call: Call, action: Action, parts: Record<string, Step>): Output {
  const { moves, edits, untrack } = joinSteps(Object.values(parts));
  const lists = Object.entries(parts).flatMap(([heading, step]) =>
    isEmpty(step) ? [] : [heading, ...linesOfStep(step)].join('\n'),
  );
  const warnings = [...call.warnings];
  return {
    result: { action, moves, files: edits.map(({ path }) => path), untrack, warnings },
    text: paragraphs(paragraphs(...lists) || 'Nothing to migrate.', warnings.join('\n')),
  };
}

async function planConventions(call: Call, project: string | undefined): Promise<Step> {
  const boards = await call.boards(project);
  if (boards.length === 0) throw noBoard(call.checkout);
  const runtime = await Promise.all(boards.map((board) => planRuntimeFiles(board, archiveText(board, undefined))));
  return joinSteps([...boards.map(planRecords), ...runtime, await planLocalFolder(call.checkout)]);
}

async function perform(call: Call, action: Action, project: string | undefined): Promise<Output> {
  const { checkout } = call;
  if (action === 'status') {
    const conventions = await planConventions(call, project);
    if (isUnfinished(checkout)) call.warnings.add(UNFINISHED);
    return report(call, action, { '--apply would:': conventions, '--relocate would:': await planRelocation(checkout) });
  }
  return exclusively(checkout, async () => {
    const finished = await finishStep(checkout);
    // Run again after a kill, a rollback must not go on to undo the step before.
    if (action === 'rollback')
      return report(call, action, { 'Undone:': finished?.isUndone ? finished.step : await rollBack(checkout) });
    const step = action === 'apply' ? await planConventions(call, project) : await planRelocation(checkout);
    await takeStep(checkout, step);
    const done = joinSteps([finished?.isUndone === false ? finished.step : {}, step]);
    return report(call, action, { 'Done. Review these, then stage them with "git add -A" and commit:': done });
  });
}

export const migrate: Command = {
  description: 'Brings a board of the Python product to the current conventions.',
  flags: {
    status: { type: 'boolean', help: 'Show what is left to do (the default)' },
    apply: {
      type: 'boolean',
      help: 'Write valid YAML and resolution dates, and take views and runtime files out of git',
    },
    relocate: { type: 'boolean', help: 'Move docs/boards and docs/board to engineering-board/' },
    rollback: { type: 'boolean', help: 'Undo the latest --apply or --relocate' },
    project: { type: 'string', help: 'Apply to this board only' },
  },
  run: async ({ flags, checkout: open, launch }) => {
    keepHeapSmall(launch);
    const [action = 'status', other] = ACTIONS.filter((name) => flags[name]);
    if (other) throw new UsageError(`Give --${action} or --${other}, not both.`);
    if (flags.project && (action === 'relocate' || action === 'rollback')) {
      throw new UsageError(`--${action} covers every board, so it takes no --project.`);
    }
    const checkout = open();
    return perform(
      new Call(checkout, { defaultRoot: () => checkout.root }),
      action,
      flags.project as string | undefined,
    );
  },
};
