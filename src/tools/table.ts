import type { Operation, Variant } from './operation.ts';
import * as boards from './operations/boards.ts';
import { claim, release } from './operations/claims.ts';
import * as entries from './operations/entries.ts';
import { capture, forget, promote } from './operations/findings.ts';
import { hypotheses, outcomes } from './operations/hypotheses.ts';
import { patterns } from './operations/patterns.ts';
import { context, insights } from './operations/recall.ts';
import { session } from './operations/sessions.ts';
import type { RunNotes } from './run-operation.ts';

/** Every operation. The MCP tools, the CLI's commands and the tool reference all come from here. */
export const OPERATIONS = [
  ...[context, insights, capture, promote, forget],
  ...[entries.list, entries.get, entries.create, entries.update, entries.remember],
  ...[patterns, hypotheses, outcomes, claim, release],
  ...[boards.status, boards.listProjects, boards.init, boards.rebuild, boards.graph, session],
];

type AnyOperation = (typeof OPERATIONS)[number];
type VariantResult<Each> = Each extends Variant<infer Result> ? Result : never;
type Results = { [Each in AnyOperation as Each['name']]: VariantResult<Each['variants'][keyof Each['variants']]> };

export type ToolName = keyof Results;
export type ToolResult<Name extends ToolName> = Results[Name] & RunNotes;

export function operationNamed(name: string): Operation | undefined {
  return OPERATIONS.find((operation) => operation.name === name);
}
