import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { PageCluster } from '../../model.ts';
import { usePage } from '../context.ts';
import { go } from '../route.ts';
import { useSize } from '../use-size.ts';
import { useCamera } from './camera.ts';
import { Drawing } from './drawing.tsx';
import { layOut } from './layout.ts';
import { Legend } from './marks.tsx';
import { usePointing } from './pointing.ts';

interface GraphProps {
  clusters: PageCluster[];
  total: number;
  open?: PageCluster;
  /** The one that the route names, which is framed. */
  chosen?: PageCluster;
}

export function Graph({ clusters, total, open, chosen }: GraphProps): VNode {
  const { catalog, route, matching } = usePage();
  const drawing = useRef<SVGSVGElement>(null);
  const pinned = catalog.find(route.record ?? '');
  const size = useSize(drawing);
  // It is measured once, so that opening the panel moves no mark.
  const aspect = useMemo(() => size.width / size.height || 1, [size.width > 0]);
  const layout = useMemo(
    () => layOut({ catalog, clusters, matching, pinned, aspect }),
    [catalog, clusters, matching, pinned, aspect],
  );
  const focus = chosen && layout.islands.find(({ cluster }) => cluster === chosen);
  const marked = layout.nodes.filter(({ record }) => record === pinned);
  const camera = useCamera(drawing, size, { islands: layout.islands, focus, marked });
  const { pointed, setPointed, handlers } = usePointing(layout, camera);
  const cuts = [
    clusters.length < total && `Showing ${clusters.length} of ${total} clusters.`,
    layout.omitted > 0 && `Search to reach ${plural(layout.omitted, 'more record')}.`,
  ].filter(Boolean);
  const showAll = (): void => (focus ? go({ cluster: '', with: '' }) : camera.showAll());
  return (
    <section class="graph" aria-label="Graph">
      <div class="canvas">
        <svg ref={drawing} aria-label="Entries, patterns and hypotheses, by cluster" {...handlers}>
          {camera.width > 0 && <Drawing {...{ layout, camera, open, pointed }} onPoint={setPointed} />}
        </svg>
        <div class="zoom">
          <button type="button" aria-label="Zoom in" onClick={() => camera.zoomBy(1.6)}>
            +
          </button>
          <button type="button" aria-label="Zoom out" onClick={() => camera.zoomBy(1 / 1.6)}>
            −
          </button>
          <button type="button" onClick={showAll}>
            Show all
          </button>
        </div>
        <p class={pointed ? 'caption pointed' : 'caption'}>
          {pointed?.text ?? (cuts.join(' ') || 'Point at a line, or tap it, to see why it exists.')}
        </p>
      </div>
      <Legend drawn={layout.nodes.map(({ record }) => record)} />
    </section>
  );
}
