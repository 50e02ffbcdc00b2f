import * as z from 'zod';
import type { Board } from '../store/board.ts';
import type { Planner, Result } from '../store/plans.ts';
import type { View } from '../views/write-views.ts';
import type { Call, Caller } from './call.ts';

export type Arguments = Record<string, unknown>;
type Input<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export interface Planning<Request = Arguments> {
  /** Loaded on first use, since planners need the Markdown editors. */
  planner: () => Promise<Planner<Request>>;
  views?: View[];
  /** Keys that both the preview and the applied result carry. */
  facts?: (board: Board) => Result;
  /** What follows from an apply. It runs on the changed board. */
  afterwards?: (board: Board, request: Request) => Promise<Result>;
}

/** One way to call an operation, with exactly the arguments that it can use. */
export type Variant = { shape: z.ZodRawShape } & (
  | { run: (args: Arguments, call: Call) => Promise<Result> }
  | { planning: Planning }
  | { appliesOnly: true }
  /** It takes a host's payload unchecked, finds its own checkout, and never fails. */
  | { answer: (payload: Arguments, caller: Caller) => Promise<Result> }
);

export interface Operation {
  name: string;
  description: string;
  /** The most that it can do: only read, only add, or also change what exists. */
  effect: 'reads' | 'adds' | 'changes';
  idempotent: boolean;
  /** In a submodule it works on the submodule itself, and not on the board of the repository around it. */
  makesBoard?: true;
  /** The argument that chooses a variant. An operation without one has a single variant. */
  selector?: { name: string; fallback?: string };
  variants: Record<string, Variant>;
  /** The arguments that the CLI takes as bare words, in order. */
  positional?: string[];
}

export function direct<Shape extends z.ZodRawShape>(
  shape: Shape,
  run: (args: Input<Shape>, call: Call) => Promise<Result>,
): Variant {
  return { shape, run: (args, call) => run(args as Input<Shape>, call) };
}

/** A variant that previews, and is applied by its plan's id. Its planner gets every argument but `project`. */
export function planned<Shape extends z.ZodRawShape>(
  shape: Shape,
  planning: Planning<Omit<Input<Shape>, 'project'>>,
): Variant {
  return { shape, planning: planning as unknown as Planning };
}

export function hasPlans(operation: Operation): boolean {
  return Object.values(operation.variants).some((variant) => 'planning' in variant);
}

const isRequired = (field: z.core.$ZodType | undefined): boolean =>
  field !== undefined && !(field instanceof z.ZodOptional);

export function requiredOf({ shape }: Variant): string[] {
  return Object.keys(shape).filter((name) => isRequired(shape[name]));
}

/** Every argument of every variant. One is required only when no call can do without it. */
export function fieldsOf(operation: Operation): Record<string, z.ZodType> {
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
