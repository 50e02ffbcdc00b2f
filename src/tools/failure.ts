import { BoardError, codeOf, explainSystemError, messageOf } from '../records/board-error.ts';

/** How any failure reads to the caller. */
export function failureText(error: unknown): string {
  if (error instanceof BoardError) return `Error: ${error.message}`;
  if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) return `Internal error: ${messageOf(error)}`;
  return `Error: cannot use ${(error as NodeJS.ErrnoException).path ?? 'a file'}: ${explainSystemError(error)}.`;
}
