import type { Result } from '../store/plans.ts';
import type { Arguments, Operation } from '../tools/operation.ts';
import { runOperation } from '../tools/run-operation.ts';
import { operationNamed } from '../tools/table.ts';

export function requireOperation(name: string): Operation {
  const operation = operationNamed(name);
  if (!operation) throw new Error(`No operation is named ${name}.`);
  return operation;
}

/** Runs a tool in a folder, exactly as an MCP client's call would. */
export async function callTool<Shape = Result>(folder: string, name: string, args: Arguments = {}): Promise<Shape> {
  return (await runOperation(requireOperation(name), args, { defaultRoot: () => folder })) as Shape;
}

/** Previews, and applies the plan if there is one. What the preview warned of is kept. */
export async function applyTool(folder: string, name: string, args: Arguments = {}): Promise<Result> {
  const previewed = await callTool(folder, name, args);
  if (!previewed.plan_token) return previewed;
  const applied = await callTool(folder, name, { apply: previewed.plan_token });
  const warnings = new Set([previewed.warnings ?? [], applied.warnings ?? []].flat());
  return warnings.size > 0 ? { ...applied, warnings: [...warnings] } : applied;
}
