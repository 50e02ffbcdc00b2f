import { BoardError } from '../records/board-error.ts';
import { canonicalJson } from '../records/digest.ts';
import type { Board } from '../store/board.ts';
import { Draft } from '../store/draft.ts';
import { loadPlan, type Planner, type Result, replan, savePlan } from '../store/plans.ts';
import type { Call } from './call.ts';
import type { Arguments, Operation, Planning } from './operation.ts';

/** What a plan keeps: the variant that made it, and its arguments. */
interface Request {
  variant: string;
  args: Arguments;
}

/** Plans without writing a record, and keeps the request so that its id alone can apply it. */
export async function preview<Args>(
  board: Board,
  operation: string,
  variant: string,
  planner: Planner<Args>,
  args: Args,
): Promise<Result> {
  const draft = new Draft(board);
  const plan = await planner(draft, args);
  if ('settled' in plan) return { ...plan.settled, writes_canonical: false, plan_token: null };
  const plan_id = savePlan(operation, { variant, args }, draft, plan);
  return { ...plan.preview, writes_canonical: false, plan_id, plan_token: plan_id };
}

function headOf(operation: Operation, variant: string, project: string): Result {
  return { project, action: operation.selector ? variant : undefined };
}

export async function previewPlan(
  call: Call,
  operation: Operation,
  variant: string,
  planning: Planning,
  given: Arguments,
): Promise<Result> {
  const { project, ...args } = given;
  const id = args.hypothesis_id ?? args.entry_id;
  const board = await call.board({ project: project as string | undefined, id: id as string | undefined });
  const previewed = await preview(board, operation.name, variant, await planning.planner(), args);
  return { ...headOf(operation, variant, board.project), ...previewed, ...planning.facts?.(board) };
}

/** `repeated` parses the arguments that came with the id. They may restate the preview's, and not differ from them. */
export async function applyPlan(
  call: Call,
  operation: Operation,
  id: string,
  repeated: (variant: string) => Promise<Arguments>,
): Promise<Result> {
  const saved = loadPlan<Request>(call.checkout, operation.name, id);
  const { variant, args } = saved.request;
  const chosen = operation.variants[variant];
  if (!chosen || !('planning' in chosen))
    throw new BoardError('plan_stale: another release made that plan. Preview again.');
  const previewed: Arguments = { ...args, project: saved.project };
  const [differs] =
    Object.entries(await repeated(variant)).find(
      ([name, value]) => canonicalJson(value) !== canonicalJson(previewed[name]),
    ) ?? [];
  if (differs)
    throw new BoardError(`plan_stale: ${differs} is not what the preview had. Pass apply alone, or preview again.`);

  const { planning } = chosen;
  const planner = await planning.planner();
  const outcome = await call.write(
    { project: saved.project },
    async (draft) => {
      const plan = await replan(draft, { ...saved, request: args }, planner);
      return 'settled' in plan ? { applied: false, ...plan.settled } : { applied: true, ...plan.applied };
    },
    { views: planning.views },
  );
  const board = call.written as Board;
  return {
    ...headOf(operation, variant, saved.project),
    ...outcome,
    plan_id: id,
    ...planning.facts?.(board),
    ...(await planning.afterwards?.(board, args)),
  };
}
