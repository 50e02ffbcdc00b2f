import { isInWorkTree } from '../../store/boards.ts';
import { noBoard } from '../../store/select-board.ts';
import { exclusively } from '../../store/writing/transaction.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import {
  applyMigration,
  finishMigration,
  isUnfinished,
  joinMigrations,
  type Migration,
  rollBack,
} from './migration.ts';
import { planRecords } from './records.ts';
import { planRelocation } from './relocate.ts';
import { planLocalFolder, planRuntimeFiles } from './runtime-files.ts';

export type MigrateAction = 'status' | 'apply' | 'relocate' | 'rollback';
export type Migrations = Partial<Record<'toApply' | 'toRelocate' | 'done' | 'undone', Migration>>;

async function planConventions(workspace: Workspace, project: string | undefined): Promise<Migration> {
  const boards = await workspace.boards(project);
  if (boards.length === 0) throw noBoard(workspace.checkout);
  // The Python product had boards only in the work tree.
  if (!boards.every(({ ref }) => isInWorkTree(ref))) return joinMigrations([]);
  const runtime = await Promise.all(boards.map(planRuntimeFiles));
  return joinMigrations([...boards.map(planRecords), ...runtime, await planLocalFolder(workspace.checkout)]);
}

export async function migrateBoards(
  workspace: Workspace,
  action: MigrateAction,
  project?: string,
): Promise<Migrations> {
  const { checkout, warnings } = workspace;
  if (action === 'status') {
    const toApply = await planConventions(workspace, project);
    if (isUnfinished(checkout))
      warnings.add('A migration was interrupted. --apply, --relocate or --rollback completes it first.');
    return { toApply, toRelocate: await planRelocation(checkout) };
  }
  return exclusively(checkout, async (lock) => {
    const finished = await finishMigration(lock);
    // A rollback that was killed and run again must not also undo the migration before it.
    if (action === 'rollback') return { undone: finished?.isUndone ? finished.step : await rollBack(lock) };
    const migration = action === 'apply' ? await planConventions(workspace, project) : await planRelocation(checkout);
    await applyMigration(lock, migration);
    return { done: joinMigrations([finished?.isUndone === false ? finished.step : {}, migration]) };
  });
}
