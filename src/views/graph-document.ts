import { ifAny } from '../common/collections.ts';
import { type Edge, findEdges, SIMILAR } from '../knowledge/clusters/edges.ts';
import { clustersByEntry } from '../knowledge/clusters/listed-clusters.ts';
import { type RankedCluster, rankedClusters } from '../knowledge/clusters/rank-clusters.ts';
import { getLabel, isRegistered, resolveIdentities } from '../knowledge/patterns/identity.ts';
import { listIds } from '../records/ids.ts';
import { type Entry, isResolved } from '../records/record.ts';
import { type Board, sourceFingerprint } from '../store/board.ts';
import { getRecordKey } from './record-key.ts';

function toNode(board: Board, entry: Entry) {
  const { type, title, file, priority, status, affects, discovered } = entry;
  const resolved_patterns = resolveIdentities(board, entry).map((id) => ({ id, label: getLabel(board, id) }));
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

function toEdge({ from, to, kind, value }: Edge) {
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
  return resolveIdentities(board, entry).map((to) => ({
    from: entry.id,
    to,
    kind: 'has-pattern',
    value: getLabel(board, to),
    weight: 2,
    evidence,
  }));
}

function toCluster(board: Board, cluster: RankedCluster, shown: ReadonlySet<Entry>) {
  return {
    id: cluster.id,
    fingerprint: cluster.fingerprint,
    member_count: cluster.members.length,
    incident_count: cluster.inputs.incident_count,
    members: listIds(cluster.members.filter((member) => shown.has(member))),
    pattern_ids: cluster.identities.filter(isRegistered),
    patterns: cluster.identities.map((identity) => getLabel(board, identity)),
    affected_domains: cluster.domains,
    signals: cluster.signalKinds.map((kind) => ({ kind })),
  };
}

/** The graph around `entries`, or with all of them the content of GRAPH.yml. The same records give the same bytes. */
export function graphDocument(board: Board, entries: readonly Entry[] = board.entries): Record<string, unknown> {
  const shown = new Set(entries);
  const clusters = rankedClusters(board)
    .map((cluster) => toCluster(board, cluster, shown))
    .filter(({ members }) => members.length > 0);
  const isolated = listIds(entries.filter((entry) => !clustersByEntry(board).has(entry)));
  const archived = board.entries.filter(isResolved).length;
  return {
    schema_version: '4',
    source_fingerprint: sourceFingerprint(board),
    project: board.project,
    entries_analyzed: { open: board.entries.length - archived, archived, total: board.entries.length },
    nodes: Object.fromEntries(entries.map((entry) => [getRecordKey(board, entry), toNode(board, entry)])),
    edges: [
      ...findEdges(board)
        .filter(({ from }) => shown.has(from))
        .map(toEdge),
      ...entries.flatMap((entry) => patternEdges(board, entry)),
    ],
    topology: { clusters, isolated, cross_cluster_bridges: [] },
    unresolved_patterns: entries.flatMap((entry) =>
      resolveIdentities(board, entry)
        .filter((identity) => !isRegistered(identity))
        .map((identity) => ({ entry: entry.id, label: getLabel(board, identity), identity, source: entry.file })),
    ),
    findings: clusters
      .filter(({ patterns, incident_count }) => patterns.length > 0 && incident_count > 1)
      .map(({ pattern_ids, patterns, incident_count, members }) => ({
        type: 'pattern-recurrence',
        pattern_id: pattern_ids[0],
        pattern: patterns[0],
        count: incident_count,
        members,
      })),
    read_order: [...listIds(clusters), ...isolated],
    drill_in: Object.fromEntries(clusters.map(({ id, members }) => [id, members])),
  };
}
