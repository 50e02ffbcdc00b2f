import { indexBy } from '../../common/collections.ts';
import { type Hypothesis, isEntry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { resolveIdentities } from '../patterns/identity.ts';
import { type Cluster, type ClusterSet, formerClusters, patternClusters, recurringClusters } from './clusters.ts';

/** A group's fingerprint changes as it grows, so the fallback is the cluster that holds most of the cited entries. */
function findClosest(board: Board, hypothesis: Hypothesis, clusters: ClusterSet): Cluster | undefined {
  const exact = clusters.byFingerprint.get(hypothesis.cluster_fingerprint ?? '');
  if (exact) return exact;
  const cited = hypothesis.derived_from.flatMap((id) => board.all(id)).filter(isEntry);
  const overlaps = indexBy(cited, (entry) => clusters.byEntry.get(entry) ?? []);
  return [...overlaps].filter(([, held]) => held.length > 1).sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** The current clusters of a hypothesis. */
export function clustersOfHypothesis(board: Board, hypothesis: Hypothesis): Cluster[] {
  const ofPatterns = resolveIdentities(board, hypothesis).flatMap(
    (identity) => patternClusters(board).get(identity) ?? [],
  );
  if (ofPatterns.length > 0) return ofPatterns;
  const { cluster_fingerprint = '', derived_from, reviewed } = hypothesis;
  const exact =
    patternClusters(board).get(cluster_fingerprint) ?? recurringClusters(board).byFingerprint.get(cluster_fingerprint);
  if (exact) return [exact];
  // It stays with a former cluster that has gained nobody, since regrouping alone must not make it stale.
  const former = findClosest(board, hypothesis, formerClusters(board));
  const seen = new Set([...derived_from, ...reviewed]);
  if (former?.members.every(({ id }) => seen.has(id))) return [former];
  const closest = findClosest(board, hypothesis, recurringClusters(board)) ?? former;
  return closest ? [closest] : [];
}
