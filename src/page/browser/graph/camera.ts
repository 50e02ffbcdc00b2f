import 'd3-transition';
import { select } from 'd3-selection';
import { type ZoomTransform, zoom, zoomIdentity } from 'd3-zoom';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type Island, measureExtent } from './layout.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Camera extends Size {
  transform: ZoomTransform;
  zoomBy: (factor: number) => void;
  showAll: () => void;
}

const CLOSEST_FIT = 2.8;

function frameIslands(islands: Island[], width: number, height: number): ZoomTransform {
  if (islands.length === 0) return zoomIdentity;
  const [across, down] = [measureExtent(islands, 'x'), measureExtent(islands, 'y')];
  const scale = Math.min(CLOSEST_FIT, (width - 24) / across.size, (height - 24) / down.size);
  return zoomIdentity
    .translate(width / 2, height / 2)
    .scale(scale)
    .translate(-across.middle, -down.middle);
}

export function useSize(drawing: RefObject<SVGSVGElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = drawing.current as SVGSVGElement;
    const measure = (): void => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Pans and zooms a drawing. It frames `focus`, or else every island, whenever that or the window changes. */
export function useCamera(
  drawing: RefObject<SVGSVGElement | null>,
  { width, height }: Size,
  islands: Island[],
  focus?: Island,
): Camera {
  const [transform, setTransform] = useState(zoomIdentity);
  const behaviour = useMemo(
    () =>
      zoom<SVGSVGElement, unknown>()
        .scaleExtent([0.05, 8])
        // d3's default extent throws if the graph is unmounted during a transition.
        .extent(function () {
          return [
            [0, 0],
            [this.clientWidth || 1, this.clientHeight || 1],
          ];
        })
        // One finger scrolls the page.
        .filter((event) => (event.touches ? event.touches.length > 1 : !event.button))
        .on('zoom', (event) => setTransform(event.transform)),
    [],
  );
  const surface = () => select(drawing.current as SVGSVGElement);
  const smoothly = () =>
    surface()
      .transition()
      .duration(matchMedia('(prefers-reduced-motion)').matches ? 0 : 350);

  useLayoutEffect(() => void surface().call(behaviour), []);

  // The effect depends on the target's value, so a live update with the same layout keeps the reader's pan and zoom.
  const target = frameIslands(focus ? [focus] : islands, width, height);
  const framedWidth = useRef(0);
  useLayoutEffect(() => {
    if (width === 0) return;
    if (framedWidth.current === width) behaviour.transform(smoothly(), target);
    else behaviour.transform(surface(), target);
    framedWidth.current = width;
  }, [target.toString()]);

  return {
    width,
    height,
    transform,
    zoomBy: (factor) => behaviour.scaleBy(smoothly(), factor),
    showAll: () => behaviour.transform(smoothly(), frameIslands(islands, width, height)),
  };
}
