import { clip } from '../../../common/text.ts';
import type { Point } from './curves.ts';
import type { GraphNode, Island } from './layout.ts';

export interface Label extends Point {
  lines: string[];
  anchor: 'start' | 'middle' | 'end';
}

interface Box extends Point {
  width: number;
  height: number;
}

export const LINE_HEIGHT = 15;
const TITLE_FONT = '600 13px';
const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
const words = new Intl.Segmenter(undefined, { granularity: 'word' });

const family = getComputedStyle(document.body).fontFamily;

function measureWidth(text: string, font: string): number {
  ruler.font = `${font} ${family}`;
  return ruler.measureText(text).width;
}

function wrapInTwoLines(text: string, length: number): string[] {
  if (text.length <= length) return [text];
  const breaks = [...words.segment(text.slice(0, length + 1))].map(({ index }) => index);
  const end = breaks.at(-1) || length;
  return [text.slice(0, end).trim(), clip(text.slice(end).trim(), length)];
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Hands out room on the screen, first come first served, so that no label covers a node or another label. */
export class LabelRoom {
  readonly #taken: Box[];
  readonly #screen: { width: number; height: number };
  readonly #radius: number;

  constructor(screen: { width: number; height: number }, nodes: Point[], radius: number) {
    this.#screen = screen;
    this.#radius = radius;
    this.#taken = nodes.map(({ x, y }) => ({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius }));
  }

  #reserve(lines: string[], font: string, { x, y }: Point, anchor: Label['anchor']): Label | undefined {
    const width = Math.max(...lines.map((line) => measureWidth(line, font))) + 4;
    const height = lines.length * LINE_HEIGHT;
    const box = { x: x - { start: 0, middle: width / 2, end: width }[anchor], y: y - height / 2, width, height };
    const isInside =
      box.x >= 0 && box.y >= 0 && box.x + width <= this.#screen.width && box.y + height <= this.#screen.height;
    if (!isInside || this.#taken.some((other) => overlap(box, other))) return undefined;
    this.#taken.push(box);
    return { lines, anchor, x, y: box.y + LINE_HEIGHT - 4 };
  }

  /** The title, clipped to fit `width`. If no length fits, only the cluster's rank number. */
  forIsland({ title }: Island, top: Point, width: number): Label | undefined {
    const texts = [36, 30, 24, 18, 14, 10].map((length) => clip(title, length));
    const fitting = texts.filter((text) => measureWidth(text, TITLE_FONT) <= width);
    const rank = /^\d+/.exec(title) ?? [];
    for (const text of [...fitting, ...rank]) {
      const label = this.#reserve([text], TITLE_FONT, { x: top.x, y: top.y - 11 }, 'middle');
      if (label) return label;
    }
    return undefined;
  }

  /** The title in lines of `titleLength` if that fits, or else the id. It faces away from the island's middle. */
  forNode({ record, island, x }: GraphNode, at: Point, titleLength: number): Label | undefined {
    const gap = this.#radius * 1.4 + 5;
    const sides = x < island.x - 1 ? [-1, 1] : [1, -1];
    const full = wrapInTwoLines(`${record.id} ${record.title}`.trim(), titleLength);
    const short = [record.id || clip(record.title, 24)];
    for (const lines of titleLength > 0 && record.type !== 'pattern' ? [full, short] : [short]) {
      for (const side of sides) {
        const label = this.#reserve(lines, '12px', { x: at.x + side * gap, y: at.y }, side < 0 ? 'end' : 'start');
        if (label) return label;
      }
      const below = { x: at.x, y: at.y + gap + (lines.length * LINE_HEIGHT) / 2 - 3 };
      const label = this.#reserve(lines, '12px', below, 'middle');
      if (label) return label;
    }
    return undefined;
  }
}
