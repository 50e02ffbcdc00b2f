import { findEdges } from '../../knowledge/clusters/edges.ts';
import { explainEdge } from '../../knowledge/clusters/explain-rank.ts';
import { findRejection } from '../../knowledge/hypotheses/hypotheses.ts';
import { getLabel, resolveIdentities, resolveLearningIdentities } from '../../knowledge/patterns/identity.ts';
import type { Hypothesis, Learning } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { getRecordKey } from '../../views/record-key.ts';
import type { PageLink } from '../model.ts';

function citations(board: Board, conclusion: Hypothesis | Learning, why: (id: string) => string): PageLink[] {
  const from = getRecordKey(board, conclusion);
  return conclusion.derived_from
    .filter((id) => board.find(id))
    .map((to) => ({ from, to, why: why(to), isConclusion: true }));
}

function linksOfHypothesis(board: Board, hypothesis: Hypothesis): PageLink[] {
  const reasons = new Map(hypothesis.content.evidence.map(({ id, reason }) => [id, `: ${reason}`]));
  const rejection = findRejection(hypothesis);
  return citations(board, hypothesis, (id) =>
    rejection?.evidence.includes(id)
      ? `${id} ruled out ${hypothesis.id}: ${rejection.reason}`
      : `${hypothesis.id} cites ${id}${reasons.get(id) ?? ''}`,
  );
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
      why: explainEdge(edge),
    })),
    ...board.hypotheses.flatMap((hypothesis) => linksOfHypothesis(board, hypothesis)),
    ...board.learnings.flatMap((learning) => linksOfLearning(board, learning)),
  ];
}
