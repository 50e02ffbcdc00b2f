import { unique } from '../../common/collections.ts';
import { clip, compareText } from '../../common/text.ts';
import { isCommitHash, shortHash } from '../../records/ids.ts';
import type { Recorded } from '../../sessions/journal/events.ts';
import { journalAges } from '../../sessions/journal/expiry.ts';
import { JOURNALS, readJournal } from '../../sessions/journal/journal.ts';
import type { BoardRef } from '../../store/boards.ts';
import { statePath } from '../../store/checkout.ts';
import { unlessUnreadable } from '../../store/files/files.ts';
import type { Briefing } from '../model.ts';

type Shown = Extract<Recorded, { type: 'shown' }>;

const MOST_JOURNALS = 20;
const MOST_BRIEFINGS = 50;
const LONGEST_QUOTE = 400;
/** One hook journals the deed and then its answer, so they are at most this far apart. */
const SAME_HOOK_MS = 5000;

function describeOccasion(
  { on, agent, at }: Shown,
  earlier: readonly Recorded[],
): Pick<Briefing, 'occasion' | 'quote'> {
  const deed = earlier.findLast(({ type }) => type !== 'shown' && type !== 'note' && type !== 'opened');
  if (on === 'SessionStart') return { occasion: 'At the start of a session' };
  if (on === 'UserPromptSubmit') {
    const prompt = agent ? undefined : earlier.findLast((event) => event.type === 'prompt');
    return { occasion: 'After a prompt', quote: prompt?.text };
  }
  if (!on) return { occasion: 'On an occasion that was not recorded' };
  const isOfThisHook = deed && Date.parse(at) - Date.parse(deed.at) <= SAME_HOOK_MS;
  if (isOfThisHook && deed.type === 'failure')
    return { occasion: 'After a command failed', quote: [deed.command, deed.text].filter(Boolean).join('\n') };
  return { occasion: 'After a read, an edit or a command' };
}

function readBriefings({ checkout, project }: BoardRef, journal: string): Briefing[] {
  const { events = [] } = unlessUnreadable(() => readJournal(statePath(checkout, JOURNALS, journal))) ?? {};
  const session = events.find((event) => event.type === 'start')?.session ?? journal;
  const toKey = (id: string): string => (isCommitHash(id) ? shortHash(id) : id.replace(`${project}/`, ''));
  return events.flatMap((event, position) => {
    if (event.type !== 'shown' || !(event.on || event.isBrief)) return [];
    const { at, agent, text, ids } = event;
    const { occasion, quote } = describeOccasion(event, events.slice(0, position));
    const about = unique(ids.map(toKey));
    return {
      at,
      session,
      isToSubagent: Boolean(agent),
      occasion,
      quote: quote && clip(quote, LONGEST_QUOTE),
      text,
      about,
    };
  });
}

/** What hooks told the agents of this clone's latest sessions, latest first. */
export function listBriefings(ref: BoardRef): Briefing[] {
  return journalAges(ref.checkout)
    .slice(0, MOST_JOURNALS)
    .flatMap(({ name }) => readBriefings(ref, name).reverse())
    .sort((a, b) => compareText(b.at, a.at))
    .slice(0, MOST_BRIEFINGS);
}
