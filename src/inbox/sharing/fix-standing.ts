import type { Aftermath } from '../../history/aftermath.ts';
import { loadAftermath, loadHistory } from '../../history/history.ts';
import type { HistoryIndex } from '../../history/history-index.ts';
import { findReverts } from '../../history/reverts.ts';
import { shortHash } from '../../records/ids.ts';
import type { Checkout } from '../../store/checkout.ts';
import { type Fix, listStandingCommits } from '../fixes/fix.ts';

/** The commits of this branch, and what became of them. */
export interface BranchHistory {
  index?: HistoryIndex;
  aftermath: Aftermath;
}

/** Waits for the index, since a revert that it has not seen would make a failed fix look sound. */
export async function loadBranchHistory(checkout: Checkout): Promise<BranchHistory> {
  const { index } = await loadHistory(checkout, { wait: true, whole: true });
  return { index, aftermath: loadAftermath(checkout) };
}

/** The commits that carry a fix on this branch or, when none does, its latest. */
export function listSharedCommits(fix: Fix, { index }: BranchHistory): string[] {
  const standing = listStandingCommits(fix);
  const here = standing.filter((hash) => index?.has(hash));
  return here.length > 0 ? here : standing.slice(-1);
}

export function explainRevert(commits: readonly string[], { aftermath }: BranchHistory): string | undefined {
  const [revert] = findReverts(aftermath, commits, []);
  return revert && `${shortHash(revert.hash)} reverted it`;
}

/** Why a fix did not hold. Undefined when nothing says so. */
export function explainFailure(fix: Fix, history: BranchHistory): string | undefined {
  const stillFails =
    fix.edits.length > 0 && fix.check?.passed === false ? 'the command still failed after it' : undefined;
  return fix.failure?.reason ?? explainRevert(listStandingCommits(fix), history) ?? stillFails;
}
