import { ifAny } from '../../common/collections.ts';
import { today } from '../../common/dates.ts';
import { BoardError } from '../../common/errors.ts';
import { clip, joinSome } from '../../common/text.ts';
import { type Fields, newRecord } from '../../records/frontmatter/write.ts';
import { evaluationLine, hypothesisBlocks } from '../../records/hypothesis-body.ts';
import { compareIds, isCommitHash, listIds, normalizeId } from '../../records/ids.ts';
import type { Confidence, HypothesisStatus } from '../../records/kinds.ts';
import { A_HYPOTHESIS, type Hypothesis } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Plan, Planned, Settled } from '../../store/writing/plans.ts';
import type { Cluster } from '../clusters/clusters.ts';
import { requireCluster } from '../clusters/listed-clusters.ts';
import { describeChange, type RecordChange } from '../previewed-record.ts';
import { findRejection, type HypothesisReference, referenceTo, staleReason } from './hypotheses.ts';
import {
  addEvidence,
  bindingTo,
  type CitedEvidence,
  checkTransition,
  listPlanBasis,
  recordReview,
  resolveEvidence,
  revise,
} from './lifecycle.ts';
import { addsNothingTo, findRejected, type ProposedCause } from './rejected-causes.ts';

interface Proposal extends ProposedCause {
  actor: string;
  cluster_fingerprint: string;
  supporting_evidence: { id: string; reason: string }[];
  alternatives: string[];
  counter_evidence?: string[];
  confidence: Confidence;
  confidence_basis: string;
  falsifier: string;
  supersedes?: string[];
}

interface Change {
  actor: string;
  hypothesis_id: string;
  evidence_ids: string[];
}

type HypothesisChange =
  | { operation: RecordChange; rejected_here?: HypothesisReference[]; rejected_elsewhere?: HypothesisReference[] }
  | { id: string; changed: string }
  | {
      disposition: 'blocked_by_negative_memory';
      hypothesis_id: string;
      message: string;
      claim_fingerprint?: string;
      rejecting_outcome: 'rejected';
      rejected_claim: string;
      rejected_because?: string;
      evaluated_evidence?: string[];
    };

function toPlan(draft: Draft, action: string, file: string, basis: unknown, notes = {}): Plan<HypothesisChange> {
  const operation = describeChange(draft, action, file);
  return { basis, preview: { operation, ...notes }, applied: { id: operation.id, changed: file } };
}

function refuseAsRejected(hypothesis: Hypothesis): Settled<HypothesisChange> {
  const rejection = findRejection(hypothesis);
  return {
    isDone: false,
    settled: {
      disposition: 'blocked_by_negative_memory',
      hypothesis_id: hypothesis.id,
      claim_fingerprint: hypothesis.claim_fingerprint,
      rejecting_outcome: 'rejected',
      rejected_claim: hypothesis.content.cause,
      rejected_because: rejection?.reason,
      evaluated_evidence: rejection?.evidence,
      message: `This claim was ruled out as ${hypothesis.id}: ${JSON.stringify(rejection?.reason)} Propose another cause, or reopen it with new evidence.`,
    },
  };
}

function requireTwoMembers(cluster: Cluster, cited: readonly string[], what: string): void {
  const members = listIds(cluster.members);
  if (members.filter((id) => cited.includes(id)).length >= 2) return;
  throw new BoardError(`${what} must cite at least two members of the cluster: ${joinSome(members, 10)}.`);
}

function refuseDuplicateCause(board: Board, causeFingerprint: unknown, self?: Hypothesis): void {
  const twin = board.hypotheses.find((other) => other !== self && other.claim_fingerprint === causeFingerprint);
  if (twin)
    throw new BoardError(
      `duplicate_claim: ${twin.id} (${twin.status}) has this claim key. Evaluate it, or choose another key.`,
    );
}

function resolveSuperseded(board: Board, { supersedes = [], claim_key }: Proposal): string[] {
  return supersedes.map((typed) => {
    const { id, status, split_claim_keys } = board.require(typed, A_HYPOTHESIS);
    if (status === 'split' && (split_claim_keys.length === 0 || split_claim_keys.includes(claim_key))) return id;
    throw new BoardError(
      `${id} cannot be superseded: it must first be split into claim keys that include "${claim_key}".`,
    );
  });
}

export async function planProposal(draft: Draft, proposal: Proposal): Promise<Planned<HypothesisChange>> {
  const { board } = draft;
  const { claim_key, title, confidence, supporting_evidence } = proposal;
  const cluster = requireCluster(board, proposal.cluster_fingerprint);
  const cited = await resolveEvidence(board, listIds(supporting_evidence));
  if (cited.all.length < supporting_evidence.length) throw new BoardError('supporting_evidence cites an id twice.');
  requireTwoMembers(cluster, cited.records, 'supporting_evidence');
  const supersedes = resolveSuperseded(board, proposal);
  const binding = bindingTo(board, claim_key, cluster);
  const rejected = findRejected(board, proposal, cluster);
  const blocker =
    rejected.here.find((other) => other.claim_key === claim_key || addsNothingTo(other, proposal.root_cause)) ??
    rejected.elsewhere.find((other) => other.claim_fingerprint === binding.claim_fingerprint);
  if (blocker) return refuseAsRejected(blocker);
  refuseDuplicateCause(board, binding.claim_fingerprint);

  const id = await draft.newId('hypothesis');
  const date = today();
  const fields: Fields = {
    id,
    type: 'hypothesis',
    status: 'proposed',
    title,
    claim_key,
    ...binding,
    confidence,
    ...recordReview(board, cited.records, [cluster]),
    commits: cited.commits,
    supersedes,
    created: date,
    last_evaluated: date,
    revision: 1,
  };
  const blocks = hypothesisBlocks({
    cause: proposal.root_cause,
    evidence: supporting_evidence
      .map((item) => ({ ...item, id: isCommitHash(item.id) ? item.id : normalizeId(item.id) }))
      .sort((a, b) => compareIds(a.id, b.id)),
    alternatives: proposal.alternatives,
    counterEvidence: proposal.counter_evidence ?? [],
    basis: proposal.confidence_basis,
    falsifier: proposal.falsifier,
    evaluations: [
      { date, status: 'proposed', actor: proposal.actor, evidence: cited.all, reason: 'Proposed, not confirmed.' },
    ],
  });
  const file = draft.create('hypothesis', id, claim_key, newRecord(fields, blocks));
  const describe = (other: Hypothesis) => ({ ...referenceTo(board, other), root_cause: other.content.cause });
  const warnings = [...rejected.here, ...rejected.elsewhere].map(
    (other) =>
      `${other.id} was ruled out: ${JSON.stringify(clip(other.content.cause, 300))} Because: ${JSON.stringify(clip(findRejection(other)?.reason ?? '', 300))} Go on only if this is another cause.`,
  );
  return toPlan(draft, 'propose', file, listPlanBasis(board, fields, cited), {
    rejected_here: ifAny(rejected.here.map(describe)),
    rejected_elsewhere: ifAny(rejected.elsewhere.map(describe)),
    warnings: ifAny(warnings),
  });
}

