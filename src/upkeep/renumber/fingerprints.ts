import { fingerprint } from '../../common/digest.ts';
import { clustersOfHypothesis, evidenceMark, formerEvidenceMark } from '../../knowledge/hypotheses/hypotheses.ts';
import { fingerprintCause } from '../../knowledge/hypotheses/lifecycle.ts';
import { hasGeneratedTakeaway, takeawayDigest } from '../../knowledge/learnings/takeaway.ts';
import { changedFields, setFields } from '../../records/frontmatter/write.ts';
import type { Hypothesis } from '../../records/record.ts';
import { Board } from '../../store/board.ts';
import type { BoardRef } from '../../store/boards.ts';
import type { Rewrite } from './sources.ts';

function withEventIds(text: string, before: Hypothesis, after: Hypothesis): string {
  return after.content.outcomes.reduce((edited, outcome, at) => {
    const { event_id, ...facts } = outcome;
    const isSame = fingerprint(outcome) === fingerprint(before.content.outcomes[at] ?? null);
    return isSame ? edited : edited.replace(`"${event_id}"`, `"out-${fingerprint(facts)}"`);
  }, text);
}

function withBinding(text: string, before: Hypothesis, after: Hypothesis, board: Board): string {
  const hasChanged = (field: 'pattern_ids' | 'derived_from' | 'reviewed'): boolean =>
    before[field].join() !== after[field].join();
  const isOfGroup = after.pattern_ids.length + after.pattern.length === 0;
  if (!(isOfGroup ? hasChanged('derived_from') || hasChanged('reviewed') : hasChanged('pattern_ids'))) return text;
  // The old fingerprint may now be that of the other side's cluster.
  const [cluster] = clustersOfHypothesis(board, { ...after, cluster_fingerprint: undefined });
  const claim_fingerprint = fingerprintCause(after.claim_key, after.pattern_ids);
  return setFields(text, changedFields(after, { cluster_fingerprint: cluster?.fingerprint, claim_fingerprint }));
}

/** Gives each record's final text, in which what was derived from ids is current if it was current before. */
export function refingerprinter(ref: BoardRef, rewrites: readonly Rewrite[]): (rewrite: Rewrite) => string {
  const board = new Board(
    ref,
    rewrites.map(({ after }) => after.record),
    [],
  );
  const marks = new Map(
    rewrites.flatMap(({ before, after: { record } }) =>
      [evidenceMark, formerEvidenceMark].map((mark) => [mark({ ...before.record, id: record.id }), mark(record)]),
    ),
  );
  return ({ before: { record: before }, after: { record: after, text } }) => {
    if (before.type === 'learning' && after.type === 'learning' && hasGeneratedTakeaway(before)) {
      return setFields(text, changedFields(after, { takeaway_digest: takeawayDigest(after.content.takeaway) }));
    }
    if (before.type !== 'hypothesis' || after.type !== 'hypothesis') return text;
    const evidence_digests = after.evidence_digests.map((mark) => marks.get(mark) ?? mark);
    const marked = setFields(text, changedFields(after, { evidence_digests }));
    return withBinding(withEventIds(marked, before, after), before, after, board);
  };
}
