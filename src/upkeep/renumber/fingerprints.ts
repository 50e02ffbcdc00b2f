import { fingerprint } from '../../common/digest.ts';
import { clustersOfHypothesis } from '../../knowledge/clusters/of-hypothesis.ts';
import { evidenceMark, formerEvidenceMark } from '../../knowledge/hypotheses/hypotheses.ts';
import { fingerprintCause } from '../../knowledge/hypotheses/lifecycle.ts';
import { hasGeneratedTakeaway, takeawayDigest } from '../../knowledge/learnings/takeaway.ts';
import { changedFields, setFields } from '../../records/frontmatter/write.ts';
import type { Hypothesis } from '../../records/record.ts';
import { Board } from '../../store/board.ts';
import type { BoardRef } from '../../store/boards.ts';
import type { Rewrite } from './sources.ts';

/** An outcome's event id is a hash of its fields, so an outcome that changed needs a new one. */
function withEventIds(text: string, before: Hypothesis, after: Hypothesis): string {
  return after.content.outcomes.reduce((edited, outcome, at) => {
    const { event_id, ...facts } = outcome;
    const isSame = fingerprint(outcome) === fingerprint(before.content.outcomes[at] ?? null);
    return isSame ? edited : edited.replace(`"${event_id}"`, `"out-${fingerprint(facts)}"`);
  }, text);
}

/** Recomputes the cluster and cause fingerprints, if the ids that they are made from changed. */
function withFingerprints(text: string, before: Hypothesis, after: Hypothesis, board: Board): string {
  const hasChanged = (field: 'pattern_ids' | 'derived_from' | 'reviewed'): boolean =>
    before[field].join() !== after[field].join();
  const hasPattern = after.pattern_ids.length + after.pattern.length > 0;
  const isOutdated = hasPattern ? hasChanged('pattern_ids') : hasChanged('derived_from') || hasChanged('reviewed');
  if (!isOutdated) return text;
  // Ignore the old fingerprint: it may now match the cluster of the record that kept the id.
  const [cluster] = clustersOfHypothesis(board, { ...after, cluster_fingerprint: undefined });
  const claim_fingerprint = fingerprintCause(after.claim_key, after.pattern_ids);
  return setFields(text, changedFields(after, { cluster_fingerprint: cluster?.fingerprint, claim_fingerprint }));
}

/** Updates the digests and fingerprints that depend on ids, in each `after.text`. One that was stale stays stale. */
export function refreshFingerprints(ref: BoardRef, rewrites: readonly Rewrite[]): Rewrite[] {
  const records = rewrites.map(({ after }) => after.record);
  const board = new Board(ref, records, []);
  const marks = new Map(
    rewrites.flatMap(({ before, after: { record } }) =>
      [evidenceMark, formerEvidenceMark].map((mark) => [mark({ ...before.record, id: record.id }), mark(record)]),
    ),
  );
  const refresh = ({ before: { record: before }, after: { record: after, text } }: Rewrite): string => {
    if (before.type === 'learning' && after.type === 'learning' && hasGeneratedTakeaway(before)) {
      return setFields(text, changedFields(after, { takeaway_digest: takeawayDigest(after.content.takeaway) }));
    }
    if (before.type !== 'hypothesis' || after.type !== 'hypothesis') return text;
    const evidence_digests = after.evidence_digests.map((mark) => marks.get(mark) ?? mark);
    const marked = setFields(text, changedFields(after, { evidence_digests }));
    return withFingerprints(withEventIds(marked, before, after), before, after, board);
  };
  return rewrites.map((rewrite) => ({ ...rewrite, after: { ...rewrite.after, text: refresh(rewrite) } }));
}
