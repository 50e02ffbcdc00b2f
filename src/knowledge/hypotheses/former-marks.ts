import { setFields } from '../../records/frontmatter/write.ts';
import type { BoardRecord, Hypothesis } from '../../records/record.ts';
import type { Draft } from '../../store/writing/draft.ts';
import { evidenceMark, formerEvidenceMark } from './hypotheses.ts';

/** A hypothesis's marks, with today's digest in place of each one of format 1 that still matches its record. */
export function renewMarks({ evidence_digests }: Hypothesis, records: readonly BoardRecord[]): string[] {
  const renewed = new Map(records.map((record) => [formerEvidenceMark(record), evidenceMark(record)]));
  return evidence_digests.map((mark) => renewed.get(mark) ?? mark);
}

/** A mark of format 1 breaks on any edit to its record's body, so it is renewed in the write that makes that edit. */
export function upgradeEvidenceMarks(draft: Draft): void {
  const { board } = draft;
  const edited = [...draft.parsed.values()].flatMap((after) =>
    board.all(after.id).filter((before) => before.formerEvidenceDigest !== after.formerEvidenceDigest),
  );
  const outdated = new Set(edited.map(formerEvidenceMark));
  for (const hypothesis of edited.length > 0 ? board.hypotheses : []) {
    if (draft.records.has(hypothesis.file) || board.duplicates.has(hypothesis.id)) continue;
    if (!hypothesis.evidence_digests.some((mark) => outdated.has(mark))) continue;
    const evidence_digests = renewMarks(
      hypothesis,
      hypothesis.derived_from.flatMap((id) => board.all(id)),
    );
    draft.edit(hypothesis, (text) => setFields(text, { evidence_digests }));
  }
}
