import { entriesNamed } from '../../memory/hypotheses.ts';
import { patternsNamedIn } from '../../memory/patterns.ts';
import type { Match } from '../../memory/recall.ts';
import { idsOf, normalizeId } from '../../records/ids.ts';
import { LIMITS } from '../../records/limits.ts';
import { journalText } from '../../sessions/journal-text.ts';
import type { Board } from '../../store/board.ts';
import { type Handler, type Hook, journal, tell } from './hook-context.ts';
import { mentionedPath, pathWords } from './mentions.ts';
import { claimOffers, hasBriefsLeft, isSettled, type Offer, strongIncidents, unaskedBrief } from './unasked-brief.ts';

const OWN_COMMAND = /^\s*(?:[/$]engineering-board:|\/(?:board-|pm-start|worker-start|resume-session))/;
/** A label such as "cache" is also a plain word, so it needs this much other wording behind it. */
const LEAST_INTENT_POINTS = 6;

/** The incidents that the texts plainly describe, led by the causes and learnings that rest on those. */
export async function offersFor(
  board: Board,
  texts: readonly string[],
  paths: readonly string[] = [],
): Promise<Offer[]> {
  const task = texts.join('\n');
  const incidents = await strongIncidents(board, texts);
  const typedIds = (task.match(/\b[BFQO]\d{3,9}\b/g) ?? []).slice(0, 5).map(normalizeId);
  const entries = entriesNamed(board, [...idsOf(incidents), ...typedIds]);
  const names = patternsNamedIn(board, task);
  const isStrong = (match: Match): boolean => {
    const { canonical_pattern: pattern, affected_path, graph_proximity, intent_overlap } = match.signals;
    const isNamed =
      pattern?.items.some((identity) => /[^a-z]/.test(names.get(identity) ?? '')) ||
      (intent_overlap?.points ?? 0) >= LEAST_INTENT_POINTS;
    if (graph_proximity?.items[0] === '0' || pattern?.name === 'entry-pattern' || (pattern && isNamed)) return true;
    return affected_path !== undefined && isSettled(match);
  };
  return [
    ...claimOffers(board, { task, paths, entries }, isStrong),
    ...incidents.map((item) => ({ project: board.project, item })),
  ];
}

async function briefFor(hook: Hook, prompt: string): Promise<string> {
  const task = prompt.slice(0, LIMITS.task);
  const paths = pathWords(task).flatMap((word) => mentionedPath(hook, word) ?? []);
  const offers: Offer[] = [];
  for (const board of await hook.call.boards(undefined)) offers.push(...(await offersFor(board, [task], paths)));
  return unaskedBrief(hook, 'this may have happened before.', offers);
}

export const onPrompt: Handler = async (hook) => {
  const { prompt, agent } = hook.event;
  // Claude Code also sends a background agent's result as a prompt.
  if (hook.modes.isPaused || !prompt.trim() || prompt.startsWith('<task-notification>')) return {};
  const isCommand = OWN_COMMAND.test(prompt);
  if (!agent)
    journal(hook, { type: 'prompt', text: await journalText(prompt, 'prompt'), isCommand: isCommand || undefined });
  return isCommand || !hasBriefsLeft(hook) ? {} : tell(hook, await briefFor(hook, prompt));
};
