/** Whether the user has turned something off with this variable of the environment. */
export function isSwitchedOff(variable: string): boolean {
  return /^\s*(?:off|0|false|no)\s*$/i.test(process.env[variable] ?? '');
}

/** Set for one host process, as in CI or for a sensitive task. Tools still work. */
export function areHooksOff(): boolean {
  return isSwitchedOff('ENGINEERING_BOARD');
}
