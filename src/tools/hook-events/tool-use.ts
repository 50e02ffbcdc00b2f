import type { SessionEvent } from '../../sessions/events.ts';
import { journalText } from '../../sessions/journal-text.ts';
import { BRIEF_LIMIT, quoted } from '../../views/brief.ts';
import { collisionNotice } from './collisions.ts';
import { recordFaults } from './edited-record.ts';
import { type Handler, type Hook, journal, tell } from './hook-context.ts';
import { claimOffers, isSettled, offersFor } from './offers.ts';
import { type Activity, activityOf } from './tool-activity.ts';
import { hasBriefsLeft, type Offer, unaskedBrief } from './unasked-brief.ts';

async function eventsOf({ event, state }: Hook, { read, edited, errors }: Activity): Promise<SessionEvent[]> {
  const failure: SessionEvent | undefined = errors && {
    type: 'failure',
    command: await journalText(event.command, 'command'),
    text: await journalText(errors.join('\n'), 'failure'),
  };
  return [
    ...read.filter((path) => !state.touched.has(path)).map((path): SessionEvent => ({ type: 'file', path })),
    ...edited
      .filter((path) => !(state.turn?.edited ?? state.edited).has(path))
      .map((path): SessionEvent => ({ type: 'file', path, edited: true })),
    ...(failure ? [failure] : []),
  ];
}

async function briefFor(
  hook: Hook,
  { read, edited, errors = [] }: Activity,
  limit: number,
): Promise<string | undefined> {
  const paths = [...read, ...edited].filter((path) => !hook.refs.some((ref) => path.startsWith(`${ref.path}/`)));
  if (paths.length + errors.length === 0 || !hasBriefsLeft(hook)) return undefined;
  const offers: Offer[] = [];
  for (const board of await hook.call.boards(undefined)) {
    offers.push(
      ...(errors.length > 0
        ? await offersFor(hook, board, errors)
        : claimOffers(board, { task: '', paths, entries: [] }, isSettled)),
    );
  }
  const place = paths.length === 1 ? quoted(paths[0] ?? '', 100) : 'these files';
  return unaskedBrief(
    hook,
    errors.length > 0 ? 'this error has been seen before.' : `what is known about ${place}.`,
    offers,
    { limit },
  );
}

export const onToolUse: Handler = async (hook) => {
  const activity = await activityOf(hook);
  const faults = await recordFaults(hook, activity.edited);
  if (hook.modes.isPaused) return tell(hook, faults);
  journal(hook, ...(await eventsOf(hook, activity)));
  const notice = faults ?? (await collisionNotice(hook, activity.edited));
  return tell(hook, notice, await briefFor(hook, activity, BRIEF_LIMIT - (notice ? notice.length + 1 : 0)));
};
