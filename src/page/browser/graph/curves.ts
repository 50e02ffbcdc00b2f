export interface Point {
  x: number;
  y: number;
}

/** A quadratic curve. */
export type Curve = [from: Point, control: Point, to: Point];

const PIECES = 12;

/** `bend` is the share of its length by which its control point stands aside. */
export function curveBetween(a: Point, b: Point, bend: number): Curve {
  return [a, { x: (a.x + b.x) / 2 + (a.y - b.y) * bend, y: (a.y + b.y) / 2 + (b.x - a.x) * bend }, b];
}

export function toPath([a, control, b]: Curve): string {
  return `M${a.x} ${a.y}Q${control.x} ${control.y} ${b.x} ${b.y}`;
}

function pointAlong([a, control, b]: Curve, share: number): Point {
  const mix = (axis: 'x' | 'y'): number =>
    (1 - share) ** 2 * a[axis] + 2 * share * (1 - share) * control[axis] + share ** 2 * b[axis];
  return { x: mix('x'), y: mix('y') };
}

function distanceToPiece({ x, y }: Point, a: Point, b: Point): number {
  const [across, down] = [b.x - a.x, b.y - a.y];
  const share = Math.min(1, Math.max(0, ((x - a.x) * across + (y - a.y) * down) / (across ** 2 + down ** 2 || 1)));
  return Math.hypot(x - a.x - share * across, y - a.y - share * down);
}

/** The line that passes closest to a point, within `reach`. A browser would give whichever was drawn last. */
export function findNearest<Line extends { curve: Curve }>(
  lines: readonly Line[],
  point: Point,
  reach: number,
): Line | undefined {
  let best: { line?: Line; distance: number } = { distance: reach };
  for (const line of lines) {
    for (let piece = 0; piece < PIECES; piece++) {
      const distance = distanceToPiece(
        point,
        pointAlong(line.curve, piece / PIECES),
        pointAlong(line.curve, (piece + 1) / PIECES),
      );
      if (distance < best.distance) best = { line, distance };
    }
  }
  return best.line;
}
