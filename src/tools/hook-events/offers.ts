import { incidentSources } from '../../board/context.ts';
import { historyOf } from '../../memory/history/history.ts';
import { entriesNamed } from '../../memory/hypotheses.ts';
import { findIncidents, type Incident } from '../../memory/incidents.ts';
import { patternsNamedIn } from '../../memory/patterns.ts';
import { describeMatch, type Match, matchMemories, type RecallQuery } from '../../memory/recall.ts';
import { idsOf, normalizeId } from '../../records/ids.ts';
import type { Board } from '../../store/board.ts';
import { MOST_IN_A_BRIEF } from '../../views/brief.ts';
import type { Hook } from './hook-context.ts';
import type { Offer } from './unasked-brief.ts';

/** A label such as "cache" is also a plain word, so it needs this much other wording behind it. */
const LEAST_INTENT_POINTS = 6;

/** Confirmed and rejected causes and learnings: what is worth a word on the strength of a path alone. */
export function isSettled({ memory }: Match): boolean {
  return memory.kind === 'learning' || ['confirmed', 'rejected'].includes(memory.status);
}

/** The hypotheses and learnings that match and pass `keep`. One that was split or merged lives on in others. */
export function claimOffers(
  board: Board,
  query: Omit<RecallQuery, 'claimsOnly'>,
  keep: (match: Match) => boolean,
): Offer[] {
  return matchMemories(board, { exactPaths: true, ...query, claimsOnly: true })
    .filter((match) => keep(match) && !['split', 'merged'].includes(match.memory.status))
    .slice(0, MOST_IN_A_BRIEF)
    .map((match) => ({ project: board.project, item: describeMatch(board, match) }));
}

/** A commit made since the session began is most likely its own work, and no news. */
async function strongIncidents({ state }: Hook, board: Board, texts: readonly string[]): Promise<Incident[]> {
  const { sources } = await incidentSources(board, { wait: false });
  const strong = texts
    .flatMap((text) => findIncidents(sources, { text, files: [] }, MOST_IN_A_BRIEF))
    .filter(({ strength }) => strength === 'strong');
  if (!strong.some(({ kind }) => kind === 'commit')) return strong;
  const { index } = await historyOf(board.ref.checkout, { wait: false });
  return strong.filter(({ id }) => !((index?.get(id)?.time ?? 0) > Date.parse(state.firstAt)));
}

/** The incidents that the texts plainly describe, led by the causes and learnings that rest on those. */
export async function offersFor(
  hook: Hook,
  board: Board,
  texts: readonly string[],
  paths: readonly string[] = [],
): Promise<Offer[]> {
  const task = texts.join('\n');
  const incidents = await strongIncidents(hook, board, texts);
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
