import { ifAny, unique } from '../common/collections.ts';
import type { Arguments, Operation } from '../tools/operation.ts';
import { runOperation } from '../tools/run-operation.ts';
import { operationNamed, type ToolName, type ToolResult } from '../tools/table.ts';
import type { TroubleList } from './render/trouble.ts';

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

export async function listTrouble(folder: string, args: Arguments): Promise<TroubleList> {
  return (await callTool(folder, 'board_patterns', { action: 'trouble', ...args })) as TroubleList;
}

/** Previews, then applies the plan if there is one. The result has the warnings of both calls. */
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
