import type { Operation } from './operation.ts';
import { boardOperations } from './operations/boards.ts';
import { claimOperations } from './operations/claims.ts';
import { entryOperations } from './operations/entries.ts';
import { findingOperations } from './operations/findings.ts';
import { hypothesisOperations } from './operations/hypotheses.ts';
import { patternOperations } from './operations/patterns.ts';
import { recallOperations } from './operations/recall.ts';
import { sessionOperations } from './operations/sessions.ts';

/** Every operation. The MCP tools, the CLI's commands and the tool reference all come from here. */
export const OPERATIONS: readonly Operation[] = [
  ...recallOperations,
  ...findingOperations,
  ...entryOperations,
  ...patternOperations,
  ...hypothesisOperations,
  ...claimOperations,
  ...boardOperations,
  ...sessionOperations,
];

export function operationNamed(name: string): Operation | undefined {
  return OPERATIONS.find((operation) => operation.name === name);
}
