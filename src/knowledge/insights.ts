import { memoize } from '../common/collections.ts';
import { type PageRequest, paginate } from '../common/paging.ts';
import { clip } from '../common/text.ts';
import { listIds } from '../records/ids.ts';
import { describeState } from '../records/record.ts';
import { type Board, sourceFingerprint } from '../store/board.ts';
import { hypothesesByCluster, refuseFingerprint, requireCluster } from './clusters/listed-clusters.ts';
import { type RankedCluster, rankedClusters, referenceDate } from './clusters/rank-clusters.ts';
import { findRejection, type HypothesisReference, referenceTo } from './hypotheses/hypotheses.ts';
import { getLabel, isRegistered } from './patterns/identity.ts';

const MOST_MEMBERS_IN_A_LIST = 25;
const MOST_MEMBERS_OF_ONE = 100;

interface ClusterRow extends Pick<RankedCluster, 'title' | 'score' | 'components' | 'inputs'> {
  cluster_id: string;
  cluster_fingerprint: string;
  members: string[];
  members_omitted?: number;
  member_sources: Record<string, string>;
  /** Only when one cluster is asked for. */
  member_titles?: Record<string, string>;
  pattern_ids: string[];
  patterns: string[];
  affected_domains: string[];
  signal_kinds: string[];
  hypothesis_refs: HypothesisReference[];
}

export type Insights = {
  project: string;
  total: number;
  next_cursor?: string;
  ranked_clusters: ClusterRow[];
  negative_memory: HypothesisReference[];
  warnings: string[];
  graph_source_fingerprint: string;
  ranking_rule_version: string;
  reference_discovered: string | null;
};

function clusterRow(board: Board, cluster: RankedCluster, mostMembers: number): ClusterRow {
  const members = cluster.members.slice(-mostMembers);
  // Ranking copies a cluster, and hypotheses are filed under the original.
  const hypotheses = hypothesesByCluster(board).get(requireCluster(board, cluster.fingerprint)) ?? [];
  return {
    cluster_id: cluster.id,
    cluster_fingerprint: cluster.fingerprint,
    title: clip(cluster.title, 160),
    members: listIds(members),
    members_omitted: cluster.members.length - members.length || undefined,
    member_sources: Object.fromEntries(members.map(({ id, file }) => [id, file])),
    pattern_ids: cluster.identities.filter(isRegistered),
    patterns: cluster.identities.map((identity) => getLabel(board, identity)),
    affected_domains: cluster.domains.slice(0, mostMembers),
    signal_kinds: cluster.signalKinds,
    score: cluster.score,
    components: cluster.components,
    inputs: cluster.inputs,
    hypothesis_refs: hypotheses.map((hypothesis) => referenceTo(board, hypothesis)),
  };
}

function detailedRow(board: Board, cluster: RankedCluster): ClusterRow {
  const shown = cluster.members.slice(-MOST_MEMBERS_OF_ONE);
  const member_titles = Object.fromEntries(
    shown.map((member) => [member.id, `[${describeState(member)}] ${clip(member.title, 160)}`]),
  );
  return { ...clusterRow(board, cluster, MOST_MEMBERS_OF_ONE), member_titles };
}

const SHARE_OF_CLUSTERS = 2 / 3;

/** The latest rejected causes that fit beside the clusters. */
const negativeMemory = memoize((board: Board) => {
  const latestFirst = board.hypotheses.filter(findRejection).reverse();
  return paginate(latestFirst, {}, (hypothesis) => referenceTo(board, hypothesis), 1 - SHARE_OF_CLUSTERS);
});

export function listInsights(board: Board, request: PageRequest & { cluster_fingerprint?: string }): Insights {
  const one = request.cluster_fingerprint && requireCluster(board, request.cluster_fingerprint).fingerprint;
  const clusters = one ? rankedClusters(board).filter(({ fingerprint }) => fingerprint === one) : rankedClusters(board);
  if (one && clusters.length === 0) refuseFingerprint(one);
  const toRow = (cluster: RankedCluster) =>
    one ? detailedRow(board, cluster) : clusterRow(board, cluster, MOST_MEMBERS_IN_A_LIST);
  const { rows, ...page } = paginate(clusters, request, toRow, SHARE_OF_CLUSTERS);
  const rejected = negativeMemory(board);
  const cut = `negative_memory shows the latest ${rejected.rows.length} of ${rejected.total}. The hypothesis list has all.`;
  return {
    project: board.project,
    ...page,
    ranked_clusters: rows,
    negative_memory: rejected.rows.toReversed(),
    warnings: rejected.next_cursor ? [cut] : [],
    graph_source_fingerprint: sourceFingerprint(board),
    ranking_rule_version: '2',
    reference_discovered: referenceDate(board),
  };
}
