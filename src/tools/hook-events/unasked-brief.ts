import { idsOf } from '../../records/ids.ts';
import { type BriefItem, briefOf, isIncident, MOST_IN_A_BRIEF } from '../../views/brief.ts';
import { type Hook, journal } from './hook-context.ts';

const MOST_BRIEFS = 10;
/** Subagents cannot use up the main agent's share. */
const MOST_SUBAGENT_BRIEFS = 5;
const NAMED_IN_A_BRIEF = 3;

export interface Offer {
  project: string;
  item: BriefItem;
}

export function hasBriefsLeft({ event, modes, state: { briefs } }: Hook): boolean {
  if (modes.isPaused || (event.agent && briefs.subagents >= MOST_SUBAGENT_BRIEFS)) return false;
  return briefs.main + briefs.subagents < MOST_BRIEFS;
}

export function wasShown({ event, state }: Hook, key: string): boolean {
  return state.shown.has(`${event.agent ?? ''} ${key}`);
}

/** A brief of the offers that this agent has not seen, recorded so that it is not told twice. */
export function unaskedBrief(
  hook: Hook,
  lead: string,
  offers: readonly Offer[],
  options: { limit?: number; repeat?: boolean } = {},
): string {
  const named = new Set<string>();
  const keysOf = ({ project, item }: Offer): string[] =>
    [item.id, ...(isIncident(item) ? [] : idsOf(item.earlier.slice(0, NAMED_IN_A_BRIEF)))].map((id) =>
      isIncident(item) && item.kind === 'commit' ? id : `${project}/${id}`,
    );
  const fresh = offers.filter((offer) => {
    const keys = keysOf(offer);
    const isNew = !named.has(keys[0] ?? '') && (options.repeat || !wasShown(hook, keys[0] ?? ''));
    if (isNew) for (const key of keys) named.add(key);
    return isNew;
  });
  const chosen = fresh.slice(0, MOST_IN_A_BRIEF);
  const brief = briefOf(
    lead,
    chosen.map(({ item }) => item),
    options.limit,
  );
  const told = chosen.filter(({ item }) => brief.includes(item.id.slice(0, 12)));
  if (brief) journal(hook, { type: 'shown', ids: told.flatMap(keysOf), agent: hook.event.agent, isBrief: true });
  return brief;
}
