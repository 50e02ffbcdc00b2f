import type { VNode } from 'preact';
import type { PageLink, PageRecord } from '../../model.ts';
import { isOnBoard } from '../catalog.ts';
import { usePage } from '../context.ts';
import { routeToCluster } from '../investigations/chosen-cluster.ts';
import { Paged } from '../lists.tsx';
import { RecordRow } from '../parts.tsx';
import { NO_FILTERS, type Route } from '../route.ts';

/** It drops the filters, which could hide the card or most of it. */
export function CardLink({ to, title }: { to: Route; title: string }): VNode {
  return (
    <a href={usePage().href({ ...NO_FILTERS, record: '', ...to })} data-to-card>
      {title}
    </a>
  );
}

export function Connections({ record }: { record: PageRecord }): VNode | null {
  const { catalog } = usePage();
  const otherEnd = ({ from, to }: PageLink) => catalog.byKey.get(from === record.key ? to : from);
  const links = (catalog.linksOf.get(record.key) ?? []).filter(otherEnd);
  const trouble = catalog.troubleOf.get(record.key);
  if (!isOnBoard(record) && links.length === 0 && !trouble) return null;
  const row = (link: PageLink): VNode => (
    <>
      <RecordRow record={otherEnd(link) as PageRecord}>
        <span class={link.isConclusion ? 'badge accent' : 'badge'}>{link.isConclusion ? 'belief' : 'fact'}</span>
      </RecordRow>
      <p class="note">{link.why}</p>
    </>
  );
  return (
    <section class="connections">
      <h3>Links</h3>
      {catalog.clustersOf.get(record.key)?.map((cluster) => (
        <p key={cluster.key}>
          In the cluster <CardLink to={routeToCluster(cluster)} title={cluster.title} />
        </p>
      ))}
      {trouble?.map(({ key, title }) => (
        <p key={key}>
          In the recurring trouble <CardLink to={{ view: 'history', trouble: key }} title={title} />
        </p>
      ))}
      <Paged items={links} firstCount={10} row={row} empty={trouble ? undefined : 'Nothing links to it.'} />
    </section>
  );
}
