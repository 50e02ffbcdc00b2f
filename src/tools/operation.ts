import * as z from 'zod';
import type { Board } from '../store/board.ts';
import type { Planner } from '../store/writing/plans.ts';
import type { View } from '../views/write-views.ts';
import type { Workspace } from '../workspace/workspace.ts';

export type Arguments = Record<string, unknown>;
type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export interface Planning<Request = Arguments, Result = object, Extra = object> {
  /** Loaded on first use, since planners need the Markdown editors. */
  planner: () => Promise<Planner<Request, Result>>;
  views?: View[];
  /** Fingerprints that both the preview and the applied result carry. */
  facts?: (board: Board) => Record<string, string>;
  /** Runs on the changed board after an apply. What it returns is added to the result. */
  afterwards?: (board: Board, request: Request) => Promise<Extra>;
}

/** What the runner adds to a planner's result. A preview with nothing to apply has a null `plan_token`. */
export type PlanResult<Result> = Result & {
  project: string;
  applied?: boolean;
  plan_id?: string;
  plan_token?: string | null;
};

/** One way to call an operation, with exactly the arguments that it can use. */
export interface Variant<Result = object> {
  shape: z.ZodRawShape;
  /** A variant with neither `run` nor `planning` only applies a plan. */
  run?: (args: Arguments, workspace: Workspace) => Promise<Result>;
  planning?: Planning;
}

export interface Operation<Name extends string = string, Variants = Record<string, Variant>> {
  name: Name;
  description: string;
  /** The most that it can do: only read, only add, or also change what exists. */
  effect: 'reads' | 'adds' | 'changes';
  idempotent: boolean;
  /** In a submodule it works on the submodule itself, and not on the board of the repository around it. */
  makesBoard?: true;
  /** The argument that chooses a variant. An operation without one has a single variant. */
  selector?: { name: string; fallback?: string };
  variants: Variants;
  /** The arguments that the CLI takes as bare words, in order. */
  positional?: string[];
}

/** Keeps an operation's name and the result types of its variants, for `ToolResult`. */
export function defineOperation<const Name extends string, Variants extends Record<string, Variant>>(
  operation: Operation<Name, Variants>,
): Operation<Name, Variants> {
  return operation;
}

export function direct<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (args: Input<Shape>, workspace: Workspace) => Promise<Result>,
): Variant<Result> {
  return { shape, run: (args, workspace) => run(args as Input<Shape>, workspace) };
}

/** A variant that previews, and is applied by its plan's id. Its planner gets every argument but `project`. */
export function planned<Shape extends z.ZodRawShape, Result, Extra = object>(
  shape: Shape,
  planning: Planning<Omit<Input<Shape>, 'project'>, Result, Extra>,
): Variant<PlanResult<Result | (Result & Extra)>> {
  return { shape, planning: planning as unknown as Planning };
}

export const APPLIES_ONLY: Variant<never> = { shape: {} };

export function hasPlans(operation: Operation): boolean {
  return Object.values(operation.variants).some((variant) => variant.planning);
}

const isRequired = (field: z.core.$ZodType | undefined): boolean =>
  field !== undefined && !(field instanceof z.ZodOptional);

export function listRequired({ shape }: Variant): string[] {
  return Object.keys(shape).filter((name) => isRequired(shape[name]));
}

/** Every argument of every variant. One is required only when no call can do without it. */
export function mergeFields(operation: Operation): Record<string, z.ZodType> {
  const { selector, variants } = operation;
  const fields: Record<string, z.ZodType> = {};
  if (selector) {
    const choice = z.enum(Object.keys(variants));
    fields[selector.name] = selector.fallback ? choice.optional() : choice;
  }
  for (const { shape } of Object.values(variants)) {
    for (const [name, field] of Object.entries(shape as Record<string, z.ZodType>)) {
      const isAlwaysNeeded =
        !hasPlans(operation) && Object.values(variants).every((variant) => isRequired(variant.shape[name]));
      fields[name] ??= isAlwaysNeeded || !isRequired(field) ? field : field.optional();
    }
  }
  if (hasPlans(operation)) fields.apply = z.string().optional().describe('plan_id of a preview; enough alone');
  return { ...fields, root: z.string().optional() };
}

export function withoutOptional(field: z.core.$ZodType): z.core.$ZodType {
  return field instanceof z.ZodOptional ? withoutOptional(field.unwrap()) : field;
}
