import { indexBy, memoize, unique } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { findDomain } from '../../common/paths.ts';
import { compareText } from '../../common/text.ts';
import { compareIds, listIds } from '../../records/ids.ts';
import { type Entry, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { entriesByIdentity, getLabel, type Identity, resolveIdentities } from '../patterns/identity.ts';
import { edgesByEntry, findEdges } from './edges.ts';
import { formGroups } from './groups.ts';

/** One pattern's entries, or a small group that links or rare files and wording tie together. */
export interface Cluster {
  /** Stable for a pattern's cluster. For a group it changes with the members. */
  fingerprint: string;
  title: string;
  /** In id order. */
  members: Entry[];
  /** The pattern, for a pattern's cluster. Empty for a group. */
  identities: Identity[];
}

const fingerprintCluster = (key: string): string => `c-${sha256(key, 16)}`;

/** Keyed by identity and by fingerprint. Kept apart from groups, which need the costly edges. */
export const patternClusters = memoize((board: Board): Map<string, Cluster> => {
  const clusters = new Map<string, Cluster>();
  for (const [identity, members] of entriesByIdentity(board)) {
    if (members.length < 2) continue;
    const cluster = {
      fingerprint: fingerprintCluster(identity),
      title: getLabel(board, identity),
      members,
      identities: [identity],
    };
    clusters.set(identity, cluster).set(cluster.fingerprint, cluster);
  }
  return clusters;
});

export const findClusters = memoize((board: Board): Cluster[] => {
  const groups = formGroups(findEdges(board))
    .filter((members) => !sharesOnePattern(board, members))
    .map((group) => group.sort((a, b) => compareIds(a.id, b.id)))
    .map((members) => ({
      fingerprint: fingerprintCluster(listIds(members).join()),
      title: members[0]?.title ?? '',
      members,
      identities: [],
    }));
  return [...new Set(patternClusters(board).values()), ...groups].sort(
    (a, b) => compareIds(a.members[0]?.id ?? '', b.members[0]?.id ?? '') || compareText(a.fingerprint, b.fingerprint),
  );
});

function sharesOnePattern(board: Board, members: Entry[]): boolean {
  const [first = [], ...others] = members.map((member) => resolveIdentities(board, member));
  return first.some((identity) => others.every((identities) => identities.includes(identity)));
}

export const clustersByEntry = memoize((board: Board) => indexBy(findClusters(board), ({ members }) => members));

const clustersByFingerprint = memoize(
  (board: Board) => new Map(findClusters(board).map((cluster) => [cluster.fingerprint, cluster])),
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

export const domainOfEntry = memoize((entry: Entry): string => findDomain(listPaths(entry)[0] ?? '') ?? '');

export function listDomains(entries: readonly Entry[]): string[] {
  return unique(entries.map(domainOfEntry)).filter(Boolean).sort(compareText);
}

/** The kinds of fact that tie a cluster's members to each other. */
export function listSignalKinds(board: Board, { members, identities }: Cluster): string[] {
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
    const patterns = resolveIdentities(board, entry).filter(
      (identity) => !crossed.has(identity) && crossed.add(identity),
    );
    const neighbours = [
      ...patterns.flatMap((identity) => entriesByIdentity(board).get(identity) ?? []),
      ...(edgesByEntry(board).get(entry) ?? []).flatMap(({ from, to }) => [from, to]),
    ];
    for (const neighbour of neighbours) if (!distances.has(neighbour)) distances.set(neighbour, distance + 1);
  }
  return distances;
}
