import { quoted } from '../common/text.ts';
import { BRIEF_LIMIT } from '../recall/brief.ts';
import { type Offer, offerForFiles, offerForText } from '../recall/when-to-speak.ts';
import type { SessionEvent } from '../sessions/journal/events.ts';
import { journalText } from '../sessions/journal/text.ts';
import { warnOfCollision } from './collisions.ts';
import { checkEditedRecords } from './edited-record.ts';
import { brief, canBrief, type Handler, type Hook, journal, tell } from './hook-context.ts';
import { readActivity, type ToolActivity } from './tool-activity.ts';

async function toEvents({ event, state }: Hook, { read, edited, errors }: ToolActivity): Promise<SessionEvent[]> {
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
  { read, edited, errors = [] }: ToolActivity,
  limit: number,
): Promise<string | undefined> {
  const paths = [...read, ...edited].filter((path) => !hook.refs.some((ref) => path.startsWith(`${ref.path}/`)));
  if (paths.length + errors.length === 0 || !canBrief(hook)) return undefined;
  const offers: Offer[] = [];
  for (const board of await hook.workspace.boards(undefined)) {
    offers.push(
      ...(errors.length > 0
        ? await offerForText(board, errors, [], Date.parse(hook.state.firstAt))
        : offerForFiles(board, paths)),
    );
  }
  const place = paths.length === 1 ? quoted(paths[0] ?? '', 100) : 'these files';
  const lead = errors.length > 0 ? 'this error has been seen before.' : `what is known about ${place}.`;
  return brief(hook, lead, offers, { limit });
}

export const onToolUse: Handler = async (hook) => {
  const activity = await readActivity(hook);
  const faults = await checkEditedRecords(hook, activity.edited);
  if (hook.modes.isPaused) return tell(hook, faults);
  journal(hook, ...(await toEvents(hook, activity)));
  const notice = faults ?? (await warnOfCollision(hook, activity.edited));
  return tell(hook, notice, await briefFor(hook, activity, BRIEF_LIMIT - (notice ? notice.length + 1 : 0)));
};
