import { indexBy, memoize, unique } from '../../common/collections.ts';
import { BoardError } from '../../common/errors.ts';
import type { Board } from '../../store/board.ts';
import { type Cluster, compareClusters, patternClusters, recurringClusters } from './clusters.ts';
import { clustersOfHypothesis } from './of-hypothesis.ts';

export const hypothesesByCluster = memoize((board: Board) =>
  indexBy(board.hypotheses, (hypothesis) => clustersOfHypothesis(board, hypothesis)),
);

/** The clusters that a user is shown: what recurs, and what a hypothesis is about. */
export const findClusters = memoize((board: Board): Cluster[] => {
  const explained = [...hypothesesByCluster(board).keys()];
  const groups = explained.filter(({ identities }) => identities.length === 0);
  const groupsByEntry = indexBy(groups, ({ members }) => members);
  // Part of a group that has a hypothesis would show the same bugs again, as if nobody had looked at them.
  const isCovered = ({ identities, members }: Cluster): boolean =>
    identities.length === 0 &&
    members
      .flatMap((member) => groupsByEntry.get(member) ?? [])
      .some((group) => members.every((member) => group.members.includes(member)));
  const recurring = recurringClusters(board).all.filter((cluster) => !isCovered(cluster));
  return unique([...recurring, ...explained]).sort(compareClusters);
});

export const clustersByEntry = memoize((board: Board) => indexBy(findClusters(board), ({ members }) => members));

const clustersByFingerprint = memoize(
  (board: Board) => new Map(findClusters(board).map((cluster) => [cluster.fingerprint, cluster])),
);

export function refuseFingerprint(fingerprint: string): never {
  throw new BoardError(`No cluster ${JSON.stringify(fingerprint)} exists now. The insights list the current ones.`);
}

/** A listed cluster, or any pattern's: promotion drafts a hypothesis for entries of any type that state one cause. */
export function requireCluster(board: Board, fingerprint: string): Cluster {
  return (
    patternClusters(board).get(fingerprint) ??
    clustersByFingerprint(board).get(fingerprint) ??
    refuseFingerprint(fingerprint)
  );
}
