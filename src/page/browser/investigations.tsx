import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { keysIn } from './catalog.ts';
import { ClusterCard } from './cluster-card.tsx';
import { usePage } from './context.ts';
import { Graph } from './graph/graph.tsx';
import { More, Paged, RecordRow, Section } from './parts.tsx';
import { bestFirst, isFiltered } from './search.ts';

/** The graph draws the clusters that the list shows, which is what keeps it readable on a large board. */
const CLUSTERS_AT_A_TIME = matchMedia('(max-width: 800px)').matches ? 5 : 12;

export function Investigations(): VNode {
  const { catalog, route, matching } = usePage();
  const [count, setCount] = useState(CLUSTERS_AT_A_TIME);
  const found = useMemo(
    () =>
      catalog.clusters.filter((cluster) => catalog.recordsAt(keysIn(cluster)).some((record) => matching.has(record))),
    [catalog, matching],
  );
  const ofRecord = catalog.clustersOf.get(route.record ?? '')?.find((cluster) => found.includes(cluster));
  const open = found.find(({ key }) => key === route.cluster) ?? ofRecord ?? found[0];
  const beyond = open && found.indexOf(open) >= count ? open : undefined;
  const shown = useMemo(() => [...found.slice(0, count), ...(beyond ? [beyond] : [])], [found, count, beyond]);
  return (
    <div class="investigations">
      <div class="ranking">
        {isFiltered(route) && (
          <Section title="Matches" count={matching.size}>
            <Paged
              items={bestFirst([...matching], route)}
              firstCount={6}
              row={(record) => <RecordRow record={record} />}
              empty="No record matches."
            />
          </Section>
        )}
        <Section title="What keeps breaking" count={found.length}>
          {catalog.clusters.length === 0 && (
            <p class="empty">
              Nothing recurs yet. Bugs form a cluster when they share a pattern or are marked as related: name a pattern
              with <code>/board-pattern</code>.
            </p>
          )}
          <ol>
            {shown.map((cluster) => (
              <ClusterCard key={cluster.key} cluster={cluster} isOpen={cluster === open} />
            ))}
          </ol>
          <More left={found.length - shown.length} onClick={() => setCount(count + CLUSTERS_AT_A_TIME)} />
        </Section>
      </div>
      <Graph clusters={shown} total={found.length} open={open} />
    </div>
  );
}
