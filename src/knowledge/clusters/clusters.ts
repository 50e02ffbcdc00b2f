import { indexBy, memoize, unique } from '../../common/collections.ts';
import { sha256 } from '../../common/digest.ts';
import { findDomain } from '../../common/paths.ts';
import { compareText } from '../../common/text.ts';
import { compareIds, listIds } from '../../records/ids.ts';
import { isBreakage } from '../../records/kinds.ts';
import { type Entry, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { entriesByIdentity, getLabel, type Identity, resolveIdentities } from '../patterns/identity.ts';
import { type Edge, edgesByEntry, findEdges, showsRecurrence } from './edges.ts';
import { formGroups } from './groups.ts';
import { nameGroup } from './name-group.ts';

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

export interface ClusterSet {
  all: Cluster[];
  byFingerprint: Map<string, Cluster>;
  byEntry: Map<Entry, Cluster[]>;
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

function clusterByEdges(board: Board, edges: readonly Edge[]): Cluster[] {
  return formGroups(edges)
    .filter((members) => !sharesOnePattern(board, members))
    .map((group) => group.sort((a, b) => compareIds(a.id, b.id)))
    .map((members) => ({
      fingerprint: fingerprintCluster(listIds(members).join()),
      title: nameGroup(board, members),
      members,
      identities: [],
    }));
}

export function compareClusters(a: Cluster, b: Cluster): number {
  return compareIds(a.members[0]?.id ?? '', b.members[0]?.id ?? '') || compareText(a.fingerprint, b.fingerprint);
}

function indexClusters(clusters: Cluster[]): ClusterSet {
  const all = unique(clusters).sort(compareClusters);
  return {
    all,
    byFingerprint: new Map(all.map((cluster) => [cluster.fingerprint, cluster])),
    byEntry: indexBy(all, ({ members }) => members),
  };
}

/** The clusters in which something broke more than once. */
export const recurringClusters = memoize(
  (board: Board): ClusterSet =>
    indexClusters([
      ...[...patternClusters(board).values()].filter(({ members }) => members.filter(isBreakage).length > 1),
      ...clusterByEdges(board, findEdges(board).filter(showsRecurrence)),
    ]),
);

/** What every link and every kind of entry form. Earlier releases offered these, so stored hypotheses are about them. */
export const formerClusters = memoize((board: Board): ClusterSet => {
  const { byFingerprint } = recurringClusters(board);
  const groups = clusterByEdges(board, findEdges(board)).map((group) => byFingerprint.get(group.fingerprint) ?? group);
  return indexClusters([...patternClusters(board).values(), ...groups]);
});

function sharesOnePattern(board: Board, members: Entry[]): boolean {
  const [first = [], ...others] = members.map((member) => resolveIdentities(board, member));
  return first.some((identity) => others.every((identities) => identities.includes(identity)));
}

export const domainOfEntry = memoize((entry: Entry): string => findDomain(listPaths(entry)[0] ?? '') ?? '');

export function listDomains(entries: readonly Entry[]): string[] {
  return unique(entries.map(domainOfEntry)).filter(Boolean).sort(compareText);
}

/** The kinds of fact that tie a cluster's incidents to each other. */
export function listSignalKinds(board: Board, { members, identities }: Cluster): string[] {
  const inside = new Set(members);
  const edges = members.flatMap((member) => edgesByEntry(board).get(member) ?? []).filter(showsRecurrence);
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
