let isServer = false;

/** Says that this process lives on between calls, so work can be left to finish in the background. */
export function markServing(): void {
  isServer = true;
}

export function isServing(): boolean {
  return isServer;
}
