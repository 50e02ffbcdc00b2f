import { today } from '../../common/dates.ts';
import { fingerprint } from '../../common/digest.ts';
import { BoardError } from '../../common/errors.ts';
import { outcomeLine } from '../../records/hypothesis-body.ts';
import type { Disposition, FixResult } from '../../records/kinds.ts';
import {
  A_HYPOTHESIS,
  AN_ENTRY,
  describeState,
  discoveredTime,
  type Entry,
  type Hypothesis,
  isFixed,
  type Outcome,
} from '../../records/record.ts';
import { type Board, sourceFingerprint } from '../../store/board.ts';
import type { Draft } from '../../store/writing/draft.ts';
import type { Planned } from '../../store/writing/plans.ts';
import { clustersOfHypothesis } from '../clusters/of-hypothesis.ts';
import { listScope } from '../hypotheses/hypotheses.ts';
import { addEvidence, checkTransition, listPlanBasis, resolveEvidence, revise } from '../hypotheses/lifecycle.ts';
import { assessPattern } from '../learnings/standing.ts';
import { type Identity, resolveIdentities } from '../patterns/identity.ts';
import { describeChange, type RecordChange } from '../previewed-record.ts';
import { contextFingerprint, readContextToken } from './context-token.ts';

interface OutcomeRequest {
  entry_id: string;
  hypothesis_id: string;
  fix_result: FixResult;
  hypothesis_disposition: Disposition;
  fix_summary: string;
  evidence_ids: string[];
  observed_until: string;
  actor: string;
  claim_keys?: string[];
  context_token?: string;
  context_used?: boolean;
}

type OutcomeChange =
  | { action: 'outcome'; event: Outcome; operation: RecordChange & { event_id: string }; learning_feedback: object[] }
  | { action: 'outcome'; id: string; event_id: string; changed: string }
  | { disposition: 'already_applied'; id: string; event_id: string; event: Outcome };

const DISPOSITIONS_BY_RESULT: Record<FixResult, readonly Disposition[]> = {
  held: ['unchanged', 'confirmed'],
  failed: ['unchanged', 'weakened', 'rejected'],
  partial: ['unchanged', 'weakened', 'split'],
  inconclusive: ['unchanged', 'weakened'],
};

function checkOutcome(board: Board, entry: Entry, hypothesis: Hypothesis, outcome: Outcome): void {
  const { fix_result, hypothesis_disposition, observed_until } = outcome;
  const allowed = DISPOSITIONS_BY_RESULT[fix_result];
  if (!allowed.includes(hypothesis_disposition)) {
    throw new BoardError(`With fix_result ${fix_result}, hypothesis_disposition must be one of ${allowed.join(', ')}.`);
  }
  checkTransition(hypothesis, hypothesis_disposition === 'unchanged' ? undefined : hypothesis_disposition);
  if (Date.parse(observed_until) < (discoveredTime(entry) ?? 0)) {
    throw new BoardError(
      `observed_until ${observed_until} is before ${entry.id} was discovered, on ${entry.discovered}.`,
    );
  }
  if (fix_result === 'held' && !isFixed(entry)) {
    throw new BoardError(`A fix can have held only for a resolved entry, and ${entry.id} is ${describeState(entry)}.`);
  }
  if (fix_result === 'held' && !outcome.evidence_ids.includes(entry.id)) {
    throw new BoardError(`A held outcome must list ${entry.id} in evidence_ids.`);
  }
  const patterns = resolveIdentities(board, hypothesis);
  const sharesPattern = resolveIdentities(board, entry).some((id) => patterns.includes(id));
  if (!sharesPattern && !listScope(board, hypothesis).includes(entry)) {
    throw new BoardError(`${hypothesis.id} does not cite ${entry.id} and shares no cluster or pattern with it.`);
  }
}

