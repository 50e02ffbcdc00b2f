import { HYPOTHESIS_SECTIONS } from '../records/hypothesis-body.ts';
import { type BoardRecord, getFrontmatter, type Hypothesis } from '../records/record.ts';
import type { Draft } from '../store/writing/draft.ts';

export interface RecordChange {
  action: string;
  target: string;
  id: string;
  record: { frontmatter: Record<string, unknown>; body?: string; sections?: Record<string, string> };
}

/** Describes a record of a draft as it would be once saved. */
export function describeChange(draft: Draft, action: string, file: string): RecordChange {
  const record = draft.parsed.get(file) as BoardRecord;
  const { evidence_digests, graph_source_fingerprint, reviewed, ...frontmatter } = getFrontmatter(record);

  return { action, target: file, id: record.id, record: { frontmatter, ...describeContent(record) } };
}

function describeContent(record: BoardRecord): Omit<RecordChange['record'], 'frontmatter'> {
  if (record.type === 'learning') return { body: record.content.takeaway };
  return record.type === 'hypothesis' ? { sections: describeSections(record) } : {};
}

function describeSections({ content }: Hypothesis): Record<string, string> {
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
