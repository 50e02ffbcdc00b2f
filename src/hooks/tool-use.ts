import { quoted } from '../common/text.ts';
import { noteReturnedError } from '../inbox/fixes/relapses.ts';
import type { Failure } from '../reading/failure.ts';
import { onlyReads } from '../reading/shell-command.ts';
import { BRIEF_LIMIT } from '../recall/brief.ts';
import { type Offer, offerForFiles, offerForText } from '../recall/when-to-speak.ts';
import type { SessionEvent } from '../sessions/journal/events.ts';
import { keepsText } from '../sessions/journal/text.ts';
import { describeCommand, findFailure } from '../sessions/work-events.ts';
import { warnOfCollision } from './collisions.ts';
import { checkEditedRecords } from './edited-record.ts';
import { brief, canBrief, type Handler, type Hook, journal, log, tell } from './hook-context.ts';
import { remindOfNote } from './note.ts';
import { readActivity, type ToolActivity } from './tool-activity.ts';

const isCode = ({ refs }: Hook, path: string): boolean => !refs.some((ref) => path.startsWith(`${ref.path}/`));

async function toEvents(hook: Hook, activity: ToolActivity, failure?: Failure): Promise<SessionEvent[]> {
  const { state, event } = hook;
  const { read, edits, result } = activity;
  const ran = result && (await describeCommand(result, state.work, keepsText(), Promise.resolve(failure)));
  const mayWrite = result && !state.work.hasUsedShell && (!onlyReads(result.command) || />[^&]/.test(result.command));
  return [
    ...read.filter((path) => !state.touched.has(path)).map((path): SessionEvent => ({ type: 'file', path })),
    ...edits
      .filter(({ path }) => !(state.turn?.edited ?? state.edited).has(path))
      .map(({ path }): SessionEvent => ({ type: 'file', path, edited: true })),
    ...edits
      .filter(({ path }) => isCode(hook, path))
      .map((edit): SessionEvent => ({ type: 'edit', ...edit, agent: event.agent })),
    ...(mayWrite ? [{ type: 'shell' as const }] : []),
    ...(ran ? [{ ...ran, agent: event.agent }] : []),
  ];
}

async function briefFor(hook: Hook, { read, edits }: ToolActivity, errors: string[], limit: number) {
  const paths = [...read, ...edits.map(({ path }) => path)].filter((path) => isCode(hook, path));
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
  const activity = readActivity(hook);
  const edited = activity.edits.map(({ path }) => path);
  const faults = await checkEditedRecords(hook, edited);
  if (hook.modes.isPaused) return tell(hook, faults);
  const failure = activity.result && (await findFailure(activity.result));
  journal(hook, ...(await toEvents(hook, activity, failure)));
  if (failure?.isSpecific) await noteReturnedError(hook.workspace.checkout, hook.state.work, failure.key).catch(log);
  const reminder = failure?.isSpecific ? remindOfNote(hook) : undefined;
  const notice = faults ?? (await warnOfCollision(hook, edited)) ?? reminder;
  const limit = BRIEF_LIMIT - (notice ? notice.length + 1 : 0);
  return tell(hook, notice, await briefFor(hook, activity, failure?.signature ?? [], limit));
};
