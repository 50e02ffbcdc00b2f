import * as z from 'zod';
import { UsageError } from '../common/errors.ts';
import { syncClaims } from '../entries/clones/share-claims.ts';
import { hideSecretNames } from '../store/board.ts';
import { openCheckout, openOwnCheckout } from '../store/checkout.ts';
import { takeNotices } from '../store/remote/notices.ts';
import { type Caller, Workspace } from '../workspace/workspace.ts';
import { parseArguments, withRepositoryPaths } from './arguments.ts';
import { type Arguments, hasPlans, type Operation, type Planning } from './operation.ts';

/** What any result may carry. `root` names the checkout of a call that may have written. */
export type RunNotes = { root?: string; warnings?: string[] };

const NEVER_STORED_AS_TEXT = ['session_id', 'context_token'];

function chooseVariant({ selector, variants }: Operation, chosen: unknown): string {
  const names = Object.keys(variants);
  if (!selector) return names[0] ?? '';
  const name = String(chosen || (selector.fallback ?? '')).toLowerCase();
  if (names.includes(name)) return name;
  throw new UsageError(`${selector.name} ${name ? 'must be' : 'is required:'} one of ${names.join(', ')}.`);
}

/** Validates the arguments, makes paths relative to the repository, and masks secrets if the call can write. */
async function prepare(
  workspace: Workspace,
  operation: Operation,
  shape: z.ZodRawShape,
  given: Arguments,
): Promise<Arguments> {
  const args = withRepositoryPaths(workspace.checkout, parseArguments(shape, given));
  if (operation.effect === 'reads') return args;
  const { maskDeep } = await import('../records/secrets/mask.ts');
  const { value, masked } = maskDeep(
    Object.fromEntries(Object.entries(args).filter(([name]) => !NEVER_STORED_AS_TEXT.includes(name))),
  );
  if (masked) workspace.warnings.add('Text that looked like a secret was masked, and is stored nowhere.');
  return { ...args, ...value };
}

async function dispatch(workspace: Workspace, operation: Operation, all: Arguments): Promise<object & RunNotes> {
  const { [operation.selector?.name ?? '']: chosen, ...rest } = all;
  const { apply, ...given } = hasPlans(operation) ? rest : { ...rest, apply: undefined };
  if (apply) {
    const { applyPlan } = await import('./plan-runner.ts');
    return applyPlan(workspace, operation, String(apply), (name) =>
      prepare(workspace, operation, z.object(operation.variants[name]?.shape).partial().shape, given),
    );
  }
  if (hasPlans(operation) && (given.plan_id || given.plan_token))
    throw new UsageError('To apply a preview, pass its plan_id as apply.');
  const name = chooseVariant(operation, chosen);
  const { shape = {}, run, planning } = operation.variants[name] ?? {};
  if (!run && !planning) throw new UsageError('apply is required: the plan_id of a preview.');
  const args = await prepare(workspace, operation, shape, hasPlans(operation) ? given : rest);
  if (run) return run(args, workspace);
  const { previewPlan } = await import('./plan-runner.ts');
  return previewPlan(workspace, operation, name, planning as Planning, args);
}

/** Runs an operation. Both the MCP server and the CLI call this. */
export async function runOperation(
  operation: Operation,
  { root, ...args }: Arguments,
  caller: Caller,
): Promise<RunNotes> {
  if (root && typeof root !== 'string') throw new UsageError('root must be a path.');
  const open = operation.makesBoard ? openOwnCheckout : openCheckout;
  const workspace = new Workspace(open((root as string | undefined) || (await caller.defaultRoot())), caller);
  const result = hideSecretNames(workspace.opened, await dispatch(workspace, operation, args));
  // Whatever took the lock may have changed a claim.
  if (workspace.hasLocked) await syncClaims(workspace);
  const notices = [...workspace.opened].flatMap(({ ref }) => takeNotices(ref));
  const warnings = [...(result.warnings ?? []), ...workspace.warnings, ...notices];
  return {
    ...result,
    ...(workspace.hasLocked && { root: workspace.checkout.root }),
    ...(warnings.length > 0 && { warnings }),
  };
}
