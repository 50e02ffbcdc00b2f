import { LIMITS } from '../common/limits.ts';
import { type Offer, offerForText } from '../recall/when-to-speak.ts';
import { journalText } from '../sessions/journal/text.ts';
import { brief, canBrief, type Handler, type Hook, journal, journalAlways, tell } from './hook-context.ts';
import { mentionedPath, pathWords } from './mentions.ts';

const OWN_COMMAND = /^\s*(?:[/$]engineering-board:|\/(?:board-|pm-start|worker-start|resume-session))/;
const UNPAUSE = /^\s*\/(?:engineering-board:)?board-resume\b/;

async function briefFor(hook: Hook, prompt: string): Promise<string> {
  const task = prompt.slice(0, LIMITS.task);
  const paths = pathWords(task).flatMap((word) => mentionedPath(hook, word) ?? []);
  const offers: Offer[] = [];
  for (const board of await hook.workspace.boards(undefined))
    offers.push(...(await offerForText(board, [task], paths, Date.parse(hook.state.firstAt))));
  return brief(hook, 'this may have happened before.', offers);
}

export const onPrompt: Handler = async (hook) => {
  const { prompt, agent } = hook.event;
  // The pause will be over when this turn stops. Mark it as a command, so that its answer is not searched for
  // findings.
  if (hook.modes.isPaused && UNPAUSE.test(prompt)) journalAlways(hook, { type: 'prompt', isCommand: true });
  // Claude Code also sends a background agent's result as a prompt.
  if (hook.modes.isPaused || !prompt.trim() || prompt.startsWith('<task-notification>')) return {};
  const isCommand = OWN_COMMAND.test(prompt);
  if (!agent)
    journal(hook, { type: 'prompt', text: await journalText(prompt, 'prompt'), isCommand: isCommand || undefined });
  return isCommand || !canBrief(hook) ? {} : tell(hook, await briefFor(hook, prompt));
};
