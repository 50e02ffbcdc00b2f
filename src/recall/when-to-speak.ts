import { loadHistory } from '../history/history.ts';
import { entriesNamed } from '../knowledge/hypotheses/hypotheses.ts';
import { patternsNamedIn } from '../knowledge/patterns/identity.ts';
import { findIdsIn, listIds } from '../records/ids.ts';
import { type Entry, listPaths } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { type BriefItem, isIncident, MOST_IN_A_BRIEF, nameItem, writeBrief } from './brief.ts';
import { incidentSources } from './context.ts';
import { findIncidents, type Incident } from './incidents/incidents.ts';
import { factsOfRecord } from './incidents/records.ts';
import { describeMatch, type Match, matchMemories } from './memories/match.ts';
import type { RecallQuery } from './memories/signals.ts';

/* Decides what to tell an agent unasked. */

export interface Offer {
  project: string;
  item: BriefItem;
}

/** A label such as "cache" is also a plain word, so the rest of the wording must score at least this much. */
const LEAST_INTENT_POINTS = 6;
const MOST_BRIEFS = 10;
/** Subagents cannot use up the main agent's share. */
const MOST_SUBAGENT_BRIEFS = 5;
const MOST_TYPED_IDS = 5;
const MOST_IN_PROGRESS = 10;

export function hasBriefsLeft(given: { main: number; subagents: number }, isSubagent: boolean): boolean {
  return given.main + given.subagents < MOST_BRIEFS && !(isSubagent && given.subagents >= MOST_SUBAGENT_BRIEFS);
}

/** Confirmed and rejected causes, and learnings, are shown even when only a path matches. */
function isSettled({ memory }: Match): boolean {
  return memory.kind === 'learning' || ['confirmed', 'rejected'].includes(memory.status);
}

/** The conclusions that match and pass `keep`. Split and merged ones are skipped, because others replaced them. */
function offerConclusions(board: Board, query: RecallQuery, keep: (match: Match) => boolean): Offer[] {
  return matchMemories(board, { ...query, exactPaths: true, conclusionsOnly: true })
    .filter((match) => keep(match) && !['split', 'merged'].includes(match.memory.status))
    .slice(0, MOST_IN_A_BRIEF)
    .map((match) => ({ project: board.project, item: describeMatch(board, match) }));
}

/** Skips commits made since the session began, because they are most likely its own work. */
async function findStrongIncidents(board: Board, texts: readonly string[], startedAt: number): Promise<Incident[]> {
  const { sources } = await incidentSources(board, { wait: false });
  const strong = texts
    .flatMap((text) => findIncidents(sources, { text, files: [] }, MOST_IN_A_BRIEF))
    .filter(({ strength }) => strength === 'strong');
  if (!strong.some(({ kind }) => kind === 'commit')) return strong;
  const { index } = await loadHistory(board.ref.checkout, { wait: false });
  return strong.filter(({ id }) => !((index?.get(id)?.time ?? 0) > startedAt));
}

/** For a prompt or an error: the matching conclusions, then the incidents that match strongly. */
export async function offerForText(
  board: Board,
  texts: readonly string[],
  paths: readonly string[],
  startedAt: number,
): Promise<Offer[]> {
  const task = texts.join('\n');
  const incidents = await findStrongIncidents(board, texts, startedAt);
  const entries = entriesNamed(board, [...listIds(incidents), ...findIdsIn(task).slice(0, MOST_TYPED_IDS)]);
  const names = patternsNamedIn(board, task);
  const isStrong = (match: Match): boolean => {
    const { canonical_pattern: pattern, affected_path, intent_overlap } = match.signals;
    const citesAnEntry = match.memory.members.some((member) => entries.includes(member));
    // A name such as "money-rounding" or "P001" does not occur in a prompt by chance.
    const isNamedPlainly = pattern?.items.some((identity) => /[^a-z]/.test(names.get(identity) ?? ''));
    const isNamedInContext = pattern && (intent_overlap?.points ?? 0) >= LEAST_INTENT_POINTS;
    if (citesAnEntry || pattern?.name === 'entry-pattern' || isNamedPlainly || isNamedInContext) return true;
    return affected_path !== undefined && isSettled(match);
  };
  return [
    ...offerConclusions(board, { task, paths, entries }, isStrong),
    ...incidents.map((item) => ({ project: board.project, item })),
  ];
}

/** For files that are read or edited. */
export function offerForFiles(board: Board, paths: readonly string[]): Offer[] {
  return offerConclusions(board, { task: '', paths, entries: [] }, isSettled);
}

/** For a session's start: what is known about the entries in progress and the changed files. */
export function offerForWorkInHand(board: Board, paths: readonly string[]): Offer[] {
  const entries = board.entries.filter(({ status }) => status === 'in_progress').slice(0, MOST_IN_PROGRESS);
  const changed = new Set(paths);
  const isEarlier = (entry: Entry): boolean =>
    entry.status !== 'in_progress' && listPaths(entry).some((path) => changed.has(path));
  const incidents = (paths.length > 0 ? board.entries.filter(isEarlier) : [])
    .slice(-MOST_IN_A_BRIEF)
    .reverse()
    .map((entry): Offer => {
      const { body, ...facts } = factsOfRecord(board, entry);
      const files = facts.files.filter((path) => changed.has(path));
      return { project: board.project, item: { ...facts, files, excerpt: '', why: '', strength: 'weak' } };
    });
  return [...offerConclusions(board, { task: '', paths, entries }, () => true), ...incidents];
}

/** The keys that count as seen once an offer is shown: its own, then those of the entries named with it. */
function listKeys({ project, item }: Offer): string[] {
  if (isIncident(item)) return item.kind === 'commit' || item.kind === 'fix' ? [item.id] : [`${project}/${item.id}`];
  return listIds([item, ...item.earlier.slice(0, MOST_IN_A_BRIEF)]).map((id) => `${project}/${id}`);
}

/** A brief of the offers that the agent has not seen, and the keys by which to remember that it now has. */
export function briefUnseen(
  lead: string,
  offers: readonly Offer[],
  hasSeen: (key: string) => boolean,
  limit?: number,
): { text: string; keys: string[]; names: string[] } {
  const named = new Set<string>();
  const unseen = offers.filter((offer) => {
    const [own = '', ...others] = listKeys(offer);
    if (named.has(own) || hasSeen(own)) return false;
    for (const key of [own, ...others]) named.add(key);
    return true;
  });
  const items = unseen.slice(0, MOST_IN_A_BRIEF).map(({ item }) => item);
  const { text, count } = writeBrief(lead, items, limit);
  return { text, keys: unseen.slice(0, count).flatMap(listKeys), names: items.slice(0, count).map(nameItem) };
}
