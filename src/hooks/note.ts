import { BOARD_CLERK } from '../sessions/past/own-turns.ts';
import { isPrivate } from '../store/private-place.ts';
import { type Handler, type Hook, journal, tell } from './hook-context.ts';

/* The agent is the best extractor, and is already running. So it is asked to label what it learned. */

const LABELS = `Engineering Board: unless the user asks for another format, end your final answer with those of these lines that apply (usually none):
Cause: the root cause of a bug that you found
Ruled out: a suspected cause that you disproved, and how you know
Left unfixed: a defect that you saw and left, with its path`;
const IN_COMMITS = "Put Cause and Ruled out in a fix's commit message too. ";
const RECALL = 'Before you fix a bug, board_context can show earlier ones.';
const REMINDER =
  'Engineering Board: if you find the cause, end your answer with "Cause:", and "Ruled out:" or "Left unfixed:" lines that apply.';
const FAR = { prompts: 10, events: 150 };

/** A private board leaves no trace in commits either. */
const writeNote = ({ workspace }: Hook): string =>
  `${LABELS}\n${isPrivate(workspace.checkout) ? '' : IN_COMMITS}${RECALL}`;

export function giveNote(hook: Hook): string {
  if (!hook.event.agent) journal(hook, { type: 'note' });
  return writeNote(hook);
}

/** For a turn that looks like debugging. It says nothing while the note is still near. */
export function remindOfNote(hook: Hook): string | undefined {
  const { prompts, events, isReminded } = hook.state.sinceNote;
  if (hook.event.agent || isReminded || (prompts <= FAR.prompts && events <= FAR.events)) return undefined;
  journal(hook, { type: 'note', isReminder: true });
  return REMINDER;
}

/** Claude Code also reports compaction as a subagent, with an empty type. */
export function isWorkingSubagent({ event: { agentType } }: Hook): boolean {
  return agentType !== '' && !BOARD_CLERK.test(agentType ?? '');
}

export const onSubagentStart: Handler = async (hook) =>
  hook.modes.isPaused || !isWorkingSubagent(hook) ? {} : tell(hook, writeNote(hook));
