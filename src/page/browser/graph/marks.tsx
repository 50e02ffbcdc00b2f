import type { VNode } from 'preact';
import { unique } from '../../../common/collections.ts';
import type { PageRecord } from '../../model.ts';
import { getColour, isClosed } from '../catalog.ts';
import { usePage } from '../context.ts';
import { chooseTone, Dot } from '../parts.tsx';
import { type Label, LINE_HEIGHT } from './labels.ts';

function Shape({ type, radius: r }: { type: string; radius: number }): VNode {
  if (type === 'pattern') return <rect x={-r} y={-r} width={2 * r} height={2 * r} rx={r / 3} />;
  if (type === 'hypothesis') return <path d={`M0 ${-1.4 * r}L${1.4 * r} 0L0 ${1.4 * r}L${-1.4 * r} 0z`} />;
  if (type === 'learning') return <path d={`M0 ${-1.2 * r}L${1.2 * r} ${r}H${-1.2 * r}z`} />;
  return <circle r={r} />;
}

export function Mark({ record, radius }: { record: PageRecord; radius: number }): VNode {
  const { catalog } = usePage();
  const { type, lane, state, domain } = record;
  const look = lane
    ? `entry ${isClosed(record) ? 'closed' : ''}`
    : `${type} ${chooseTone(state)} ${state === 'retired' ? state : ''}`;
  return (
    <g class={`mark ${look}`} style={lane && { color: getColour(catalog, domain) }}>
      <Shape type={type} radius={radius} />
      {(state === 'rejected' || state === 'retired') && (
        <path class="cross" d="M-1-1L1 1M1-1L-1 1" transform={`scale(${radius * 0.4})`} />
      )}
    </g>
  );
}

export function LabelText({ label, class: className }: { label: Label; class: string }): VNode {
  return (
    <text class={className} text-anchor={label.anchor}>
      {label.lines.map((line, index) => (
        <tspan key={line} x={label.x} y={label.y + index * LINE_HEIGHT}>
          {line}
        </tspan>
      ))}
    </text>
  );
}

const SHAPES = [
  { name: 'Open', type: 'bug', look: 'entry' },
  { name: 'Closed', type: 'bug', look: 'entry closed' },
  { name: 'Pattern', type: 'pattern', look: 'pattern' },
  { name: 'Hypothesis', type: 'hypothesis', look: 'hypothesis' },
  { name: 'Learning', type: 'learning', look: 'learning' },
];

export function Legend({ drawn }: { drawn: PageRecord[] }): VNode {
  const { catalog, route, href } = usePage();
  const domains = unique(drawn.filter(({ lane }) => lane).map(({ domain }) => domain));
  const coloured = [...catalog.colours.keys()].filter((domain) => domains.includes(domain));
  return (
    <div class="legend">
      <p>
        {SHAPES.map(({ name, type, look }) => (
          <span key={name}>
            <svg viewBox="-8 -8 16 16" class={`mark ${look}`} aria-hidden="true">
              <Shape type={type} radius={5} />
            </svg>
            {name}
          </span>
        ))}
        <span>
          <i class="line" /> Fact
        </span>
        <span>
          <i class="line claimed" /> Belief
        </span>
      </p>
      <p>
        {coloured.map((domain) => (
          <a key={domain} href={href({ domain: route.domain === domain ? '' : domain })}>
            <Dot domain={domain} /> {domain}
          </a>
        ))}
        {coloured.length < domains.length && (
          <span>
            <Dot domain={undefined} /> other
          </span>
        )}
      </p>
    </div>
  );
}
