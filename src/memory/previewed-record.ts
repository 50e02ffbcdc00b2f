import { HYPOTHESIS_SECTIONS } from '../records/hypothesis-body.ts';
import { type BoardRecord, frontmatterOf, type Hypothesis } from '../records/record.ts';
import type { Draft } from '../store/draft.ts';
import type { Result } from '../store/plans.ts';

/** Describes a record of a draft as it would be once saved. */
export function operationOn(draft: Draft, action: string, file: string): Result & { id: string } {
  const record = draft.parsed.get(file) as BoardRecord;
  const { evidence_digests, graph_source_fingerprint, reviewed, ...frontmatter } = frontmatterOf(record);

  return { action, target: file, id: record.id, record: { frontmatter, ...contentOf(record) } };
}

function contentOf(record: BoardRecord): Result {
  if (record.type === 'learning') return { body: record.content.takeaway };
  return record.type === 'hypothesis' ? { sections: sectionsOf(record) } : {};
}

function sectionsOf({ content }: Hypothesis): Record<string, string> {
  const titles = HYPOTHESIS_SECTIONS;
  const last = content.evaluations.at(-1);
  return {
    [titles.cause]: content.cause,
    [titles.evidence]: content.evidence.map(({ id, reason }) => `- ${id}: ${reason}`).join('\n'),
    [titles.alternatives]: content.alternatives.map((item) => `- ${item}`).join('\n'),
    [titles.counterEvidence]: content.counterEvidence.map((item) => `- ${item}`).join('\n'),
    [titles.basis]: content.basis,
    [titles.falsifier]: content.falsifier,
    [titles.history]: last ? `${last.status}: ${last.reason}` : '',
  };
}
