import { timestamp } from '../../common/dates.ts';
import type { Checkout } from '../../store/checkout.ts';
import { readCode } from '../../store/files/source-file.ts';
import { exclusively } from '../../store/writing/transaction.ts';
import { areEditsInPlace } from './edits.ts';
import type { Fix } from './fix.ts';
import { findFixesBy } from './fix-lookups.ts';
import { readFixes, readSomeFixes, saveFixes } from './fix-store.ts';
import { MOST_TURNS_BETWEEN, RULED_OUT, STILL_BROKEN } from './fold-turn.ts';
import { findRulingOut, measureOverlap } from './resemblance.ts';
import { listActions, type WorkLog } from './work-log.ts';

/* A stated cause can be wrong. These notice when a fix did not hold. */

const SAME_SYMPTOM = 0.5;

async function markFailed(checkout: Checkout, fixes: readonly Fix[], reason: string): Promise<void> {
  const ids = fixes.filter(({ failure }) => !failure).map(({ id }) => id);
  if (ids.length === 0) return;
  await exclusively(checkout, (lock) =>
    saveFixes(
      lock,
      [...readSomeFixes(checkout, ids).values()].map((fix) => ({ ...fix, failure: { reason, at: timestamp() } })),
    ),
  );
}

/** In a worktree that lacks the change, the bug is simply not fixed yet. */
function isAppliedHere({ root }: Checkout, fix: Fix, log: WorkLog): boolean {
  const isInPlace = areEditsInPlace(fix.edits.slice(fix.failedEdits), (path) => readCode(root, path));
  return isInPlace ?? (fix.edits.length > 0 && log.fixes.some(({ id }) => id === fix.id));
}

/** For an error that a command printed or the user pasted. */
export async function noteReturnedError(checkout: Checkout, log: WorkLog, errorKey: string): Promise<void> {
  // After an edit, the error may be that of unfinished work.
  if (listActions(log, undefined).some(({ type }) => type === 'edit')) return;
  const earlier = [...findFixesBy('error', checkout, [errorKey]).values()];
  await markFailed(
    checkout,
    earlier.filter((fix) => isAppliedHere(checkout, fix, log)),
    'its error came back',
  );
}

/** The user means the session's last fix, or else the earlier one that their words match. */
export async function noteStillBroken(checkout: Checkout, log: WorkLog, matchedIds: readonly string[]): Promise<void> {
  const [last] = log.fixes;
  const fixes = readSomeFixes(checkout, last ? [last.id, ...matchedIds] : matchedIds);
  const own = last && log.turn - last.turn <= MOST_TURNS_BETWEEN ? fixes.get(last.id) : undefined;
  const [matched] = matchedIds.flatMap((id) => fixes.get(id) ?? []);
  // A bug that was described since the last fix is what "still" is about.
  const isAboutOwn = own && own.edits.length > 0 && (log.lastBug?.turn ?? 0) <= (last?.turn ?? 0);
  const meant = matched && matched !== own ? isAppliedHere(checkout, matched, log) && matched : isAboutOwn && own;
  await markFailed(checkout, meant ? [meant] : [], STILL_BROKEN);
}

/** Ruling a cause out says nothing about another bug that had that cause. */
export async function noteRuledOut(checkout: Checkout, later: Fix): Promise<void> {
  if (later.ruledOut.length === 0) return;
  const isSameBug = ({ errorKey, symptom, check }: Fix): boolean => {
    if (errorKey !== undefined && errorKey === later.errorKey) return true;
    // Its own error went away and the later one is another, which says more than likeness of wording.
    if (errorKey && later.errorKey && check?.passed) return false;
    return measureOverlap(symptom, later.symptom) >= SAME_SYMPTOM;
  };
  const refuted = [...readFixes(checkout).values()].filter(
    (fix) => fix.id !== later.id && isSameBug(fix) && findRulingOut(later.ruledOut, fix.cause),
  );
  await markFailed(checkout, refuted, RULED_OUT);
}
