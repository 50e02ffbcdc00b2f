import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { unique } from '../../../common/collections.ts';
import { isOnBoard, keysIn } from '../catalog.ts';
import { usePage } from '../context.ts';
import { FirstSteps } from '../first-steps.tsx';
import { Graph } from '../graph/graph.tsx';
import { HiddenByFilter, More, Section } from '../lists.tsx';
import { LinkedIds } from '../parts.tsx';
import { isFiltered } from '../route.ts';
import { MatchList } from '../search/matches.tsx';
import { findChosenCluster } from './chosen-cluster.ts';
import { ClusterCard } from './cluster-card.tsx';

/** The graph draws the clusters that the list shows, which is what keeps it readable on a large board. */
const CLUSTERS_AT_A_TIME = matchMedia('(max-width: 800px)').matches ? 5 : 12;
const LEAD = 'A cluster is a set of bugs that look like one problem. Its score says how much it deserves a look.';
const HAS_CHANGED = 'This cluster has gained or lost entries since the link was made.';

export function Investigations(): VNode {
  const { catalog, route, matching, href } = usePage();
  const [count, setCount] = useState(CLUSTERS_AT_A_TIME);
  // Only the record that the view opens with picks a card. One that is opened later must move nothing.
  const [landedOn] = useState(route.record ?? '');
  const found = useMemo(
    () =>
      catalog.clusters.filter((cluster) => catalog.recordsAt(keysIn(cluster)).some((record) => matching.has(record))),
    [catalog, matching],
  );
  const chosen = findChosenCluster(catalog, route);
  const ofRecord = catalog.clustersOf.get(landedOn)?.find((cluster) => found.includes(cluster));
  const open = route.cluster ? chosen : (ofRecord ?? found[0]);
  const shown = useMemo(() => unique([...found.slice(0, count), ...(open ? [open] : [])]), [found, count, open]);
  const all = unique([...found, ...shown]).length;
  if (!catalog.records.some(isOnBoard) && !isFiltered(route)) return <FirstSteps />;
  return (
    <div class={isFiltered(route) ? 'investigations filtered' : 'investigations'}>
      <div class="ranking">
        {route.cluster && !chosen && (
          <p class="callout warn" role="status">
            The cluster that this link named no longer exists.{' '}
            {route.with && <LinkedIds text={`It held ${route.with.replaceAll(' ', ', ')}.`} />}
          </p>
        )}
        {isFiltered(route) && <MatchList />}
        <Section
          title={isFiltered(route) ? 'Clusters that hold a match' : 'What keeps breaking'}
          lead={isFiltered(route) ? undefined : LEAD}
          count={found.length}
        >
          {catalog.clusters.length === 0 && (
            <p class="empty">
              No entries recur yet. Bugs form a cluster when they share a pattern or are marked as related: name a
              pattern with <code>/board-pattern</code>, or start from{' '}
              <a href={href({ view: 'history' })}>git history</a>.
            </p>
          )}
          <ol>
            {shown.map((cluster) => (
              <ClusterCard
                key={cluster.key}
                cluster={cluster}
                isOpen={cluster === open}
                isChosen={cluster === chosen}
                notice={cluster === chosen && cluster.key !== route.cluster ? HAS_CHANGED : undefined}
              />
            ))}
          </ol>
          <More left={all - shown.length} onClick={() => setCount(count + CLUSTERS_AT_A_TIME)} />
          <HiddenByFilter count={catalog.clusters.length - all} />
        </Section>
      </div>
      <Graph clusters={shown} total={all} open={open} chosen={chosen} />
    </div>
  );
}
