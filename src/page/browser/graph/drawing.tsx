import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { PageCluster } from '../../model.ts';
import { usePage } from '../context.ts';
import { routeToCluster } from '../investigations/chosen-cluster.ts';
import type { Camera } from './camera.ts';
import { type Curve, type Point, toPath } from './curves.ts';
import { LabelRoom } from './labels.ts';
import { type GraphNode, type Island, type Layout, SPACING } from './layout.ts';
import { LabelText, Mark } from './marks.tsx';
import type { Pointed } from './pointing.ts';

interface DrawingProps {
  layout: Layout;
  camera: Camera;
  open?: PageCluster;
  pointed?: Pointed;
  onPoint: (pointed?: Pointed) => void;
}

/** Ids, and then titles, are drawn once nodes are this many pixels apart. */
const [ROOM_FOR_IDS, ROOM_FOR_TITLES] = [26, 40];

export function Drawing({ layout, camera, open, pointed, onPoint }: DrawingProps): VNode {
  const { route, matching, href } = usePage();
  const { transform } = camera;
  const at = ({ x, y }: Point): Point => ({ x: transform.applyX(x), y: transform.applyY(y) });
  const spacing = SPACING * transform.k;
  const radius = Math.min(11, Math.max(2, spacing * 0.26));
  const isOpen = (island: Island): boolean => open !== undefined && island.cluster === open;

  const labels = useMemo(() => {
    const room = new LabelRoom(camera, layout.nodes.map(at), radius);
    const titles = layout.islands.map((island) =>
      room.forIsland(island, at({ x: island.x, y: island.y - island.shore }), 3 * island.r * transform.k),
    );
    const weight = ({ record, island }: GraphNode): number => 2 * Number(isOpen(island)) + Number(!record.lane);
    const ofNodes = layout.nodes
      .filter(({ record }) => spacing >= ROOM_FOR_IDS && matching.has(record))
      .sort((a, b) => weight(b) - weight(a))
      .map((node) => {
        const isCrowded = node.island.shore > 3 * SPACING && spacing < 3 * ROOM_FOR_TITLES;
        const wantsTitle =
          spacing >= ROOM_FOR_TITLES && !isCrowded && (isOpen(node.island) || spacing > 2 * ROOM_FOR_TITLES);
        return room.forNode(node, at(node), wantsTitle ? Math.min(40, 15 + Math.floor(spacing / 4)) : 0);
      });
    return { titles, ofNodes };
  }, [layout, transform, camera.width, camera.height, open]);

  const active = pointed?.key ?? route.record;
  // Out of the tab order, because keyboard users reach a cluster through the ranked list.
  const linkToCluster = (island: Island, shape: VNode, name?: string): VNode =>
    island.cluster ? (
      <a
        class={isOpen(island) ? 'island open' : 'island'}
        href={href(routeToCluster(island.cluster))}
        aria-label={name}
        tabindex={-1}
        data-caption={island.title}
      >
        {shape}
      </a>
    ) : (
      <g class="island loose">{shape}</g>
    );
  return (
    <>
      {layout.islands.map((island) =>
        linkToCluster(
          island,
          <circle cx={at(island).x} cy={at(island).y} r={island.shore * transform.k} />,
          island.title,
        ),
      )}
      {layout.lines.map((line, index) => {
        const { link, from, to, curve } = line;
        const isLit = pointed?.line ? line === pointed.line : link.from === active || link.to === active;
        const atRest = from.island !== to.island || from.island.shore > 3 * SPACING ? 'faint' : '';
        const look = `link ${link.isConclusion ? 'claimed' : ''} ${isLit ? 'lit' : atRest}`;
        return <path key={index} class={look} d={toPath(curve.map(at) as Curve)} />;
      })}
      {layout.nodes.map((node) => {
        const { record, island } = node;
        const { x, y } = at(node);
        const name = `${record.id} ${record.title}`.trim();
        const target = { key: record.key, text: `${name} · ${record.state.replaceAll('_', ' ')}` };
        return (
          <a
            key={`${island.title} ${record.key}`}
            class={matching.has(record) ? 'node' : 'node unmatched'}
            href={href({ record: record.key })}
            aria-label={name}
            tabindex={isOpen(island) || !open ? 0 : -1}
            onFocus={() => onPoint(target)}
            onBlur={() => onPoint()}
            data-caption={target.text}
            data-key={record.key}
          >
            <g transform={`translate(${x} ${y})`}>
              <circle class={record.key === active ? 'ring lit' : 'ring'} r={radius * 1.4 + 2} />
              <Mark record={record} radius={radius} />
            </g>
          </a>
        );
      })}
      {labels.titles.map(
        (label, index) =>
          label && linkToCluster(layout.islands[index] as Island, <LabelText label={label} class="island-title" />),
      )}
      {labels.ofNodes.map((label, index) => label && <LabelText key={index} label={label} class="node-label" />)}
    </>
  );
}
