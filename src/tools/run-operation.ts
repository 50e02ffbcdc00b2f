import * as z from 'zod';
import { UsageError } from '../records/board-error.ts';
import { hideSecretNames } from '../store/board.ts';
import { openCheckout, openOwnCheckout } from '../store/checkout.ts';
import type { Result } from '../store/plans.ts';
import { parseArguments, withRepositoryPaths } from './arguments.ts';
import { Call, type Caller } from './call.ts';
import { type Arguments, hasPlans, type Operation } from './operation.ts';

const NEVER_STORED_AS_TEXT = ['session_id', 'context_token'];

function variantName({ selector, variants }: Operation, chosen: unknown): string {
  const names = Object.keys(variants);
  if (!selector) return names[0] ?? '';
  const name = String(chosen || (selector.fallback ?? '')).toLowerCase();
  if (names.includes(name)) return name;
  throw new UsageError(`${selector.name} ${name ? 'must be' : 'is required:'} one of ${names.join(', ')}.`);
}

/** Checks the arguments, makes their paths the repository's, and masks whatever could be written. */
async function prepare(call: Call, operation: Operation, shape: z.ZodRawShape, given: Arguments): Promise<Arguments> {
  const args = withRepositoryPaths(call.checkout, parseArguments(shape, given));
  if (operation.effect === 'reads') return args;
  const { maskDeep } = await import('../records/secrets.ts');
  const { value, masked } = maskDeep(
    Object.fromEntries(Object.entries(args).filter(([name]) => !NEVER_STORED_AS_TEXT.includes(name))),
  );
  if (masked) call.warnings.add('Text that looked like a secret was masked, and is stored nowhere.');
  return { ...args, ...value };
}

async function dispatch(call: Call, operation: Operation, all: Arguments): Promise<Result> {
  const { [operation.selector?.name ?? '']: chosen, ...rest } = all;
  const { apply, ...given } = hasPlans(operation) ? rest : { ...rest, apply: undefined };
  if (apply) {
    const { applyPlan } = await import('./plan-runner.ts');
    return applyPlan(call, operation, String(apply), (name) =>
      prepare(call, operation, z.object(operation.variants[name]?.shape).partial().shape, given),
    );
  }
  const name = variantName(operation, chosen);
  const variant = operation.variants[name];
  if (!variant || !('run' in variant || 'planning' in variant))
    throw new UsageError('apply is required: the plan_id of a preview.');
  const args = await prepare(call, operation, variant.shape, hasPlans(operation) ? given : rest);
  if ('run' in variant) return variant.run(args, call);
  const { previewPlan } = await import('./plan-runner.ts');
  return previewPlan(call, operation, name, variant.planning, args);
}

/** The one way in, for MCP and the CLI alike. */
export async function runOperation(
  operation: Operation,
  { root, ...args }: Arguments,
  caller: Caller,
): Promise<Result> {
  const [only] = Object.values(operation.variants);
  if (only && 'answer' in only) return only.answer(args, caller);
  if (root && typeof root !== 'string') throw new UsageError('root must be a path.');
  const open = operation.makesBoard ? openOwnCheckout : openCheckout;
  const call = new Call(open((root as string | undefined) || (await caller.defaultRoot())), caller);
  const result = hideSecretNames(call.opened, await dispatch(call, operation, args));
  const warnings = [...((result.warnings as string[] | undefined) ?? []), ...call.warnings];
  return {
    ...result,
    ...(call.hasLocked && { root: call.checkout.root }),
    ...(warnings.length > 0 && { warnings }),
  };
}
