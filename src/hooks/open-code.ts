import { isSourceFile } from '../common/file-kinds.ts';
import { listActions } from '../inbox/fixes/work-log.ts';
import { listFunctionsIn } from '../reading/code.ts';
import { stripPreamble } from '../reading/prompt.ts';
import type { Offer } from '../recall/unasked/offers.ts';
import { offerForOpenCode } from '../recall/unasked/when-to-speak.ts';
import { isDebugging, MOST_OPENINGS } from '../recall/unasked/worth-saying.ts';
import type { Board } from '../store/board.ts';
import { readCode } from '../store/files/source-file.ts';
import { describeListener, type Hook, journal } from './hook-context.ts';
import type { ToolActivity } from './tool-activity.ts';

/** An agent that is debugging opens the code that it suspects, which tells more than the prompt did. */
export async function rankWithOpenCode(hook: Hook, boards: readonly Board[], activity: ToolActivity): Promise<Offer[]> {
  const { state, workspace, event } = hook;
  const { prompt } = state.work;
  const path = activity.read.find(isSourceFile);
  const [error] = listActions(state.work, event.agent).flatMap((action) =>
    action.type === 'failure' && action.errorKey ? (action.text ?? []) : [],
  );
  // Once the failure has been seen, "the tests fail" is no longer vague.
  const intent = prompt && { ...prompt, isVague: prompt.isVague && !error };
  if (!path || !intent || !state.turn || !state.task || !isDebugging(intent)) return [];
  if (state.turn.edited.size > 0 || state.turn.hadLeads || state.turn.opened.length >= MOST_OPENINGS) return [];
  const functions = activity.range ? listFunctionsIn(readCode(workspace.checkout.root, path), activity.range) : [];
  if (functions.length === 0 && state.turn.opened.includes(path)) return [];

  const text = [stripPreamble(state.task), error ?? ''].join('\n');
  const task = { ...intent, text, ...describeListener(hook) };
  const offers = await offerForOpenCode(boards, task, { files: [path], functions });
  journal(hook, { type: 'opened', path, gaveLeads: offers.some(({ item }) => item.kind === 'commit') || undefined });
  return offers;
}
