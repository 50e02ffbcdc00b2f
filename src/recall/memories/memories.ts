import { addTo, indexBy, memoize } from '../../common/collections.ts';
import { foldPath, leavesRepository, splitPath } from '../../common/paths.ts';
import { joinSome } from '../../common/text.ts';
import { type Cluster, listDomains } from '../../knowledge/clusters/clusters.ts';
import { findClusters } from '../../knowledge/clusters/listed-clusters.ts';
import { entriesNamed, findRejection } from '../../knowledge/hypotheses/hypotheses.ts';
import {
  getLabel,
  type Identity,
  resolveIdentities,
  resolveLearningIdentities,
} from '../../knowledge/patterns/identity.ts';
import { listIds } from '../../records/ids.ts';
import { isBreakage } from '../../records/kinds.ts';
import { type Entry, type Hypothesis, type Learning, listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';

export type MemoryKind = 'cluster' | 'hypothesis' | 'negative_memory' | 'learning';

/** A cluster, hypothesis or learning in the one shape that retrieval needs. */
export interface Memory {
  kind: MemoryKind;
  id: string;
  status: string;
  title: string;
  summaryKind: string;
  summary: () => string;
  /** The text that a task's words are compared with. */
  wording: string;
  identities: Identity[];
  members: Entry[];
  record?: Hypothesis | Learning;
}

function ofCluster(board: Board, { fingerprint, title, identities, ...cluster }: Cluster): Memory {
  const members = cluster.members.filter(isBreakage);
  const labels = identities.map((identity) => getLabel(board, identity)).join(', ');
  const summary = (): string =>
    `${labels ? `Pattern ${labels}` : 'Related entries'}: ${joinSome(listIds(members), 10)}; in ${joinSome(listDomains(members), 5) || 'no known domain'}.`;
  return {
    kind: 'cluster',
    id: fingerprint,
    status: 'active',
    title,
    summaryKind: 'cluster_scope',
    summary,
    wording: title,
    identities,
    members,
  };
}

function ofHypothesis(board: Board, record: Hypothesis): Memory {
  const { id, title, claim_key, content } = record;
  const isRejected = findRejection(record) !== undefined;
  return {
    id,
    title,
    record,
    summaryKind: 'proposed_root_cause',
    summary: () => content.cause,
    kind: isRejected ? 'negative_memory' : 'hypothesis',
    status: isRejected ? 'rejected' : record.status,
    wording: `${title} ${claim_key} ${content.cause}`,
    identities: resolveIdentities(board, record),
    members: entriesNamed(board, record.derived_from),
  };
}

function ofLearning(board: Board, record: Learning): Memory {
  const { id, title, content } = record;
  return {
    id,
    title,
    record,
    kind: 'learning',
    summaryKind: 'learning_takeaway',
    summary: () => content.takeaway,
    status: record.outcome_status ?? 'untested',
    wording: `${title} ${content.takeaway} ${record.pattern_tag ?? ''}`,
    identities: resolveLearningIdentities(board, record),
    members: entriesNamed(board, record.derived_from),
  };
}

/** Finds the entries whose path contains a given path, or is contained in it, as a run of whole segments. */
function pathFinder(entries: Iterable<Entry>): (path: string) => [known: string, entries: Entry[]][] {
  const byPath = indexBy(entries, listPaths);
  const byFolded = new Map<string, string[]>();
  const bySegment = new Map<string, string[]>();
  for (const path of byPath.keys()) {
    const segments = splitPath(path);
    const folded = segments.join('/');
    if (!byFolded.has(folded)) for (const segment of new Set(segments)) addTo(bySegment, segment, folded);
    addTo(byFolded, folded, path);
  }
  return (path) => {
    const segments = splitPath(path);
    const whole = `/${segments.join('/')}/`;
    const candidates = new Set(bySegment.get(segments.at(-1) ?? '')?.filter((folded) => `/${folded}/`.includes(whole)));
    for (let start = 0; start < segments.length; start++) {
      if (!bySegment.has(segments[start] ?? '')) continue;
      for (let end = start + 1; end <= segments.length; end++) candidates.add(segments.slice(start, end).join('/'));
    }
    return [...candidates]
      .flatMap((folded) => byFolded.get(folded) ?? [])
      .map((known) => [known, byPath.get(known) ?? []]);
  };
}

function listOwnScopes(memory: Memory): { memory: Memory; scope: string; folded: string }[] {
  const scopes = memory.record?.type === 'learning' ? memory.record.applies_to : [];
  return scopes.flatMap((scope) => (leavesRepository(scope) ? [] : { memory, scope, folded: foldPath(scope) }));
}

function indexMemories(memories: Memory[]) {
  const byMember = indexBy(memories, ({ members }) => members);
  return {
    memories,
    byMember,
    byIdentity: indexBy(memories, ({ identities }) => identities),
    scopes: memories.flatMap(listOwnScopes),
    entriesAt: pathFinder(byMember.keys()),
  };
}

/** Hypotheses and learnings. A resolved learning is one that someone has retired. */
export const conclusionIndex = memoize((board: Board) =>
  indexMemories([
    ...board.hypotheses.map((hypothesis) => ofHypothesis(board, hypothesis)),
    ...board.learnings.filter(({ status }) => status !== 'resolved').map((learning) => ofLearning(board, learning)),
  ]),
);

/** Separate from `conclusionIndex`, so that a hook that wants only conclusions does not wait for the whole graph. */
export const clusterIndex = memoize((board: Board) =>
  indexMemories(findClusters(board).map((cluster) => ofCluster(board, cluster))),
);
