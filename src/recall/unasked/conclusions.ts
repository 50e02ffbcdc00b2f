import { isUnder } from '../../common/paths.ts';
import { isSameCommit } from '../../history/reverts.ts';
import { entriesNamed } from '../../knowledge/hypotheses/hypotheses.ts';
import { patternsNamedIn } from '../../knowledge/patterns/identity.ts';
import { findIdsIn } from '../../records/ids.ts';
import { listPaths } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Incident } from '../incidents/incidents.ts';
import { describeMatch, type Match, matchMemories } from '../memories/match.ts';
import { conclusionIndex, type Memory } from '../memories/memories.ts';
import type { RecallQuery } from '../memories/signals.ts';
import { MOST_IN_A_BRIEF } from './brief.ts';
import type { Offer } from './offers.ts';

/* Which hypotheses and learnings to tell an agent unasked. */

/** A label such as "cache" is also a plain word, so the rest of the wording must score at least this much. */
const LEAST_INTENT_POINTS = 6;
const MOST_TYPED_IDS = 5;

/** Confirmed and rejected causes, and learnings, are shown even when only a path matches. */
export function isSettled({ memory }: Pick<Match, 'memory'>): boolean {
  return memory.kind === 'learning' || ['confirmed', 'rejected'].includes(memory.status);
}

const isReplaced = ({ status }: Memory): boolean => ['split', 'merged'].includes(status);

export function offerMemory(board: Board, memory: Memory): Offer {
  return { project: board.project, item: describeMatch(board, { memory, score: 0, signals: {}, reached: new Map() }) };
}

/** The conclusions that match and pass `keep`. */
export function offerConclusions(board: Board, query: RecallQuery, keep: (match: Match) => boolean): Offer[] {
  return matchMemories(board, { ...query, exactPaths: true, conclusionsOnly: true })
    .filter((match) => keep(match) && !isReplaced(match.memory))
    .slice(0, MOST_IN_A_BRIEF)
    .map((match) => ({ project: board.project, item: describeMatch(board, match) }));
}

/** The conclusions that cite an incident. Sharing a file with it is not enough. */
export function offerRestingOn(board: Board, { id, kind, commits = [] }: Incident): Offer[] {
  const entries = entriesNamed(board, [id]);
  if (entries.length > 0) {
    const restsOnIt = ({ memory }: Match): boolean => memory.members.some((member) => entries.includes(member));
    return offerConclusions(board, { task: '', paths: [], entries }, restsOnIt);
  }
  const hashes = kind === 'commit' ? [id] : commits;
  const citesIt = ({ record }: Memory): boolean =>
    record?.type === 'hypothesis' && record.commits.some((cited) => hashes.some((hash) => isSameCommit(cited, hash)));
  return conclusionIndex(board)
    .memories.filter((memory) => citesIt(memory) && !isReplaced(memory))
    .map((memory) => offerMemory(board, memory));
}

/** The conclusions that a text names: by an entry's id, a pattern or a path. A prompt that is no bug gets no cause by path. */
export function offerNamedIn(board: Board, task: string, paths: readonly string[], mayBeBug: boolean): Offer[] {
  const entries = entriesNamed(board, findIdsIn(task).slice(0, MOST_TYPED_IDS));
  const names = patternsNamedIn(board, task);
  const isNamed = ({ memory, signals: { canonical_pattern: pattern, intent_overlap } }: Match): boolean => {
    if (memory.members.some((member) => entries.includes(member))) return true;
    const identities = pattern?.name === 'explicit-pattern' ? pattern.items : [];
    // A name such as "money-rounding" or "P001" does not occur in a prompt by chance.
    if (identities.some((identity) => /[^a-z]/.test(names.get(identity) ?? ''))) return true;
    if (identities.length > 0 && (intent_overlap?.points ?? 0) >= LEAST_INTENT_POINTS) return true;
    const { record, members } = memory;
    const own = [
      ...(record?.type === 'learning' ? record.applies_to : []),
      ...(mayBeBug ? members.flatMap(listPaths) : []),
    ];
    return isSettled({ memory }) && paths.some((path) => own.some((scope) => isUnder(path, scope)));
  };
  return offerConclusions(board, { task, paths, entries }, isNamed);
}
