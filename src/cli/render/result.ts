import type { RunNotes } from '../../tools/run-operation.ts';
import type { ToolName, ToolResult } from '../../tools/table.ts';
import { paragraphs } from '../terminal.ts';
import { NOTHING_TO_PROMOTE } from './promotion.ts';
import { RENDERERS } from './tools.ts';

type CommonKeys = RunNotes & { total?: number; next_cursor?: string; plan_token?: string | null };

/** Keys that only a program has a use for. `--json` shows them. */
const FOR_PROGRAMS =
  /^(?:warnings|root|cache|plan_id|plan_token|writes_canonical|next_cursor|total)$|(?:source|inventory|claim)_fingerprint$/;

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null || value === '') return true;
  return typeof value === 'object' && Object.keys(value).length === 0;
}

/** Any result as indented `key: value` lines. */
function outline(value: unknown, indent = ''): string {
  const isFlat = (item: unknown): boolean => [item].flat().every((part) => typeof part !== 'object');
  const flat = (item: unknown): string => [item].flat().join(', ').replaceAll('\n', `\n${indent}  `);
  if (Array.isArray(value))
    return value.map((item) => `${indent}- ${outline(item, `${indent}  `).trimStart()}`).join('\n');
  if (!value || typeof value !== 'object') return indent + String(value);
  return Object.entries(value)
    .filter(([key, item]) => !FOR_PROGRAMS.test(key) && !isEmpty(item))
    .map(([key, item]) => `${indent}${key}:${isFlat(item) ? ` ${flat(item)}` : `\n${outline(item, `${indent}  `)}`}`)
    .join('\n');
}

export function warningLines(warnings: readonly string[] = []): string {
  return warnings.map((warning) => `Note: ${warning}`).join('\n');
}

export function renderResult<Name extends ToolName>(tool: Name, result: ToolResult<Name>): string {
  const { total, next_cursor, plan_token }: CommonKeys = result as ToolResult<ToolName>;
  const text = RENDERERS[tool]?.(result) ?? outline(result);
  const canApply = Boolean(plan_token) && text !== NOTHING_TO_PROMOTE;
  return paragraphs(
    text,
    next_cursor && `${total} in all. For the next page add --cursor ${next_cursor}`,
    canApply && `This is a preview. To apply it, add --yes, or run the command with --apply ${plan_token}`,
    warningLines(result.warnings),
  );
}
