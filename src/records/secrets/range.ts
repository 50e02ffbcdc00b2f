export type Range = readonly [start: number, end: number];

export const MASK = '[masked]';

/** `ranges` must be in order and apart. */
export function maskRanges(text: string, ranges: readonly Range[]): string {
  let masked = '';
  let position = 0;
  for (const [start, end] of ranges) {
    masked += text.slice(position, start) + MASK;
    position = end;
  }
  return masked + text.slice(position);
}

export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: [number, number][] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
