import type { Stats } from 'node:fs';

/** What a stat said when a file or folder was read. While it says the same, the content is the same. */
export type Stamp = readonly [ctimeMs: number, mtimeMs: number, size: number, inode: number];

/** More than one tick of a file system's clock, unless it keeps only whole seconds. */
export const TICK_MS = 20;

export const UNKNOWN_STAMP: Stamp = [-1, -1, -1, -1];

/**
 * Call it before the read. A file that changed within the last tick of the file system's clock gets UNKNOWN_STAMP,
 * since a second change in that tick would leave its times the same.
 */
export function takeStamp(stats: Stats): Stamp {
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : TICK_MS;
  if (Math.abs(Date.now() - stats.ctimeMs) < tickMs) return UNKNOWN_STAMP;
  return [stats.ctimeMs, stats.mtimeMs, stats.size, stats.ino];
}

export function isUnchanged(stamp: Stamp, stats: Stats): boolean {
  return stamp[0] === stats.ctimeMs && stamp[1] === stats.mtimeMs && stamp[2] === stats.size && stamp[3] === stats.ino;
}
