import { canonicalJson } from '../common/digest.ts';
import { BoardError } from '../common/errors.ts';
import type { Board } from '../store/board.ts';
import { Draft } from '../store/writing/draft.ts';
import { loadPlan, type Planner, replan, savePlan } from '../store/writing/plans.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Arguments, Operation, Planning } from './operation.ts';

/** What a plan keeps: the variant that made it, and its arguments. */
interface Request {
  variant: string;
  args: Arguments;
}

/** Plans without writing a record, and keeps the request so that its id alone can apply it. */
export async function preview<Args, Result>(
  board: Board,
  operation: string,
  variant: string,
  planner: Planner<Args, Result>,
  args: Args,
): Promise<Result & { writes_canonical: false; plan_id?: string; plan_token: string | null }> {
  const draft = new Draft(board);
  const plan = await planner(draft, args);
  if ('settled' in plan) return { ...plan.settled, writes_canonical: false, plan_token: null };
  const plan_id = savePlan(operation, { variant, args: { ...args, ...plan.pinned } }, draft, plan);
  return { ...plan.preview, writes_canonical: false, plan_id, plan_token: plan_id };
}

function describeRequest(operation: Operation, variant: string, project: string): { project: string; action?: string } {
  return { project, action: operation.selector ? variant : undefined };
}

export async function previewPlan(
  workspace: Workspace,
  operation: Operation,
  variant: string,
  planning: Planning,
  given: Arguments,
): Promise<object> {
  const { project, ...args } = given;
  const id = args.hypothesis_id ?? args.entry_id;
  const board = await workspace.board({ project: project as string | undefined, id: id as string | undefined });
  const previewed = await preview(board, operation.name, variant, await planning.planner(), args);
  return { ...describeRequest(operation, variant, board.project), ...previewed, ...planning.facts?.(board) };
}

/** Applies a saved plan. `parseRepeated` gives any other arguments of the call, which must equal the preview's. */
export async function applyPlan(
  workspace: Workspace,
  operation: Operation,
  id: string,
  parseRepeated: (variant: string) => Promise<Arguments>,
): Promise<object> {
  const saved = loadPlan<Request>(workspace.checkout, operation.name, id);
  const { variant, args } = saved.request;
  const planning = operation.variants[variant]?.planning;
  if (!planning) throw new BoardError('plan_stale: another release made that plan. Preview again.');
  const previewed: Arguments = { ...args, project: saved.project };
  const repeated = await parseRepeated(variant);
  const differs = Object.keys(repeated).find(
    (name) => canonicalJson(repeated[name]) !== canonicalJson(previewed[name]),
  );
  if (differs)
    throw new BoardError(`plan_stale: ${differs} is not what the preview had. Pass apply alone, or preview again.`);

  const planner = await planning.planner();
  const outcome = await workspace.write(
    { project: saved.project },
    async (draft) => {
      const plan = await replan(draft, { ...saved, request: args }, planner);
      return 'settled' in plan
        ? { applied: false, ...plan.settled, disposition: 'already_applied' }
        : { applied: true, ...plan.applied };
    },
    { views: planning.views },
  );
  const board = workspace.written as Board;
  return {
    ...describeRequest(operation, variant, saved.project),
    ...outcome,
    plan_id: id,
    ...planning.facts?.(board),
    ...(await planning.afterwards?.(board, args)),
  };
}
