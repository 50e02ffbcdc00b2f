import { useRef, useState } from 'preact/hooks';
import type { Camera } from './camera.ts';
import { findNearest } from './curves.ts';
import type { GraphLine, Layout } from './layout.ts';

/** What the pointer or the keyboard is on. */
export interface Pointed {
  text: string;
  key?: string;
  line?: GraphLine;
}

/** How many pixels from a line still count as on it. */
const REACH = { mouse: 8, finger: 16 };

/** Finds what a pointer means: a mark, else the nearest line, else a cluster. The handlers go on the drawing. */
export function usePointing({ lines }: Layout, { transform }: Camera) {
  const [pointed, setPointed] = useState<Pointed>();
  const isTapOnLine = useRef(false);
  const identify = ({ target, currentTarget, clientX, clientY, pointerType }: PointerEvent): Pointed | undefined => {
    const { caption, key } = (target as Element).closest<SVGElement>('[data-caption]')?.dataset ?? {};
    const { left, top } = (currentTarget as Element).getBoundingClientRect();
    const point = { x: transform.invertX(clientX - left), y: transform.invertY(clientY - top) };
    const reach = REACH[pointerType === 'touch' ? 'finger' : 'mouse'] / transform.k;
    const line = key || (target as Element).closest('text') ? undefined : findNearest(lines, point, reach);
    const text = line?.link.why ?? caption;
    return text ? { text, key, line } : undefined;
  };
  const follow = (event: PointerEvent): void => {
    const now = identify(event);
    isTapOnLine.current = event.pointerType === 'touch' && now?.line !== undefined;
    setPointed((known) => (known?.text === now?.text && known?.line === now?.line ? known : now));
  };
  const handlers = {
    onPointerDown: follow,
    onPointerMove: (event: PointerEvent) => event.buttons === 0 && follow(event),
    // A finger leaves as soon as it has tapped, and the reason must stay.
    onPointerLeave: ({ pointerType }: PointerEvent) => pointerType !== 'touch' && setPointed(undefined),
    onClickCapture: (event: MouseEvent) => {
      if (isTapOnLine.current) event.preventDefault();
      isTapOnLine.current = false;
    },
  };
  return { pointed, setPointed, handlers };
}
