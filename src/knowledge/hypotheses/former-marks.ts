import { setFields } from '../../records/frontmatter/write.ts';
import type { BoardRecord, Hypothesis } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { evidenceMark, formerEvidenceMark } from './hypotheses.ts';

/** A hypothesis's evidence marks, with each one of format 1 that still matches its record put in the current format. */
export function renewMarks({ evidence_digests }: Hypothesis, records: readonly BoardRecord[]): string[] {
  const renewed = new Map(records.map((record) => [formerEvidenceMark(record), evidenceMark(record)]));
  return evidence_digests.map((mark) => renewed.get(mark) ?? mark);
}

/**
 * Any edit to a record's body breaks a mark of format 1, even a comment. Upgrade such marks in the same write, so that
 * their hypotheses do not turn stale.
 */
export function upgradeEvidenceMarks(draft: Draft): void {
  const { board } = draft;
  const edited = [...draft.parsed.values()].flatMap((after) =>
    board.all(after.id).filter((before) => before.formerEvidenceDigest !== after.formerEvidenceDigest),
  );
  if (edited.length === 0) return;
  const outdated = new Set(edited.map(formerEvidenceMark));
  for (const hypothesis of board.hypotheses) {
    if (draft.records.has(hypothesis.file) || board.duplicates.has(hypothesis.id)) continue;
    if (!hypothesis.evidence_digests.some((mark) => outdated.has(mark))) continue;
    const cited = hypothesis.derived_from.flatMap((id) => board.all(id));
    const evidence_digests = renewMarks(hypothesis, cited);
    draft.edit(hypothesis, (text) => setFields(text, { evidence_digests }));
  }
}
