import { UsageError } from '../../common/errors.ts';
import { type MigrateAction, type Migrations, migrateBoards } from '../../upkeep/migrate/migrate.ts';
import { isEmpty, joinMigrations, type Migration } from '../../upkeep/migrate/migration.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { type Command, type Output, textFlag } from '../command.ts';
import { keepHeapSmall } from '../start/heap.ts';
import { paragraphs } from '../terminal.ts';

const ACTIONS = ['status', 'apply', 'relocate', 'rollback'] as const;
const HEADINGS: Record<keyof Migrations, string> = {
  toApply: '--apply would:',
  toRelocate: '--relocate would:',
  done: 'Done. Review these, then stage them with "git add -A" and commit:',
  undone: 'Undone:',
};

function describeMigration({ moves, edits, untrack }: Migration): string[] {
  return [
    ...moves.map(({ from, to }) => `  move ${from} to ${to}`),
    ...edits.map(({ path, after }) => `  ${after === null ? 'remove' : 'write'} ${path}`),
    ...untrack.map((path) => `  stop tracking ${path}`),
  ];
}

function report(workspace: Workspace, action: MigrateAction, parts: Migrations): Output {
  const { moves, edits, untrack } = joinMigrations(Object.values(parts));
  const lists = Object.entries(parts).flatMap(([part, migration]) =>
    isEmpty(migration) ? [] : [HEADINGS[part as keyof Migrations], ...describeMigration(migration)].join('\n'),
  );
  const warnings = [...workspace.warnings];
  return {
    result: { action, moves, files: edits.map(({ path }) => path), untrack, warnings },
    text: paragraphs(paragraphs(...lists) || 'Nothing to migrate.', warnings.join('\n')),
  };
}

export const command: Command = {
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
    const workspace = new Workspace(open());
    return report(workspace, action, await migrateBoards(workspace, action, textFlag(flags, 'project')));
  },
};
