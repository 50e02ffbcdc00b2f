import { ifAny } from '../../common/collections.ts';
import { type Fix, listFixFiles, listFixFunctions } from './fix.ts';

/** What has happened since the cause was stated, and so how far to trust it. */
export function describeOutcome({ edits, failure, check }: Fix): string | undefined {
  if (failure) return `did not hold: ${failure.reason}`;
  if (edits.length === 0) return 'a diagnosis only: nothing was edited';
  if (check?.passed === undefined) return undefined;
  return check.passed ? 'the failing command then passed' : 'the failing command still failed';
}

/** A fix as tools show it. */
export function describeFix(fix: Fix) {
  const { id, title, symptom, error, cause, ruledOut, check, commits, branch, endedAt, promoted } = fix;
  return {
    ...{ id, kind: 'fix' as const, status: 'unreviewed', date: endedAt.slice(0, 10), branch, title },
    symptom: symptom === title ? undefined : symptom,
    ...{ error, cause, ruled_out: ifAny(ruledOut), outcome: describeOutcome(fix) },
    ...{ files: listFixFiles(fix), functions: ifAny(listFixFunctions(fix)), command: check?.command },
    ...{ commits: ifAny(commits), promoted_as: promoted?.entryId },
  };
}
