import { indexBy, memoize, unique } from '../../records/collections.ts';
import { idsOf, shortHash } from '../../records/ids.ts';
import { type Entry, type Hypothesis, isFixed, isResolved, type Outcome } from '../../records/record.ts';
import { someOf } from '../../records/text.ts';
import type { Board } from '../../store/board.ts';
import { entriesNamed, scopeOf } from '../hypotheses.ts';
import type { Aftermath } from './aftermath.ts';
import { dateOf, type Trace } from './history-index.ts';
import { isSameCommit, revertsOf } from './reverts.ts';

const CLOSED = ['rejected', 'split', 'merged'];

const recurrences = memoize((board: Board) => indexBy(board.entries, (entry) => entry.recurrence_of));

function revertedFixes(board: Board, hypothesis: Hypothesis, aftermath: Aftermath): string[] {
  if (aftermath.reverts.size === 0) return [];
  const { outcomes } = hypothesis.content;
  const ids = unique([...hypothesis.derived_from, ...outcomes.map(({ entry_id }) => entry_id)]);
  const cited = [...hypothesis.commits, ...outcomes.flatMap(({ evidence_ids }) => evidence_ids)];
  const commits = [...cited, ...entriesNamed(board, ids).flatMap((entry) => entry.commits)];
  const isAnswered = (revert: Trace): boolean => {
    const day = dateOf(revert);
    const answers = ({ fix_result, observed_until }: Outcome): boolean =>
      fix_result === 'held' ? observed_until > day && (hypothesis.last_evaluated ?? '') > day : observed_until >= day;
    return (
      (hypothesis.created ?? '') > day || cited.some((id) => isSameCommit(id, revert.hash)) || outcomes.some(answers)
    );
  };
  return revertsOf(aftermath, commits, ids)
    .filter((revert) => !isAnswered(revert))
    .map((revert) => `a fix was reverted by ${shortHash(revert.hash)}`);
}

function returnedBugs(board: Board, hypothesis: Hypothesis): string[] {
  const { outcomes } = hypothesis.content;
  const held = outcomes.at(-1);
  if (held?.fix_result !== 'held') return [];
  const weighed = new Set(outcomes.flatMap(({ entry_id, evidence_ids }) => [entry_id, ...evidence_ids]));
  const latest = new Map(outcomes.map(({ entry_id, fix_result }) => [entry_id, fix_result]));
  const fixed = entriesNamed(board, [...latest.keys()]).filter(({ id }) => latest.get(id) === 'held');
  const isNews = (entry: Entry): boolean => !weighed.has(entry.id) && (!isResolved(entry) || isFixed(entry));
  const back = unique([
    ...fixed.filter((entry) => !isResolved(entry)),
    ...unique([...idsOf(fixed), ...hypothesis.derived_from])
      .flatMap((id) => recurrences(board).get(id) ?? [])
      .filter((entry) => isNews(entry) && !hypothesis.derived_from.includes(entry.id)),
    ...scopeOf(board, hypothesis).filter(
      (entry) => entry.type === 'bug' && isNews(entry) && (entry.discovered ?? '') > held.observed_until,
    ),
  ]);
  return back.length > 0 ? [`the bug is back as ${someOf(idsOf(back), 3)} after a fix that held`] : [];
}

/** Why a hypothesis needs a new outcome. Nothing here changes it: only that outcome does. */
export function reviewReason(board: Board, hypothesis: Hypothesis, aftermath: Aftermath): string | undefined {
  if (CLOSED.includes(hypothesis.status)) return undefined;
  const reasons = [...revertedFixes(board, hypothesis, aftermath).slice(0, 2), ...returnedBugs(board, hypothesis)];
  return reasons.join(' and ') || undefined;
}
