import { memoize, unique } from '../../common/collections.ts';
import { clip, compareText } from '../../common/text.ts';
import type { Aftermath } from '../../history/aftermath.ts';
import { loadAftermath } from '../../history/history.ts';
import { findRejection, staleReason } from '../../knowledge/hypotheses/hypotheses.ts';
import { reviewReason } from '../../knowledge/hypotheses/needs-review.ts';
import { compareIds } from '../../records/ids.ts';
import { isBreakage } from '../../records/kinds.ts';
import { describeState, type Entry, listPaths } from '../../records/record.ts';
import { tokenize } from '../../search/terms/tokenize.ts';
import type { Board } from '../../store/board.ts';
import { citedAt } from '../incidents/records.ts';
import type { Memory, MemoryKind } from './memories.ts';
import {
  type Component,
  MOST_ITEMS,
  type RecallQuery,
  type SignalName,
  type Signals,
  structuralSignals,
} from './signals.ts';

export interface Match {
  memory: Memory;
  score: number;
  signals: Signals;
  /** Each entry's distance from the query: 0 for one of the query's own entries, and more for a looser tie. */
  reached: ReadonlyMap<Entry, number>;
}

export interface RecalledMemory {
  kind: MemoryKind;
  id: string;
  status: string;
  title: string;
  summary_kind: string;
  summary: string;
  confidence: string | null;
  stale: boolean;
  rejected_because?: string;
  falsifier?: string;
  /** Why it needs a new outcome: a fix was reverted, or the bug is back. */
  needs_review?: string;
  /** Says when the files behind it are renamed, gone or largely rewritten. */
  code_note?: string;
  /** The incidents behind it: those that matched the query, then the latest. */
  earlier: { id: string; title: string; status: string }[];
  score: number;
  components: Record<Component, number>;
  matched_signals: string[];
  why: string;
  source_refs: string[];
}

const LEAST_SCORE = 30;
const UNREACHED = 100;
const OUTCOME_POINTS: Record<string, number> = { rejected: 5, confirmed: 5, supported: 5, weakened: 2, contested: 2 };
const TIE_ORDER: MemoryKind[] = ['negative_memory', 'hypothesis', 'learning', 'cluster'];
const PHRASES: Record<SignalName, string> = {
  'explicit-pattern': 'the task names',
  'entry-pattern': 'shares the pattern',
  'learning-applies-to': 'applies to',
  'affected-path': 'an incident touched',
  'graph-distance': 'hops from the entry:',
  intent: 'shared words:',
  outcome: 'its status is',
};

const getTerms = memoize((memory: Memory) => new Set(tokenize(memory.wording)));

/** Memories with a structural tie to the query, best first. Words only add to a score: they never make a match. */
export function matchMemories(board: Board, query: RecallQuery): Match[] {
  const taskTerms = query.task ? new Set(tokenize(query.task)) : new Set<string>();
  const reached = new Map<Entry, number>();
  const matches = [...structuralSignals(board, query, reached)].map(([memory, signals]): Match => {
    const shared = taskTerms.size > 0 ? [...getTerms(memory)].filter((term) => taskTerms.has(term)) : [];
    if (shared.length > 0)
      signals.intent_overlap = { name: 'intent', points: Math.min(10, 2 * shared.length), items: shared };
    const points = OUTCOME_POINTS[memory.status];
    if (points) signals.outcome_relevance = { name: 'outcome', points, items: [memory.status] };
    return { memory, signals, reached, score: Object.values(signals).reduce((sum, signal) => sum + signal.points, 0) };
  });
  const tieRank = ({ memory, signals }: Match): number =>
    memory.kind === 'negative_memory' && !Object.values(signals).some(({ points }) => points >= 20)
      ? TIE_ORDER.length
      : TIE_ORDER.indexOf(memory.kind);
  return matches
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score || tieRank(a) - tieRank(b) || compareIds(a.memory.id, b.memory.id));
}

function writeCodeNote({ record }: Memory, members: readonly Entry[], aftermath: Aftermath): string | undefined {
  const notes = [
    record?.type === 'learning' ? aftermath.noteOn(record.applies_to, citedAt(record)) : undefined,
    ...members.map((entry) => aftermath.noteOn(listPaths(entry).slice(0, 1), citedAt(entry))),
  ];
  return unique(notes.filter(Boolean)).slice(0, 3).join('; ') || undefined;
}

export function describeMatch(board: Board, { memory, score, signals, reached }: Match): RecalledMemory {
  const aftermath = loadAftermath(board.ref.checkout);
  const getDistance = (entry: Entry): number => reached.get(entry) ?? UNREACHED;
  const { kind, id, status, record, members } = memory;
  const hypothesis = record?.type === 'hypothesis' ? record : undefined;
  const getPoints = (component: Component): number => signals[component]?.points ?? 0;
  const reasons = Object.values(signals).map((signal) => ({ ...signal, items: signal.items.slice(0, MOST_ITEMS) }));
  const earlier = members
    .filter(isBreakage)
    .sort((a, b) => getDistance(a) - getDistance(b) || compareText(b.discovered ?? '', a.discovered ?? ''))
    .slice(0, MOST_ITEMS);
  return {
    kind,
    id,
    status,
    title: clip(memory.title, 160),
    summary_kind: memory.summaryKind,
    summary: clip(memory.summary(), 2000),
    confidence: record?.confidence ?? null,
    stale: hypothesis !== undefined && staleReason(board, hypothesis) !== undefined,
    rejected_because: hypothesis && findRejection(hypothesis)?.reason,
    falsifier: kind === 'hypothesis' ? hypothesis?.content.falsifier : undefined,
    needs_review: hypothesis && reviewReason(board, hypothesis, aftermath),
    code_note: writeCodeNote(memory, earlier, aftermath),
    earlier: earlier.map((entry) => ({ id: entry.id, title: clip(entry.title, 120), status: describeState(entry) })),
    score,
    components: {
      canonical_pattern: getPoints('canonical_pattern'),
      affected_path: getPoints('affected_path'),
      graph_proximity: getPoints('graph_proximity'),
      intent_overlap: getPoints('intent_overlap'),
      outcome_relevance: getPoints('outcome_relevance'),
    },
    matched_signals: reasons.map(({ name, items }) => `${name}:${items.join(',')}`),
    why: reasons.map(({ name, items, paths = items }) => `${PHRASES[name]} ${unique(paths).join(', ')}`).join('; '),
    source_refs: [...(record ? [record] : []), ...earlier].map(({ file }) => file).sort(compareText),
  };
}
