import { unique } from '../common/collections.ts';
import { plural } from '../common/text.ts';
import { waitingFindings } from '../inbox/inbox.ts';
import { statedFindings } from '../inbox/stated-findings/index.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import { findIdsIn } from '../records/ids.ts';
import { tokenize } from '../search/terms/tokenize.ts';
import type { Mode } from '../sessions/journal/events.ts';
import { journalText, maskText } from '../sessions/journal/text.ts';
import { countUnreadTurns, noteUnreadTurn } from '../sessions/journal/turns.ts';
import { nextEntry } from '../sessions/loops/work-queue.ts';
import { modeName, sessionMode } from '../sessions/modes.ts';
import type { Board } from '../store/board.ts';
import { type Handler, type Hook, type HookOutput, journal, journalAlways } from './hook-context.ts';
import { mentionedPath } from './mentions.ts';

/**
 * Whether a finding is about an entry that it cites. "H100" or a linter's "B006" only looks like an id, so two words
 * of the title must match too.
 */
function citesItsEntry(board: Board, { quote, files }: { quote: string; files: string[] }): boolean {
  const words = new Set(tokenize(files.reduce((rest, file) => rest.replaceAll(file, ' '), quote)));
  const cited = entriesNamed(board, findIdsIn(quote));
  return cited.some(({ title }) => unique(tokenize(title)).filter((word) => words.has(word)).length > 1);
}

/** Captures the problems that the answer says were left unfixed. Returns how many were new. */
async function captureStated(hook: Hook): Promise<number> {
  const findings = statedFindings(await maskText(hook.event.answer))
    .filter(({ quote }) => !hook.state.captured.has(quote))
    .map(({ type, title, quote, files }) => ({
      kind: type,
      title,
      quote,
      files: files.flatMap((file) => mentionedPath(hook, file) ?? []),
    }));
  const boards = findings.some(({ quote }) => findIdsIn(quote).length > 0)
    ? await hook.workspace.boards(undefined)
    : [];
  const unknown = findings.filter((finding) => !boards.some((board) => citesItsEntry(board, finding)));
  if (unknown.length === 0) return 0;
  return (await import('../sessions/capture-turns.ts')).captureQuoted(hook.workspace, hook.event.session, unknown);
}

async function hasWork({ workspace, state }: Hook, mode: Mode): Promise<boolean> {
  if (mode.mode === 'pm' && countUnreadTurns(workspace.checkout) > 0) return true;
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
  const { host, session } = hook.event;
  journal(hook, { type: 'loop_start' });
  const { step } = hook.state;
  // An agent in the background may still be at it.
  const lead = step
    ? `the ${step.discipline} step of ${step.entry} is open. If an agent is still on it, wait. If it is finished, send action "report" first. Otherwise go on.`
    : 'there is new work.';
  const reason = `Engineering Board, ${modeName(mode)} mode: ${lead} Call board_session with action "next" and session_id ${JSON.stringify(session)}. Have the agent that it names do each step, or do the step yourself where there are no agents, until it says done. Then sum up in a few lines.`;
  // Claude Code shows `decision: 'block'` as an error, but it is the only way to make Codex continue.
  return host === 'claude'
    ? { hookSpecificOutput: { hookEventName: 'Stop', additionalContext: reason } }
    : { decision: 'block', reason };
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
  const text = await journalText(event.answer, 'answer');
  // The answer to a board command or a loop only repeats known findings, and capturing those would start pass after
  // pass. Outside PM mode, a turn that took a step or edited a file may still have new ones.
  const isOwnTurn = (isCommand || isContinued) && (mode.mode === 'pm' || !state.hasWorked);
  const unread = text !== undefined && !isOwnTurn;
  journal(hook, { type: 'answer', text, unread: unread || undefined });
  if (unread) noteUnreadTurn(hook.workspace.checkout, event.session);
  const captured = isOwnTurn ? 0 : await captureStated(hook);
  if (event.isContinuation) return {};

  if (mode.mode !== 'passive' && !hadLoop && !isContinued && (await hasWork(hook, mode))) return startLoop(hook, mode);
  if (captured === 0 || event.host !== 'claude') return {};
  return { systemMessage: `Engineering Board kept ${plural(captured, 'finding')} for /board-promote.` };
};
