import { indexBy, memoize, unique } from '../../common/collections.ts';
import { joinSome } from '../../common/text.ts';
import type { Aftermath } from '../../history/aftermath.ts';
import { loadAftermath } from '../../history/history.ts';
import { formatDay, type Trace } from '../../history/history-index.ts';
import { findReverts, isSameCommit } from '../../history/reverts.ts';
import { listIds, shortHash } from '../../records/ids.ts';
import { isBreakage } from '../../records/kinds.ts';
import { type Entry, type Hypothesis, isFixed, isResolved, type Outcome } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { entriesNamed, listScope } from './hypotheses.ts';

const CLOSED = ['rejected', 'split', 'merged'];

const recurrences = memoize((board: Board) =>
  indexBy(board.entries.filter(isBreakage), (entry) => entry.recurrence_of),
);

function describeReverts(board: Board, hypothesis: Hypothesis, aftermath: Aftermath): string[] {
  if (aftermath.reverts.size === 0) return [];
  const { outcomes } = hypothesis.content;
  const ids = unique([...hypothesis.derived_from, ...outcomes.map(({ entry_id }) => entry_id)]);
  const cited = [...hypothesis.commits, ...outcomes.flatMap(({ evidence_ids }) => evidence_ids)];
  const commits = [...cited, ...entriesNamed(board, ids).flatMap((entry) => entry.commits)];
  // A revert needs no review when the hypothesis is newer, cites it, or has an outcome that was observed since.
  const isAnswered = (revert: Trace): boolean => {
    const day = formatDay(revert);
    const answers = ({ fix_result, observed_until }: Outcome): boolean =>
      fix_result === 'held' ? observed_until > day && (hypothesis.last_evaluated ?? '') > day : observed_until >= day;
    return (
      (hypothesis.created ?? '') > day || cited.some((id) => isSameCommit(id, revert.hash)) || outcomes.some(answers)
    );
  };
  return findReverts(aftermath, commits, ids)
    .filter((revert) => !isAnswered(revert))
    .map((revert) => `a fix was reverted by ${shortHash(revert.hash)}`);
}

function describeReturnedBugs(board: Board, hypothesis: Hypothesis): string[] {
  const { outcomes } = hypothesis.content;
  const held = outcomes.at(-1);
  if (held?.fix_result !== 'held') return [];
  const weighed = new Set(outcomes.flatMap(({ entry_id, evidence_ids }) => [entry_id, ...evidence_ids]));
  const latest = new Map(outcomes.map(({ entry_id, fix_result }) => [entry_id, fix_result]));
  const fixed = entriesNamed(board, [...latest.keys()]).filter(({ id }) => latest.get(id) === 'held');
  const isNews = (entry: Entry): boolean => !weighed.has(entry.id) && (!isResolved(entry) || isFixed(entry));
  const back = unique([
    ...fixed.filter((entry) => !isResolved(entry)),
    ...unique([...listIds(fixed), ...hypothesis.derived_from])
      .flatMap((id) => recurrences(board).get(id) ?? [])
      .filter((entry) => isNews(entry) && !hypothesis.derived_from.includes(entry.id)),
    ...listScope(board, hypothesis).filter(
      (entry) => entry.type === 'bug' && isNews(entry) && (entry.discovered ?? '') > held.observed_until,
    ),
  ]);
  return back.length > 0 ? [`the bug is back as ${joinSome(listIds(back), 3)} after a fix that held`] : [];
}

/** Why a hypothesis needs a new outcome. This only reports: its status stays until that outcome is recorded. */
export function reviewReason(board: Board, hypothesis: Hypothesis, aftermath: Aftermath): string | undefined {
  if (CLOSED.includes(hypothesis.status)) return undefined;
  const reasons = [
    ...describeReverts(board, hypothesis, aftermath).slice(0, 2),
    ...describeReturnedBugs(board, hypothesis),
  ];
  return reasons.join(' and ') || undefined;
}

/** The hypotheses whose fix was reverted or whose bug is back, as far as history is indexed. */
export function hypothesesToReview(board: Board): { id: string; reason: string }[] {
  if (board.hypotheses.length === 0) return [];
  const aftermath = loadAftermath(board.ref.checkout);
  return board.hypotheses.flatMap((hypothesis) => {
    const reason = reviewReason(board, hypothesis, aftermath);
    return reason ? [{ id: hypothesis.id, reason }] : [];
  });
}
