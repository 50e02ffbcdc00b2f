import { ifAny, unique } from '../common/collections.ts';
import type { Arguments, Operation } from '../tools/operation.ts';
import { runOperation } from '../tools/run-operation.ts';
import { operationNamed, type ToolName, type ToolResult } from '../tools/table.ts';

export function requireOperation(name: ToolName): Operation {
  return operationNamed(name) as Operation;
}

/** Runs a tool in a folder, exactly as an MCP client's call would. */
export async function callTool<Name extends ToolName>(
  folder: string,
  name: Name,
  args: Arguments = {},
): Promise<ToolResult<Name>> {
  return (await runOperation(requireOperation(name), args, { defaultRoot: () => folder })) as ToolResult<Name>;
}

/** Previews, and applies the plan if there is one. What the preview warned of is kept. */
export async function applyTool<Name extends ToolName>(
  folder: string,
  name: Name,
  args: Arguments = {},
): Promise<ToolResult<Name>> {
  const previewed = await callTool(folder, name, args);
  if (!('plan_token' in previewed) || !previewed.plan_token) return previewed;
  const applied = await callTool(folder, name, { apply: previewed.plan_token });
  return { ...applied, warnings: ifAny(unique([...(previewed.warnings ?? []), ...(applied.warnings ?? [])])) };
}
