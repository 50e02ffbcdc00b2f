/** A failure that the caller can mend. Its message says what was wrong and what to do. */
export class BoardError extends Error {}

/** The call itself is malformed, whatever the board holds. */
export class UsageError extends BoardError {}

/** Another session holds the entry. */
export class ClaimedError extends BoardError {}

export function getMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed file or process call, such as `ENOENT`. */
export function getErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function explainSystemError(error: unknown): string {
  const code = getErrorCode(error) ?? '';
  if (code === 'ENOSPC' || code === 'EDQUOT') return `the disk is full, ${code}`;
  return ['EROFS', 'EACCES', 'EPERM'].includes(code) ? `it is read-only, ${code}` : getMessage(error);
}

/** Turns a BoardError into undefined, and passes its message to `onProblem`. Other errors are rethrown. */
export function orUnusable<Value>(read: () => Value, onProblem?: (cause: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof BoardError)) throw error;
    onProblem?.(error.message);
    return undefined;
  }
}