function contextReference(board: Board, hypothesis: Hypothesis, request: OutcomeRequest): Outcome['context_reference'] {
  if (!request.context_token) {
    if (request.context_used) throw new BoardError('context_used needs the context_token of the brief that was used.');
    return null;
  }
  const receipt = readContextToken(request.context_token);
  const clusters = clustersOfHypothesis(board, hypothesis).map((cluster) => cluster.fingerprint);
  const wasReturned = (id: string | undefined) => id && receipt.resultIds.includes(id);
  if (![hypothesis.id, hypothesis.cluster_fingerprint, ...clusters].some(wasReturned)) {
    throw new BoardError(`That context_token's brief returned neither ${hypothesis.id} nor its cluster.`);
  }
  return {
    context_fingerprint: contextFingerprint(receipt),
    source_fingerprint: receipt.source,
    source_state: sourceFingerprint(board).startsWith(receipt.source) ? 'current' : 'stale',
    verified: true,
  };
}

/**
 * Equal for an outcome that is submitted twice. It leaves out `source_state`, which the first submission turns stale.
 */
function fingerprintSubstance({ event_id, context_reference, ...outcome }: Outcome): string {
  return fingerprint([outcome, context_reference?.context_fingerprint]);
}

/** The patterns whose learnings an outcome of this hypothesis bears on. */
export function patternsLearningFrom(board: Board, hypothesisId: string): Identity[] {
  return resolveIdentities(board, board.require(hypothesisId, A_HYPOTHESIS));
}

export async function planOutcome(draft: Draft, request: OutcomeRequest): Promise<Planned<OutcomeChange>> {
  const { board } = draft;
  const { fix_result, hypothesis_disposition, fix_summary, observed_until, actor, claim_keys } = request;
  const entry = board.require(request.entry_id, AN_ENTRY);
  const hypothesis = board.require(request.hypothesis_id, A_HYPOTHESIS);
  const cited = await resolveEvidence(board, request.evidence_ids);
  const facts = {
    entry_id: entry.id,
    hypothesis_id: hypothesis.id,
    fix_result,
    hypothesis_disposition,
    fix_summary,
    evidence_ids: cited.all,
    observed_until,
    actor,
    context_used: request.context_used ?? false,
    context_reference: contextReference(board, hypothesis, request),
  };
  const event: Outcome = { event_id: `out-${fingerprint(facts)}`, ...facts };
  const recorded = hypothesis.content.outcomes.find(
    (outcome) => fingerprintSubstance(outcome) === fingerprintSubstance(event),
  );
  if (recorded)
    return {
      settled: { disposition: 'already_applied', id: hypothesis.id, event_id: recorded.event_id, event: recorded },
      isDone: true,
    };
  checkOutcome(board, entry, hypothesis, event);
  if (claim_keys && hypothesis_disposition !== 'split')
    throw new BoardError('claim_keys goes only with the disposition split.');

  // An outcome that sets a status also marks the cluster as reviewed, as an evaluation does.
  const evidence = { ...cited, records: [entry.id, ...cited.records] };
  const fields =
    hypothesis_disposition === 'unchanged'
      ? {}
      : { status: hypothesis_disposition, ...addEvidence(board, hypothesis, evidence), split_claim_keys: claim_keys };
  revise(draft, hypothesis, fields, outcomeLine(event));
  const learning_feedback = patternsLearningFrom(board, hypothesis.id).map((pattern_id) => {
    const { outcome_status, confidence, rationale } = assessPattern(board, pattern_id, [event]);
    return { pattern_id, outcome_status, confidence, rationale, applies_after_outcome: true };
  });
  const { event_id } = event;
  return {
    basis: listPlanBasis(board, fields, cited),
    preview: {
      action: 'outcome',
      event,
      operation: { ...describeChange(draft, 'outcome', hypothesis.file), event_id },
      learning_feedback,
      ...(observed_until > today() && { warnings: [`observed_until ${observed_until} is in the future.`] }),
    },
    applied: { action: 'outcome', id: hypothesis.id, event_id, changed: hypothesis.file },
  };
}
