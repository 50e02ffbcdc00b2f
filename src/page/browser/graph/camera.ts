import 'd3-transition';
import { select } from 'd3-selection';
import { type ZoomTransform, zoom, zoomIdentity } from 'd3-zoom';
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Size } from '../use-size.ts';
import type { Point } from './curves.ts';
import { type Island, measureExtent } from './layout.ts';

export interface Camera extends Size {
  transform: ZoomTransform;
  zoomBy: (factor: number) => void;
  showAll: () => void;
}

const CLOSEST_FIT = 2.8;
/** Room beside a mark for its label. */
const MARGIN = 170;

function frameIslands(islands: Island[], width: number, height: number): ZoomTransform {
  if (islands.length === 0) return zoomIdentity;
  const [across, down] = [measureExtent(islands, 'x'), measureExtent(islands, 'y')];
  const scale = Math.min(CLOSEST_FIT, (width - 24) / across.size, (height - 24) / down.size);
  return zoomIdentity
    .translate(width / 2, height / 2)
    .scale(scale)
    .translate(-across.middle, -down.middle);
}

/** The same view, moved sideways just enough to show one of these places. */
function slideToShow(view: ZoomTransform, places: readonly Point[], width: number): ZoomTransform {
  const limit = width - Math.min(MARGIN, width / 2);
  const overshoots = places.map(({ x }) => view.applyX(x) - limit).filter((overshoot) => overshoot >= -limit);
  return view.translate(-Math.max(0, overshoots.length > 0 ? Math.min(...overshoots) : 0) / view.k, 0);
}

interface Subject {
  islands: Island[];
  focus?: Island;
  /** Where the open record is drawn. */
  marked: Point[];
}

/**
 * Pans and zooms a drawing. It frames `focus`, or else every island, whenever that changes. A new size frames it
 * again only if the reader has not moved it.
 */
export function useCamera(drawing: RefObject<SVGSVGElement | null>, { width, height }: Size, subject: Subject): Camera {
  const { islands, focus, marked } = subject;
  const [transform, setTransform] = useState(zoomIdentity);
  const isByHand = useRef(false);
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
        .on('zoom', (event) => {
          isByHand.current ||= Boolean(event.sourceEvent);
          setTransform(event.transform);
        }),
    [],
  );
  const surface = () => select(drawing.current as SVGSVGElement);
  const smoothly = () =>
    surface()
      .transition()
      .duration(matchMedia('(prefers-reduced-motion)').matches ? 0 : 350);

  useLayoutEffect(() => void surface().call(behaviour), []);

  // The effect depends on values, so a live update with the same layout keeps the reader's pan and zoom.
  const framed = focus ? [focus] : islands;
  const shape = framed.map(({ x, y, r }) => [x, y, r]).join();
  const last = useRef({ shape: '', width: 0 });
  useLayoutEffect(() => {
    if (width === 0) return;
    if (last.current.shape !== shape) isByHand.current = false;
    const target = isByHand.current ? slideToShow(transform, marked, width) : frameIslands(framed, width, height);
    if (last.current.width === width) behaviour.transform(smoothly(), target);
    else behaviour.transform(surface(), target);
    last.current = { shape, width };
  }, [shape, width, height]);

  return {
    width,
    height,
    transform,
    zoomBy: (factor) => {
      isByHand.current = true;
      behaviour.scaleBy(smoothly(), factor);
    },
    showAll: () => {
      isByHand.current = false;
      behaviour.transform(smoothly(), frameIslands(islands, width, height));
    },
  };
}