/** Loads what every change needs, lets `decide` check it and add fields, and records the new status. */
async function planChange(
  draft: Draft,
  change: Change & { action: string; status: HypothesisStatus; reason: string },
  decide: (hypothesis: Hypothesis, cited: CitedEvidence) => Fields,
): Promise<Plan<HypothesisChange>> {
  const { action, status, actor, reason } = change;
  const hypothesis = draft.board.require(change.hypothesis_id, A_HYPOTHESIS);
  const cited = await resolveEvidence(draft.board, change.evidence_ids);
  const fields = { status, ...decide(hypothesis, cited) };
  revise(draft, hypothesis, fields, evaluationLine({ date: today(), status, actor, evidence: cited.all, reason }));
  return toPlan(draft, action, hypothesis.file, listPlanBasis(draft.board, fields, cited));
}

/** Adds the cited evidence and marks the cluster as reviewed, after moving to `fingerprint` when one is given. */
function reviewCluster(
  board: Board,
  hypothesis: Hypothesis,
  cited: CitedEvidence,
  fingerprint: string | undefined,
): Fields {
  if (!fingerprint) return addEvidence(board, hypothesis, cited);
  const cluster = requireCluster(board, fingerprint);
  requireTwoMembers(cluster, [...hypothesis.derived_from, ...cited.records], hypothesis.id);
  const binding = bindingTo(board, hypothesis.claim_key, cluster);
  refuseDuplicateCause(board, binding.claim_fingerprint, hypothesis);
  return { ...binding, ...addEvidence(board, hypothesis, cited, [cluster]) };
}

export function planEvaluation(
  draft: Draft,
  request: Change & { status: HypothesisStatus; reason: string; confidence?: Confidence; cluster_fingerprint?: string },
): Promise<Plan<HypothesisChange>> {
  const { board } = draft;
  return planChange(draft, { ...request, action: 'evaluate' }, (hypothesis, cited) => {
    checkTransition(hypothesis, request.status);
    const confidence = request.confidence ?? hypothesis.confidence;
    const isNews =
      request.status !== hypothesis.status ||
      confidence !== hypothesis.confidence ||
      cited.all.some((id) => ![...hypothesis.derived_from, ...hypothesis.commits].includes(id)) ||
      staleReason(board, hypothesis);
    if (!isNews) throw new BoardError(`${hypothesis.id} is already ${request.status} on this evidence.`);
    return { confidence, ...reviewCluster(board, hypothesis, cited, request.cluster_fingerprint) };
  });
}

export function planReopening(
  draft: Draft,
  request: Change & { new_evidence_reason: string; cluster_fingerprint?: string },
): Promise<Plan<HypothesisChange>> {
  const change = { ...request, action: 'reopen', status: 'proposed', reason: request.new_evidence_reason } as const;
  return planChange(draft, change, (hypothesis, cited) => {
    const { id, status, derived_from, commits } = hypothesis;
    if (status !== 'rejected') throw new BoardError(`${id} is ${status}. Only a rejected hypothesis is reopened.`);
    const weighed = [...derived_from, ...commits];
    if (cited.all.every((evidence) => weighed.includes(evidence))) {
      throw new BoardError(
        `Reopening needs evidence that ${id} has not weighed. It already cites ${joinSome(weighed, 10)}.`,
      );
    }
    return reviewCluster(draft.board, hypothesis, cited, request.cluster_fingerprint);
  });
}

export function planSplit(
  draft: Draft,
  request: Change & { claim_keys: string[]; reason: string },
): Promise<Plan<HypothesisChange>> {
  return planChange(draft, { ...request, action: 'split', status: 'split' }, (hypothesis) => {
    checkTransition(hypothesis, 'split');
    return { split_claim_keys: request.claim_keys };
  });
}

export function planMerge(
  draft: Draft,
  request: Change & { into: string; reason: string },
): Promise<Plan<HypothesisChange>> {
  return planChange(draft, { ...request, action: 'merge', status: 'merged' }, (hypothesis) => {
    checkTransition(hypothesis, 'merged');
    const target = draft.board.require(request.into, A_HYPOTHESIS);
    if (target !== hypothesis && ['proposed', 'confirmed', 'weakened'].includes(target.status))
      return { merged_into: target.id };
    throw new BoardError(
      `"into" must be another hypothesis that is proposed, confirmed or weakened. ${target.id} is not.`,
    );
  });
}
