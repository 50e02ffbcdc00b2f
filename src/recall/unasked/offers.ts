import { listIds } from '../../records/ids.ts';
import type { Board } from '../../store/board.ts';
import type { IncidentFacts } from '../incidents/incidents.ts';
import { type BriefItem, isIncident, MOST_IN_A_BRIEF, nameItem, writeBrief } from './brief.ts';

/** Something that an agent could be told. */
export interface Offer {
  project: string;
  item: BriefItem;
  /** The bug in hand may be this one again. */
  isRecurrence?: boolean;
}

const MOST_BRIEFS = 10;
/** Subagents cannot use up the main agent's share. */
const MOST_SUBAGENT_BRIEFS = 5;

export function hasBriefsLeft(given: { main: number; subagents: number }, isSubagent: boolean): boolean {
  return given.main + given.subagents < MOST_BRIEFS && !(isSubagent && given.subagents >= MOST_SUBAGENT_BRIEFS);
}

/** The keys that count as seen once an offer is shown: its own, then those of the entries named with it. */
function listKeys({ project, item }: Offer): string[] {
  if (isIncident(item))
    return item.kind === 'commit' || item.kind === 'fix'
      ? [item.id, ...(item.commits ?? [])]
      : [`${project}/${item.id}`];
  return listIds([item, ...item.earlier.slice(0, MOST_IN_A_BRIEF)]).map((id) => `${project}/${id}`);
}

/** A brief of the offers that the agent has not seen, and the keys by which to remember that it now has. */
export function briefUnseen(
  lead: string,
  offers: readonly Offer[],
  hasSeen: (key: string) => boolean,
  limit?: number,
): { text: string; keys: string[]; names: string[] } {
  const named = new Set<string>();
  const unseen = offers.filter((offer) => {
    const [own = '', ...others] = listKeys(offer);
    if (named.has(own) || hasSeen(own)) return false;
    for (const key of [own, ...others]) named.add(key);
    return true;
  });
  const { text, count } = writeBrief(lead, unseen.slice(0, MOST_IN_A_BRIEF), limit);
  const shown = unseen.slice(0, count);
  return { text, keys: shown.flatMap(listKeys), names: shown.map(({ item }) => nameItem(item)) };
}

/** An incident that was found by its path or its error, and not by its words. */
export function offerFacts(board: Board, { body, since, aftermath, ...facts }: IncidentFacts, why: string): Offer {
  return { project: board.project, item: { ...facts, excerpt: '', why, strength: 'weak' } };
}
