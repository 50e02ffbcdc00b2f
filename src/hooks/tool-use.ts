import { quoted } from '../common/text.ts';
import { noteReturnedError } from '../inbox/fixes/relapses.ts';
import type { Failure } from '../reading/failure.ts';
import { onlyReads } from '../reading/shell-command.ts';
import { BRIEF_LIMIT } from '../recall/unasked/brief.ts';
import { offerForCommand } from '../recall/unasked/command-learnings.ts';
import type { Offer } from '../recall/unasked/offers.ts';
import { offerForFailure, offerForFiles, offerOpenBugs } from '../recall/unasked/when-to-speak.ts';
import type { SessionEvent } from '../sessions/journal/events.ts';
import { keepsText } from '../sessions/journal/text.ts';
import { describeCommand, findFailure } from '../sessions/work-events.ts';
import { warnOfCollision } from './collisions.ts';
import { checkEditedRecords } from './edited-record.ts';
import { guardEdit } from './guard-edit.ts';
import { brief, canBrief, describeListener, type Handler, type Hook, journal, log, tell } from './hook-context.ts';
import { remindOfNote } from './note.ts';
import { rankWithOpenCode } from './open-code.ts';
import { readActivity, type ToolActivity } from './tool-activity.ts';

const isCode = ({ refs }: Hook, path: string): boolean => !refs.some((ref) => path.startsWith(`${ref.path}/`));

async function toEvents(hook: Hook, activity: ToolActivity, failure?: Failure): Promise<SessionEvent[]> {
  const { state, event } = hook;
  const { read, edits, result } = activity;
  const ran = result && (await describeCommand(result, failure, state.work, keepsText()));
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

/** What a tool call makes worth saying, and the words that introduce it. */
async function findOffers(hook: Hook, activity: ToolActivity, failure: Failure | undefined, firstEdited: string[]) {
  const { read, edits, result } = activity;
  const paths = [...read, ...edits.map(({ path }) => path)].filter((path) => isCode(hook, path));
  const runs = result !== undefined && !onlyReads(result.command);
  if ((paths.length === 0 && !runs) || !canBrief(hook)) return undefined;
  // Most commands need only the learnings to be current, which spares a look at every record.
  const boards = await hook.workspace.boards(
    undefined,
    failure || paths.length > 0 ? undefined : ({ type }) => type === 'learning',
  );
  const { turn } = hook.state;
  const errors = failure
    ? await offerForFailure(boards, failure, describeListener(hook), Boolean(turn?.edited.size))
    : [];
  const known: Offer[] = [];
  for (const board of boards) {
    if (runs) known.push(...offerForCommand(board, result.command));
    if (paths.length > 0) known.push(...offerForFiles(board, paths));
    if (firstEdited.length > 0) known.push(...(await offerOpenBugs(board, firstEdited)));
  }
  const leads = await rankWithOpenCode(hook, boards, activity);
  const offers = [...errors, ...leads, ...known];
  if (errors.length > 0) return { lead: 'this error may have been seen before.', offers };
  if (leads.length > 0) return { lead: 'this may bear on the bug.', offers };
  const place = paths.length === 1 ? quoted(paths[0] ?? '', 100) : 'these files';
  return { lead: `what is known about ${paths.length > 0 ? place : 'this command'}.`, offers };
}

export const onToolUse: Handler = async (hook) => {
  const activity = readActivity(hook);
  const edited = activity.edits.map(({ path }) => path);
  const faults = await checkEditedRecords(hook, edited);
  if (hook.modes.isPaused) return tell(hook, faults);
  const failure = activity.result && (await findFailure(activity.result));
  const firstEdited = edited.filter((path) => isCode(hook, path) && !hook.state.edited.has(path));
  const setback = await guardEdit(hook, activity, (path) => isCode(hook, path));
  journal(hook, ...(await toEvents(hook, activity, failure)));
  if (failure?.isSpecific) await noteReturnedError(hook.workspace.checkout, hook.state.work, failure.key).catch(log);
  const reminder = failure?.isSpecific && !hook.state.turn?.edited.size ? remindOfNote(hook) : undefined;
  const notice = [faults ?? (await warnOfCollision(hook, edited)) ?? reminder, setback].filter(Boolean).join('\n');
  const limit = BRIEF_LIMIT - (notice ? notice.length + 1 : 0);
  const found = await findOffers(hook, activity, failure, firstEdited);
  return tell(hook, notice, found && brief(hook, found.lead, found.offers, { limit }));
};
