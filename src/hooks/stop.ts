import { waitingFindings } from '../inbox/inbox.ts';
import type { Mode } from '../sessions/journal/events.ts';
import { boundText, keepsText, maskText } from '../sessions/journal/text.ts';
import { noteUnreadTurn } from '../sessions/journal/turns.ts';
import { isTurnWorthAPass } from '../sessions/loops/pass-trigger.ts';
import { nextEntry } from '../sessions/loops/work-queue.ts';
import { modeName, sessionMode } from '../sessions/modes.ts';
import { type Handler, type Hook, journal, journalAlways, notifyUser } from './hook-context.ts';
import type { HookOutput } from './hosts/host.ts';
import { keepStatements } from './keep.ts';

async function hasWork({ workspace, state }: Hook, mode: Mode): Promise<boolean> {
  if (mode.mode === 'pm' && isTurnWorthAPass(workspace.checkout, state.session)) return true;
  for (const board of await workspace.boards(undefined)) {
    const hasSome =
      mode.mode === 'worker'
        ? await nextEntry(board, state, mode.discipline)
        : (await waitingFindings(board)).some(({ id }) => !state.offered.has(id));
    if (hasSome) return true;
  }
  return false;
}

function startLoop(hook: Hook, mode: Mode): HookOutput {
  const { session } = hook.event;
  journal(hook, { type: 'loop_start' });
  const { step } = hook.state;
  // An agent in the background may still be at it.
  const lead = step
    ? `the ${step.discipline} step of ${step.entry} is open. If an agent is still on it, wait. If it is finished, send action "report" first. Otherwise go on.`
    : 'there is new work.';
  const goOn = `Engineering Board, ${modeName(mode)} mode: ${lead} Call board_session with action "next" and session_id ${JSON.stringify(session)}. Have the agent that it names do each step, or follow the step's method if it has one, until it says done. Then sum up in a few lines.`;
  return { goOn };
}

export const onStop: Handler = async (hook) => {
  const { event, modes, state } = hook;
  if (modes.isPaused) {
    if (state.turn) journalAlways(hook, { type: 'answer' });
    return {};
  }
  const mode = sessionMode(hook.workspace.checkout, event.session, modes);
  const { isCommand = false, hadLoop = false } = state.turn ?? {};
  const { isContinued } = state;
  const answer = await maskText((await event.fetchAnswer?.()) ?? event.answer);
  const text = answer.trim() && keepsText() ? boundText(answer, 'answer') : undefined;
  // The answer to a board command or a loop only repeats known findings, and capturing those would start pass after
  // pass. Outside PM mode, a turn that took a step or edited a file may still have new ones.
  const isOwnTurn = (isCommand || isContinued) && (mode.mode === 'pm' || !state.hasWorked);
  const unread = text !== undefined && !isOwnTurn;
  journal(hook, { type: 'answer', text, unread: unread || undefined });
  if (unread) noteUnreadTurn(hook.workspace.checkout, event.session);
  const notice = notifyUser(isOwnTurn ? undefined : await keepStatements(hook, answer));
  if (event.isContinuation) return notice;

  if (mode.mode !== 'passive' && !hadLoop && !isContinued && (await hasWork(hook, mode)))
    return { ...notice, ...startLoop(hook, mode) };
  return notice;
};
