import { unique } from '../../common/collections.ts';
import { joinSome } from '../../common/text.ts';
import { listIds, sortedIds } from '../../records/ids.ts';
import {
  type BoardRecord,
  type Entry,
  type Evaluation,
  type Hypothesis,
  isEntry,
  knownFields,
} from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { clustersOfHypothesis } from '../clusters/of-hypothesis.ts';

export function entriesNamed(board: Board, ids: readonly string[]): Entry[] {
  return ids.flatMap((id) => board.all(id)).filter(isEntry);
}

/** The entries that it cites, and the rest of its cluster. */
export function listScope(board: Board, hypothesis: Hypothesis): Entry[] {
  const members = clustersOfHypothesis(board, hypothesis).flatMap((cluster) => cluster.members);
  return unique([...entriesNamed(board, hypothesis.derived_from), ...members]);
}

/** Names one version of a cited record, such as `B001@1a2b3c4d`. A hypothesis stores these in `evidence_digests`. */
export function evidenceMark(record: BoardRecord): string {
  return `${record.id}@${record.evidenceDigest}`;
}

export function formerEvidenceMark(record: BoardRecord): string {
  return `${record.id}@${record.formerEvidenceDigest}`;
}

/** Why it needs another look: its own evidence changed, or its cluster gained members. Undefined when it is current. */
export function staleReason(board: Board, hypothesis: Hypothesis): string | undefined {
  const { derived_from, reviewed, evidence_digests } = hypothesis;
  const marks = new Map(evidence_digests.map((mark) => [mark.split('@')[0], mark]));
  // A record with no stored mark has nothing to be compared with, and counts as unchanged.
  const matchesMark = (record: BoardRecord): boolean =>
    [undefined, evidenceMark(record), formerEvidenceMark(record)].includes(marks.get(record.id));
  const changed = derived_from.filter((id) => !board.all(id).some(matchesMark));
  const seen = new Set([...derived_from, ...reviewed]);
  const joined = sortedIds(listIds(listScope(board, hypothesis)).filter((id) => !seen.has(id)));
  const reasons = [
    ...(changed.length > 0 ? [`${joinSome(changed, 5)} changed`] : []),
    ...(joined.length > 0 ? [`${joinSome(joined, 5)} joined its cluster`] : []),
  ];
  return reasons.length > 0 ? `${reasons.join(' and ')} since it was last evaluated` : undefined;
}

/** The evaluation that ruled a cause out. Splitting or merging a rejected hypothesis does not undo that. */
export function findRejection(hypothesis: Hypothesis): Pick<Evaluation, 'reason' | 'evidence'> | undefined {
  const { status, content } = hypothesis;
  const verdict = content.evaluations.findLast((evaluation) => !['split', 'merged'].includes(evaluation.status));
  if (verdict?.status === 'rejected' && ['rejected', 'split', 'merged'].includes(status)) return verdict;
  return status === 'rejected' ? { reason: 'No reason was recorded.', evidence: [] } : undefined;
}

/** How other results refer to a hypothesis. */
export interface HypothesisReference
  extends Pick<Hypothesis, 'id' | 'status' | 'title' | 'claim_key' | 'claim_fingerprint' | 'cluster_fingerprint'> {
  stale: boolean;
  stale_because?: string;
  rejected_because?: string;
  source: string;
}

export function referenceTo(board: Board, hypothesis: Hypothesis): HypothesisReference {
  const { id, status, title, claim_key, claim_fingerprint, cluster_fingerprint, file } = hypothesis;
  const stale_because = staleReason(board, hypothesis);
  return {
    id,
    status,
    title,
    claim_key,
    claim_fingerprint,
    cluster_fingerprint,
    stale: stale_because !== undefined,
    stale_because,
    rejected_because: findRejection(hypothesis)?.reason,
    source: file,
  };
}

export type HypothesisRow = HypothesisReference & {
  confidence?: string;
  merged_into: string | null;
  merged_from: string[];
  revision: number;
};

export function hypothesisRow(board: Board, hypothesis: Hypothesis): HypothesisRow {
  const { type, reviewed, evidence_digests, ...fields } = knownFields(hypothesis);
  return {
    ...fields,
    merged_into: hypothesis.merged_into ?? null,
    revision: getRevision(hypothesis),
    merged_from: listIds(board.hypotheses.filter((other) => other.merged_into === hypothesis.id)),
    ...referenceTo(board, hypothesis),
  };
}

export function getRevision(hypothesis: Hypothesis): number {
  return Number.parseInt(hypothesis.revision ?? '', 10) || 1;
}
