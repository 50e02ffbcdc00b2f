import { noteReturnedError, noteStillBroken } from '../inbox/fixes/relapses.ts';
import type { PromptReading } from '../inbox/fixes/work-log.ts';
import { stripPreamble } from '../reading/prompt.ts';
import { BRIEF_LIMIT } from '../recall/unasked/brief.ts';
import type { Offer } from '../recall/unasked/offers.ts';
import { offerForPrompt } from '../recall/unasked/when-to-speak.ts';
import { boundText, keepsText, maskText } from '../sessions/journal/text.ts';
import { BOARD_COMMAND } from '../sessions/past/own-turns.ts';
import { readPrompt } from '../sessions/work-events.ts';
import { readHead } from '../store/git/head.ts';
import {
  brief,
  canBrief,
  describeListener,
  type Handler,
  type Hook,
  journal,
  journalAlways,
  log,
  tell,
} from './hook-context.ts';
import { mentionedPath, pathWords } from './mentions.ts';
import { giveNote, isWorkingSubagent, remindOfNote } from './note.ts';

const SURELY_A_BUG = 0.4;
/** Some hosts send Stop's order to go on back as a prompt. */
const OWN_ORDER = /^Engineering Board, [^:\n]{1,40} mode: /;
const UNPAUSE = /^\s*\/(?:engineering-board:)?board-resume\b/;

async function findOffers(hook: Hook, prompt: string, intent: PromptReading): Promise<Offer[]> {
  const text = stripPreamble(prompt);
  const paths = pathWords(text).flatMap((word) => mentionedPath(hook, word) ?? []);
  const task = { ...intent, text, ...describeListener(hook) };
  return offerForPrompt(await hook.workspace.boards(undefined), task, paths);
}

/** A prompt may show that an earlier fix did not hold. That must be known before the fix is recalled. */
async function noteRelapses(hook: Hook, prompt: string, reading: PromptReading): Promise<void> {
  const { errorKey, saysStillBroken } = reading;
  const { checkout } = hook.workspace;
  if (errorKey) await noteReturnedError(checkout, hook.state.work, errorKey);
  if (!saysStillBroken) return;
  const matchedIds = (await findOffers(hook, prompt, reading)).map(({ item }) => item.id);
  await noteStillBroken(checkout, hook.state.work, matchedIds);
}

function chooseNote(hook: Hook, { bugChance }: PromptReading): string | undefined {
  if (hook.event.startsAgent) return isWorkingSubagent(hook) ? giveNote(hook) : undefined;
  return bugChance >= SURELY_A_BUG ? remindOfNote(hook) : undefined;
}

export const onPrompt: Handler = async (hook) => {
  const { prompt, agent } = hook.event;
  // The pause will be over when this turn stops. Mark it as a command, so that its answer is not searched for
  // findings.
  if (hook.modes.isPaused && UNPAUSE.test(prompt)) journalAlways(hook, { type: 'prompt', isCommand: true });
  if (hook.modes.isPaused || !prompt.trim() || OWN_ORDER.test(prompt)) return {};
  const isCommand = BOARD_COMMAND.test(prompt);
  const masked = await maskText(prompt);
  const reading = readPrompt(masked, keepsText());
  if (!agent) {
    const { git } = hook.workspace.checkout;
    const start = { head: git && readHead(git).hash, time: Date.now() };
    const text = keepsText() ? boundText(masked, 'prompt') : undefined;
    journal(hook, { type: 'prompt', text, isCommand: isCommand || undefined, reading, ...start });
  }
  if (isCommand) return {};
  if (!agent) await noteRelapses(hook, masked, reading).catch(log);
  const offers = canBrief(hook) ? await findOffers(hook, masked, reading) : [];
  const note = chooseNote(hook, reading);
  const limit = BRIEF_LIMIT - (note?.length ?? 0) - 1;
  return tell(hook, brief(hook, 'this may bear on the task.', offers, { limit }), note);
};
