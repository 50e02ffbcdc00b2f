import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { plural } from '../../../common/text.ts';
import type { PageCluster } from '../../model.ts';
import { usePage } from '../context.ts';
import { go } from '../route.ts';
import { useCamera, useSize } from './camera.ts';
import { Drawing, type Pointed } from './drawing.tsx';
import { layOut } from './layout.ts';
import { Legend } from './marks.tsx';

interface GraphProps {
  clusters: PageCluster[];
  total: number;
  open?: PageCluster;
}

export function Graph({ clusters, total, open }: GraphProps): VNode {
  const { catalog, route, matching } = usePage();
  const drawing = useRef<SVGSVGElement>(null);
  const [pointed, setPointed] = useState<Pointed>();
  const pinned = catalog.byKey.get(route.record ?? '');
  const size = useSize(drawing);
  const aspect = size.width / size.height || 1;
  const layout = useMemo(
    () => layOut({ catalog, clusters, matching, pinned, aspect }),
    [catalog, clusters, matching, pinned, aspect],
  );
  const focus = layout.islands.find(({ cluster }) => cluster && cluster.key === route.cluster);
  const camera = useCamera(drawing, size, layout.islands, focus);
  const cuts = [
    clusters.length < total && `Showing ${clusters.length} of ${total} clusters.`,
    layout.omitted > 0 && `Search to reach ${plural(layout.omitted, 'more record')}.`,
  ].filter(Boolean);
  const showAll = (): void => (focus ? go({ cluster: '' }) : camera.showAll());
  return (
    <section class="graph" aria-label="Graph">
      <div class="canvas">
        <svg ref={drawing} aria-label="Entries, patterns and hypotheses, by cluster">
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
          {pointed?.text ?? (cuts.join(' ') || 'Point at a link to see why it exists.')}
        </p>
      </div>
      <Legend drawn={layout.nodes.map(({ record }) => record)} />
    </section>
  );
}
