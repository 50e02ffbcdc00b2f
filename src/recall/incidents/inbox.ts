import { ifAny } from '../../common/collections.ts';
import { DAY_MS } from '../../common/dates.ts';
import { loadAftermath } from '../../history/history.ts';
import type { HistoryIndex } from '../../history/history-index.ts';
import { describeOutcome } from '../../inbox/fixes/describe-fix.ts';
import { type Fix, listFixFiles, listFixFunctions, listStandingCommits } from '../../inbox/fixes/fix.ts';
import { findFixesBy } from '../../inbox/fixes/fix-lookups.ts';
import { indexFindings, indexFixes, listPromotedIds } from '../../inbox/unreviewed.ts';
import { isFeature } from '../../records/kinds.ts';
import type { Board } from '../../store/board.ts';
import { readBranch } from '../../store/checkout.ts';
import type { IncidentFacts, IncidentSource } from './incidents.ts';
import { factsOfRecord } from './records.ts';

/** A fix that was promoted is shown as its entry, once this branch has that. */
export function factsOfFix(board: Board, fix: Fix, history?: HistoryIndex): IncidentFacts {
  const { checkout } = board.ref;
  const entry = listPromotedIds(board).get(fix.id);
  const failure = fix.failure && { outcome: describeOutcome(fix), did_not_hold: true as const };
  if (entry && !isFeature(entry)) return { ...factsOfRecord(board, entry), ...failure };
  const standing = listStandingCommits(fix);
  const onThisBranch = standing.filter((hash) => history?.has(hash));
  const isElsewhere = onThisBranch.length === 0 && fix.branch !== readBranch(checkout);
  return {
    ...{ id: fix.id, kind: 'fix', title: fix.title, date: fix.endedAt.slice(0, 10), status: 'unreviewed' },
    ...{ cause: fix.cause, ruled_out: ifAny(fix.ruledOut), outcome: describeOutcome(fix), ...failure },
    files: listFixFiles(fix),
    functions: ifAny(listFixFunctions(fix)),
    commits: ifAny(onThisBranch.length > 0 ? onThisBranch : standing.slice(-1)),
    branch: isElsewhere ? fix.branch : undefined,
    cited_by: [],
    body: fix.error ?? '',
    aftermath: loadAftermath(checkout),
    since: { time: Date.parse(fix.endedAt) + DAY_MS },
  };
}

/** The fix that a commit carries. The two are one incident. */
export function findFixCarriedBy(board: Board, hash: string): Fix | undefined {
  return [...findFixesBy('commit', board.ref.checkout, [hash]).values()].at(-1);
}

export function fixSource(board: Board, history?: HistoryIndex): IncidentSource {
  const { corpus, notes } = indexFixes(board.ref.checkout);
  return {
    corpus,
    describe: (key) => {
      const fix = notes.get(key);
      return fix && factsOfFix(board, fix, history);
    },
  };
}

export async function findingSource(board: Board): Promise<IncidentSource | undefined> {
  const { corpus, notes } = indexFindings(board);
  if (notes.size === 0) return undefined;
  // Someone may have typed a secret into the inbox by hand.
  const { maskDeep } = await import('../../records/secrets/mask.ts');
  return {
    corpus,
    accept: (key) => {
      const finding = notes.get(key)?.finding;
      return !!finding && !isFeature(finding) && findFixesBy('finding', board.ref.checkout, [finding.id]).size === 0;
    },
    describe: (key) => {
      const { finding, branch } = notes.get(key) ?? {};
      if (!finding) return undefined;
      const { id, title, files, evidence: body, capturedAt } = maskDeep(finding).value;
      const date = capturedAt.slice(0, 10);
      return { id, kind: 'finding', title, date, status: 'unreviewed', files, cited_by: [], body, branch };
    },
  };
}
