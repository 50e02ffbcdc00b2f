import { clustersByEntry } from '../memory/clusters.ts';
import { type Edge, edgesOf, SIMILAR } from '../memory/edges.ts';
import { identitiesOf, isRegistered, labelOf } from '../memory/patterns.ts';
import { type RankedCluster, rankedClusters } from '../memory/rank-clusters.ts';
import { ifAny } from '../records/collections.ts';
import { idsOf } from '../records/ids.ts';
import { type Entry, isResolved } from '../records/record.ts';
import { type Board, sourceFingerprint } from '../store/board.ts';
import type { Result } from '../store/plans.ts';
import { keyOf } from './record-key.ts';

function nodeOf(board: Board, entry: Entry) {
  const { type, title, file, priority, status, affects, discovered } = entry;
  const resolved_patterns = identitiesOf(board, entry).map((id) => ({ id, label: labelOf(board, id) }));
  return {
    type,
    title,
    source: file,
    priority,
    status,
    affects,
    discovered,
    tags: ifAny(entry.tags),
    pattern: ifAny(entry.pattern),
    pattern_ids: ifAny(entry.pattern_ids),
    resolved_patterns: ifAny(resolved_patterns),
  };
}

function edgeOf({ from, to, kind, value }: Edge) {
  const isStated = kind !== SIMILAR;
  const evidence = (isStated ? [from] : [from, to]).map(({ id, file }) => ({
    entry: id,
    field: isStated ? value : 'affects',
    source: file,
  }));
  return { from: from.id, to: to.id, kind, value, weight: isStated ? 3 : 1, evidence };
}

function patternEdges(board: Board, entry: Entry) {
  const evidence = [
    { entry: entry.id, field: entry.pattern_ids.length > 0 ? 'pattern_ids' : 'pattern', source: entry.file },
  ];
  return identitiesOf(board, entry).map((to) => ({
    from: entry.id,
    to,
    kind: 'has-pattern',
    value: labelOf(board, to),
    weight: 2,
    evidence,
  }));
}

function clusterOf(board: Board, cluster: RankedCluster, shown: ReadonlySet<Entry>) {
  return {
    id: cluster.id,
    fingerprint: cluster.fingerprint,
    member_count: cluster.members.length,
    members: idsOf(cluster.members.filter((member) => shown.has(member))),
    pattern_ids: cluster.identities.filter(isRegistered),
    patterns: cluster.identities.map((identity) => labelOf(board, identity)),
    affected_domains: cluster.domains,
    signals: cluster.signalKinds.map((kind) => ({ kind })),
  };
}

/** The graph around `entries`, or with all of them the content of GRAPH.yml. The same records give the same bytes. */
export function graphDocument(board: Board, entries: readonly Entry[] = board.entries): Result {
  const shown = new Set(entries);
  const clusters = rankedClusters(board)
    .map((cluster) => clusterOf(board, cluster, shown))
    .filter(({ members }) => members.length > 0);
  const isolated = idsOf(entries.filter((entry) => !clustersByEntry(board).has(entry)));
  const archived = board.entries.filter(isResolved).length;
  return {
    schema_version: '4',
    source_fingerprint: sourceFingerprint(board),
    project: board.project,
    entries_analyzed: { open: board.entries.length - archived, archived, total: board.entries.length },
    nodes: Object.fromEntries(entries.map((entry) => [keyOf(board, entry), nodeOf(board, entry)])),
    edges: [
      ...edgesOf(board)
        .filter(({ from }) => shown.has(from))
        .map(edgeOf),
      ...entries.flatMap((entry) => patternEdges(board, entry)),
    ],
    topology: { clusters, isolated, cross_cluster_bridges: [] },
    unresolved_patterns: entries.flatMap((entry) =>
      identitiesOf(board, entry)
        .filter((identity) => !isRegistered(identity))
        .map((identity) => ({ entry: entry.id, label: labelOf(board, identity), identity, source: entry.file })),
    ),
    findings: clusters
      .filter(({ patterns }) => patterns.length > 0)
      .map(({ pattern_ids, patterns, member_count, members }) => ({
        type: 'pattern-recurrence',
        pattern_id: pattern_ids[0],
        pattern: patterns[0],
        count: member_count,
        members,
      })),
    read_order: [...idsOf(clusters), ...isolated],
    drill_in: Object.fromEntries(clusters.map(({ id, members }) => [id, members])),
  };
}
