import { indexBy } from '../../../common/collections.ts';
import type { PageCluster } from '../../model.ts';
import type { Catalog } from '../catalog.ts';
import type { Route } from '../route.ts';

const MEMBERS_IN_A_LINK = 3;

/** A group's key changes with its members, so a link names a few of them too. */
export function routeToCluster({ key, members }: PageCluster): Route {
  return { view: 'investigations', cluster: key, with: members.slice(0, MEMBERS_IN_A_LINK).join(' ') };
}

/** The cluster that the route names or, when none has that key now, the one that holds most of its members. */
export function findChosenCluster(catalog: Catalog, route: Route): PageCluster | undefined {
  if (!route.cluster) return undefined;
  const exact = catalog.clusters.find(({ key }) => key === route.cluster);
  const holders = [...indexBy(route.with?.split(' ') ?? [], (member) => catalog.clustersOf.get(member) ?? [])];
  return exact ?? holders.filter(([, held]) => held.length > 1).sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}
