import { memoize } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import { compareText } from '../../common/text.ts';
import { formatId } from '../../records/ids.ts';
import { isBreakage, PRIORITIES, priorityRank } from '../../records/kinds.ts';
import { discoveredTime, type Entry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { resolveIdentities } from '../patterns/identity.ts';
import { type Cluster, listDomains, listSignalKinds } from './clusters.ts';
import { findClusters } from './listed-clusters.ts';

/** The most that each part of the investigation score can give. They add up to 100. */
export const SCORE_PARTS = {
  recurrence: 25,
  domain_diversity: 25,
  severity: 20,
  relative_recency: 15,
  evidence_quality: 15,
} as const;

const RECENCY = [
  { withinDays: 7, points: 15 },
  { withinDays: 30, points: 10 },
  { withinDays: 90, points: 5 },
];

export interface RankedCluster extends Cluster {
  /** A number for display, such as C001. It shifts as the board grows. */
  id: string;
  domains: string[];
  signalKinds: string[];
  score: number;
  components: Record<keyof typeof SCORE_PARTS, number>;
  inputs: {
    member_count: number;
    /** The members that the score counts. */
    incident_count: number;
    domain_count: number;
    highest_priority: string | null;
    newest_discovered: string | null;
    canonical_pattern_members: number;
    signal_kind_count: number;
  };
}

function newestDate(entries: readonly Entry[]): string | null {
  let newest: string | null = null;
  for (const entry of entries) {
    if (entry.discovered && entry.discovered > (newest ?? '') && discoveredTime(entry)) newest = entry.discovered;
  }
  return newest;
}

/** Recency is measured from the board's newest entry, so a score never depends on the clock. */
export const referenceDate = memoize((board: Board): string | null => newestDate(board.entries));

export const rankedClusters = memoize((board: Board): RankedCluster[] =>
  findClusters(board)
    .map((cluster, index) => scoreCluster(board, cluster, formatId('C', index + 1)))
    .sort((a, b) => b.score - a.score || compareText(a.fingerprint, b.fingerprint)),
);

function scoreCluster(board: Board, cluster: Cluster, id: string): RankedCluster {
  const { members } = cluster;
  const incidents = members.filter(isBreakage);
  const domainCount = listDomains(incidents).length;
  const domains = listDomains(members);
  const signalKinds = listSignalKinds(board, cluster);
  const highest = incidents.reduce<number>(
    (best, { priority }) => Math.min(best, priorityRank(priority)),
    PRIORITIES.length,
  );
  const newest = newestDate(incidents);
  const days = (Date.parse(referenceDate(board) ?? '') - Date.parse(newest ?? '')) / DAY_MS;
  const labelled = incidents.filter((member) => resolveIdentities(board, member).length > 0).length;
  const components = {
    recurrence: 5 * Math.min(incidents.length, 5),
    domain_diversity: 5 * Math.min(domainCount, 5),
    severity: 20 - 5 * highest,
    relative_recency: RECENCY.find(({ withinDays }) => days <= withinDays)?.points ?? 0,
    evidence_quality: Math.floor((10 * labelled) / (incidents.length || 1)) + (signalKinds.length > 1 ? 5 : 0),
  };
  const inputs = {
    member_count: members.length,
    incident_count: incidents.length,
    domain_count: domainCount,
    highest_priority: PRIORITIES[highest] ?? null,
    newest_discovered: newest,
    canonical_pattern_members: labelled,
    signal_kind_count: signalKinds.length,
  };
  const score = Object.values(components).reduce((sum, points) => sum + points);
  return { ...cluster, id, domains, signalKinds, score, components, inputs };
}
