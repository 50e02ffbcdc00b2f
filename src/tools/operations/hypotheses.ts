import * as z from 'zod';
import { paginate } from '../../common/paging.ts';
import { hypothesisRow } from '../../knowledge/hypotheses/hypotheses.ts';
import type { LearningChange } from '../../knowledge/learnings/plans.ts';
import { valueReport } from '../../knowledge/outcomes/value-report.ts';
import { CONFIDENCES, DISPOSITIONS, FIX_RESULTS } from '../../records/kinds.ts';
import { type Board, fingerprintRecords } from '../../store/board.ts';
import { actor, causeKey, date, id, ids, line, listOf, paging, project } from '../fields.ts';
import { APPLIES_ONLY, defineOperation, direct, type PlanResult, planned } from '../operation.ts';
import { hypothesisFacts as facts } from './facts.ts';

const plans = () => import('../../knowledge/hypotheses/plans.ts');
const learningPlans = () => import('../../knowledge/learnings/plans.ts');
const confidence = z.enum(CONFIDENCES);
const reason = line(800);
const cluster = line(80);
const evidence_ids = listOf(line(80)).min(1).describe('Entry or learning ids, or commit hashes');
const claim_keys = listOf(causeKey).refine(
  (keys) => keys.length > 1 && new Set(keys).size === keys.length,
  'must be two or more different keys',
);
const change = { ...project, actor, hypothesis_id: id, evidence_ids };

export const hypotheses = defineOperation({
  name: 'board_hypotheses',
  description:
    "Root-cause claims about a cluster. Confirm only on cited evidence. A proposal's preview lists rejected causes: judge whether yours repeats one. Changes preview, then apply.",
  effect: 'changes',
  idempotent: true,
  selector: { name: 'action', fallback: 'list' },
  positional: ['action', 'hypothesis_id'],
  variants: {
    list: direct({ ...project, ...paging }, async (args, workspace) => {
      const board = await workspace.board(args);
      const { rows, ...page } = paginate(board.hypotheses, args, (hypothesis) => hypothesisRow(board, hypothesis));
      return { project: board.project, ...page, hypotheses: rows, ...facts(board) };
    }),
    propose: planned(
      {
        ...project,
        actor,
        cluster_fingerprint: cluster,
        claim_key: causeKey.describe('kebab-case name'),
        title: line(160),
        root_cause: line(),
        supporting_evidence: listOf(z.strictObject({ id: line(80), reason: line(400) })).describe(
          'At least two cluster members',
        ),
        alternatives: listOf(line(400)).min(1).max(5),
        counter_evidence: listOf(line(400)).optional(),
        confidence,
        confidence_basis: reason,
        falsifier: reason.describe('An observation that would disprove it'),
        supersedes: ids.optional(),
      },
      { facts, planner: async () => (await plans()).planProposal },
    ),
    evaluate: planned(
      {
        ...change,
        status: z.enum(['proposed', 'confirmed', 'weakened', 'rejected']),
        reason,
        confidence: confidence.optional(),
        cluster_fingerprint: cluster.optional(),
      },
      { facts, planner: async () => (await plans()).planEvaluation },
    ),
    reopen: planned(
      { ...change, new_evidence_reason: reason, cluster_fingerprint: cluster.optional() },
      { facts, planner: async () => (await plans()).planReopening },
    ),
    split: planned({ ...change, claim_keys, reason }, { facts, planner: async () => (await plans()).planSplit }),
    merge: planned({ ...change, into: id, reason }, { facts, planner: async () => (await plans()).planMerge }),
  },
});

/** After an outcome is recorded, previews a learning for each pattern that it affects. */
async function offerLearnings(
  board: Board,
  { hypothesis_id }: { hypothesis_id: string },
): Promise<{ learning_feedback: PlanResult<LearningChange>[] }> {
  const { patternsLearningFrom } = await import('../../knowledge/outcomes/plans.ts');
  const { preview } = await import('../plan-runner.ts');
  const { planLearning } = await learningPlans();
  const learning_feedback: PlanResult<LearningChange>[] = [];
  for (const pattern_id of patternsLearningFrom(board, hypothesis_id)) {
    learning_feedback.push({
      project: board.project,
      ...(await preview(board, 'board_outcomes', 'learning', planLearning, { pattern_id })),
    });
  }
  return { learning_feedback };
}

const learningFacts = (board: Board) => ({
  learning_inventory_fingerprint: fingerprintRecords(board.learnings),
});

export const outcomes = defineOperation({
  name: 'board_outcomes',
  description:
    'Record whether a fix held: preview, apply, then apply the learning plans that it offers. curate previews learnings for patterns fixed three times. report counts what memory was worth.',
  effect: 'changes',
  idempotent: true,
  selector: { name: 'action', fallback: 'preview' },
  positional: ['action'],
  variants: {
    preview: planned(
      {
        ...change,
        entry_id: id,
        fix_result: z.enum(FIX_RESULTS),
        fix_summary: line(1000),
        observed_until: date.describe('YYYY-MM-DD'),
        hypothesis_disposition: z.enum(DISPOSITIONS).describe('held may confirm; failed may reject; partial may split'),
        claim_keys: claim_keys.optional(),
        context_token: line(2000).optional(),
        context_used: z.boolean().optional(),
      },
      {
        facts,
        planner: async () => (await import('../../knowledge/outcomes/plans.ts')).planOutcome,
        afterwards: offerLearnings,
      },
    ),
    apply: APPLIES_ONLY,
    apply_learning: APPLIES_ONLY,
    learning: planned(
      { ...project, pattern_id: line(140) },
      { facts: learningFacts, planner: async () => (await learningPlans()).planLearning },
    ),
    curate: planned(project, { facts: learningFacts, planner: async () => (await learningPlans()).planCuration }),
    report: direct(project, async (args, workspace) => valueReport(await workspace.board(args))),
  },
});
