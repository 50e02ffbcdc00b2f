import { type Edge, edgesOf, SIMILAR } from '../../memory/edges.ts';
import { identitiesOf, identitiesOfLearning, labelOf } from '../../memory/patterns.ts';
import type { LINK_FIELDS } from '../../records/kinds.ts';
import type { Hypothesis, Learning } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { keyOf } from '../record-key.ts';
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

function citations(board: Board, claim: Hypothesis | Learning, why: (id: string) => string): PageLink[] {
  const from = keyOf(board, claim);
  return claim.derived_from.filter((id) => board.find(id)).map((to) => ({ from, to, why: why(to), isClaim: true }));
}

function linksOfHypothesis(board: Board, hypothesis: Hypothesis): PageLink[] {
  const reasons = new Map(hypothesis.content.evidence.map(({ id, reason }) => [id, `: ${reason}`]));
  return citations(board, hypothesis, (id) => `${hypothesis.id} cites ${id}${reasons.get(id) ?? ''}`);
}

function linksOfLearning(board: Board, learning: Learning): PageLink[] {
  const about = identitiesOfLearning(board, learning).map((to): PageLink => {
    return { from: keyOf(board, learning), to, why: `${learning.id} is about ${labelOf(board, to)}`, isClaim: true };
  });
  return [...about, ...citations(board, learning, (id) => `${learning.id} was learned from ${id}`)];
}

export function pageLinks(board: Board): PageLink[] {
  return [
    ...board.entries.flatMap((entry) =>
      identitiesOf(board, entry).map((to) => ({
        from: keyOf(board, entry),
        to,
        why: `${entry.id} has the pattern ${labelOf(board, to)}`,
      })),
    ),
    ...edgesOf(board).map((edge) => ({
      from: keyOf(board, edge.from),
      to: keyOf(board, edge.to),
      why: reasonFor(edge),
    })),
    ...board.hypotheses.flatMap((hypothesis) => linksOfHypothesis(board, hypothesis)),
    ...board.learnings.flatMap((learning) => linksOfLearning(board, learning)),
  ];
}
