import { indexBy, unique } from '../../common/collections.ts';
import { joinSome, plural } from '../../common/text.ts';
import { listIds } from '../../records/ids.ts';
import { isBreakage, type LINK_FIELDS } from '../../records/kinds.ts';
import type { Entry } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { getLabel, resolveIdentities } from '../patterns/identity.ts';
import { domainOfEntry } from './clusters.ts';
import { type Edge, edgesByEntry, SIMILAR } from './edges.ts';
import { type RankedCluster, referenceDate, SCORE_PARTS } from './rank-clusters.ts';

export type PartName = keyof typeof SCORE_PARTS;

/** What each part of the score measures, and its rule. */
export const PART_MEANINGS: Record<PartName, { name: string; rule: string }> = {
  recurrence: { name: 'Recurrence', rule: 'How often it broke: 5 for each bug or observation.' },
  domain_diversity: {
    name: 'Spread',
    rule: 'How far it reaches: 5 for each domain, which is a top folder of the code.',
  },
  severity: { name: 'Severity', rule: 'Its worst incident: 20 for P0, 15 for P1, 10 for P2 and 5 for P3.' },
  relative_recency: {
    name: 'Recency',
    rule: "Its latest incident: 15 within a week of the board's newest entry, 10 within 30 days and 5 within 90.",
  },
  evidence_quality: {
    name: 'Evidence',
    rule: 'How surely they belong together: up to 10 for the share that has a pattern, and 5 for a second kind of tie.',
  },
};

const MOST_NAMED = 5;
const nameSome = (entries: readonly Entry[]): string => joinSome(listIds(entries), MOST_NAMED);

function explainEvidence(board: Board, incidents: readonly Entry[], tieKinds: number): string {
  const labelled = incidents.filter((incident) => resolveIdentities(board, incident).length > 0);
  const verb = labelled.length > 1 ? 'have' : 'has';
  const patterns = `${nameSome(labelled) || 'None'} ${verb} a pattern`;
  return `${patterns}, and they are tied in ${tieKinds > 1 ? `${tieKinds} ways` : 'one way'}.`;
}

/** For each part of a cluster's score, the entries that earned it, in a sentence. */
export function explainScore(board: Board, { members, inputs }: RankedCluster): Record<PartName, string> {
  const incidents = members.filter(isBreakage);
  const { highest_priority: priority, newest_discovered: newest } = inputs;
  const byDomain = [...indexBy(incidents, (incident) => [domainOfEntry(incident)].filter(Boolean))];
  const places = byDomain.map(([domain, [first]]) => `${domain} (${first?.id})`);
  const worst = incidents.filter((incident) => incident.priority === priority);
  const latest = incidents.find(({ discovered }) => discovered === newest);
  const sentences: Record<PartName, string> = {
    recurrence: `${plural(incidents.length, 'incident')}: ${nameSome(incidents)}.`,
    domain_diversity: places.length > 0 ? `In ${joinSome(places, MOST_NAMED)}.` : 'None names a path.',
    severity: priority ? `${nameSome(worst)} ${worst.length > 1 ? 'are' : 'is'} ${priority}.` : 'None has a priority.',
    relative_recency: latest
      ? `${latest.id} was found on ${newest}, and the board's newest entry on ${referenceDate(board)}.`
      : 'None has a date.',
    evidence_quality: explainEvidence(board, incidents, inputs.signal_kind_count),
  };
  if (incidents.length > 0) return sentences;
  const none = 'It has no bug or observation.';
  return Object.fromEntries(Object.keys(SCORE_PARTS).map((part) => [part, none])) as typeof sentences;
}

const STATED: Record<(typeof LINK_FIELDS)[number], string> = {
  recurrence_of: 'is a recurrence of',
  blocked_by: 'is blocked by',
  superseded_by: 'is superseded by',
  merged_into: 'was merged into',
  contradicts: 'contradicts',
  related: 'is marked as related to',
};

export function explainEdge({ from, to, kind, value }: Edge): string {
  if (kind === SIMILAR) return `${from.id} and ${to.id} both touch ${value} and are worded alike`;
  return `${from.id} ${STATED[value as keyof typeof STATED]} ${to.id}`;
}

/** The facts that make a cluster's members one group, each in a sentence. */
export function explainTies(board: Board, { members, identities }: RankedCluster): string[] {
  const inside = new Set(members);
  const edges = unique(members.flatMap((member) => edgesByEntry(board).get(member) ?? []));
  const all = members.length === 2 ? 'Both' : `All ${members.length}`;
  return [
    ...identities.map((identity) => `${all} have the pattern ${getLabel(board, identity)}`),
    ...edges.filter(({ from, to }) => inside.has(from) && inside.has(to)).map(explainEdge),
  ];
}
