import { BoardError } from '../records/board-error.ts';
import { indexBy, memoize, unique } from '../records/collections.ts';
import { sha256 } from '../records/digest.ts';
import { compareIds, compareText, idsOf } from '../records/ids.ts';
import { domainOf } from '../records/paths.ts';
import { type Entry, pathsOf } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { edgesByEntry, edgesOf } from './edges.ts';
import { smallGroups } from './groups.ts';
import { entriesByIdentity, type Identity, identitiesOf, labelOf } from './patterns.ts';

/** One pattern's entries, or a small group that links or rare files and wording tie together. */
export interface Cluster {
  /** A pattern's cluster keeps this as it grows. A group's follows its members. */
  fingerprint: string;
  title: string;
  /** In id order. */
  members: Entry[];
  /** The pattern, for a pattern's cluster. Empty for a group. */
  identities: Identity[];
}

const fingerprintOf = (key: string): string => `c-${sha256(key, 16)}`;

/** By identity and by fingerprint. These need no edges, which are most of the graph's cost. */
export const patternClusters = memoize((board: Board): Map<string, Cluster> => {
  const clusters = new Map<string, Cluster>();
  for (const [identity, members] of entriesByIdentity(board)) {
    if (members.length < 2) continue;
    const cluster = {
      fingerprint: fingerprintOf(identity),
      title: labelOf(board, identity),
      members,
      identities: [identity],
    };
    clusters.set(identity, cluster).set(cluster.fingerprint, cluster);
  }
  return clusters;
});

export const clustersOf = memoize((board: Board): Cluster[] => {
  const groups = smallGroups(edgesOf(board))
    .filter((members) => !sharesOnePattern(board, members))
    .map((group) => group.sort((a, b) => compareIds(a.id, b.id)))
    .map((members) => ({
      fingerprint: fingerprintOf(idsOf(members).join()),
      title: members[0]?.title ?? '',
      members,
      identities: [],
    }));
  return [...new Set(patternClusters(board).values()), ...groups].sort(
    (a, b) => compareIds(a.members[0]?.id ?? '', b.members[0]?.id ?? '') || compareText(a.fingerprint, b.fingerprint),
  );
});

function sharesOnePattern(board: Board, members: Entry[]): boolean {
  const [first = [], ...others] = members.map((member) => identitiesOf(board, member));
  return first.some((identity) => others.every((identities) => identities.includes(identity)));
}

export const clustersByEntry = memoize((board: Board) => indexBy(clustersOf(board), ({ members }) => members));

const clustersByFingerprint = memoize(
  (board: Board) => new Map(clustersOf(board).map((cluster) => [cluster.fingerprint, cluster])),
);

export function findCluster(board: Board, fingerprint: string): Cluster | undefined {
  return patternClusters(board).get(fingerprint) ?? clustersByFingerprint(board).get(fingerprint);
}

export function requireCluster(board: Board, fingerprint: string): Cluster {
  const cluster = findCluster(board, fingerprint);
  if (!cluster)
    throw new BoardError(`No cluster ${JSON.stringify(fingerprint)} exists now. The insights list the current ones.`);
  return cluster;
}

export const domainOfEntry = memoize((entry: Entry): string => domainOf(pathsOf(entry)[0] ?? '') ?? '');

export function domainsOf(entries: readonly Entry[]): string[] {
  return unique(entries.map(domainOfEntry)).filter(Boolean).sort(compareText);
}

/** The kinds of fact that tie a cluster's members to each other. */
export function signalKindsOf(board: Board, { members, identities }: Cluster): string[] {
  const inside = new Set(members);
  const edges = members.flatMap((member) => edgesByEntry(board).get(member) ?? []);
  const kinds = edges.filter(({ from, to }) => inside.has(from) && inside.has(to)).map(({ kind }) => kind);
  return unique([...(identities.length > 0 ? ['shared-pattern'] : []), ...kinds]).sort(compareText);
}

/** Hops from the given entries, up to two. A shared pattern is one hop. */
export function distancesFrom(board: Board, start: readonly Entry[]): Map<Entry, number> {
  const distances = new Map(start.map((entry) => [entry, 0]));
  const crossed = new Set<Identity>();
  for (const [entry, distance] of distances) {
    if (distance === 2) break;
    const patterns = identitiesOf(board, entry).filter((identity) => !crossed.has(identity) && crossed.add(identity));
    const neighbours = [
      ...patterns.flatMap((identity) => entriesByIdentity(board).get(identity) ?? []),
      ...(edgesByEntry(board).get(entry) ?? []).flatMap(({ from, to }) => [from, to]),
    ];
    for (const neighbour of neighbours) if (!distances.has(neighbour)) distances.set(neighbour, distance + 1);
  }
  return distances;
}
