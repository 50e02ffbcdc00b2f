let isServer = false;
let executable: string | undefined;

/** Says that this process lives on between calls, so work can be left to finish in the background. */
export function markServing(): void {
  isServer = true;
}

export function isServing(): boolean {
  return isServer;
}

/** Says how this program can start itself again, for work that is to go on without this process. */
export function setExecutable(path: string): void {
  executable = path;
}

export function getExecutable(): string | undefined {
  return executable;
}
