import { BoardError, explainSystemError, getErrorCode, getMessage } from './errors.ts';

/** The message that a user or an agent sees for a thrown error. */
export function failureText(error: unknown): string {
  if (error instanceof BoardError) return `Error: ${error.message}`;
  if (!/^E[A-Z]+$/.test(getErrorCode(error) ?? '')) return `Internal error: ${getMessage(error)}`;
  return `Error: cannot use ${(error as NodeJS.ErrnoException).path ?? 'a file'}: ${explainSystemError(error)}.`;
}
