import { type Edge, findEdges, SIMILAR } from '../knowledge/clusters/edges.ts';
import { getLabel, resolveIdentities, resolveLearningIdentities } from '../knowledge/patterns/identity.ts';
import type { LINK_FIELDS } from '../records/kinds.ts';
import type { Hypothesis, Learning } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import { getRecordKey } from '../views/record-key.ts';
import type { PageLink } from './model.ts';

const STATED: Record<(typeof LINK_FIELDS)[number], string> = {
  recurrence_of: 'is a recurrence of',
  blocked_by: 'is blocked by',
  superseded_by: 'is superseded by',
  merged_into: 'was merged into',
  contradicts: 'contradicts',
  related: 'is marked as related to',
};

function reasonFor({ from, to, kind, value }: Edge): string {
  if (kind === SIMILAR) return `${from.id} and ${to.id} both touch ${value} and are worded alike`;
  return `${from.id} ${STATED[value as keyof typeof STATED]} ${to.id}`;
}

function citations(board: Board, conclusion: Hypothesis | Learning, why: (id: string) => string): PageLink[] {
  const from = getRecordKey(board, conclusion);
  return conclusion.derived_from
    .filter((id) => board.find(id))
    .map((to) => ({ from, to, why: why(to), isConclusion: true }));
}

function linksOfHypothesis(board: Board, hypothesis: Hypothesis): PageLink[] {
  const reasons = new Map(hypothesis.content.evidence.map(({ id, reason }) => [id, `: ${reason}`]));
  return citations(board, hypothesis, (id) => `${hypothesis.id} cites ${id}${reasons.get(id) ?? ''}`);
}

function linksOfLearning(board: Board, learning: Learning): PageLink[] {
  const from = getRecordKey(board, learning);
  const about = resolveLearningIdentities(board, learning).map(
    (to): PageLink => ({ from, to, why: `${learning.id} is about ${getLabel(board, to)}`, isConclusion: true }),
  );
  return [...about, ...citations(board, learning, (id) => `${learning.id} was learned from ${id}`)];
}

export function pageLinks(board: Board): PageLink[] {
  return [
    ...board.entries.flatMap((entry) =>
      resolveIdentities(board, entry).map((to) => ({
        from: getRecordKey(board, entry),
        to,
        why: `${entry.id} has the pattern ${getLabel(board, to)}`,
      })),
    ),
    ...findEdges(board).map((edge) => ({
      from: getRecordKey(board, edge.from),
      to: getRecordKey(board, edge.to),
      why: reasonFor(edge),
    })),
    ...board.hypotheses.flatMap((hypothesis) => linksOfHypothesis(board, hypothesis)),
    ...board.learnings.flatMap((learning) => linksOfLearning(board, learning)),
  ];
}
