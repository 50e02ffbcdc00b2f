import * as z from 'zod';
import { applyPlan, callJson, type Server, startServer } from '../bench/support/server.ts';
import { unique } from '../src/common/collections.ts';
import { today } from '../src/common/dates.ts';
import { normalizeLabel } from '../src/common/text.ts';
import type { Insights } from '../src/knowledge/insights.ts';
import type { Context } from '../src/recall/context.ts';
import { listIds } from '../src/records/ids.ts';
import { scratchFolder } from '../tests/support/scratch.ts';
import { type Case, type Corpus, isPositive } from './corpus.ts';

/** What the product gave for one case, and what of it can be judged without a model. */
export const briefSchema = z.object({
  text: z.string(),
  /** The records that the text names. */
  citable: z.array(z.string()),
  recall_problem: z.string().optional(),
  outcome_problem: z.string().optional(),
});

export type Brief = z.infer<typeof briefSchema>;

interface Remembered {
  hypothesis_id: string;
  evidence_ids: string[];
}

const TOP = 3;
const HELD_OUTCOME_POINTS = 5;
const actor = 'evaluation';

/** Records a case's history with the calls that an agent would have made. */
async function remember(server: Server, { memory }: Extract<Case, { memory: object }>): Promise<Remembered> {
  await applyPlan(server, 'board_patterns', { action: 'create', label: memory.pattern });
  const evidence_ids: string[] = [];
  for (const incident of memory.incidents) {
    const fields = { ...incident, type: 'bug', priority: 'P1', affects: incident.files[0], pattern: [memory.pattern] };
    const { id } = await callJson<{ id: string }>(server, 'board_create_entry', fields);
    await callJson(server, 'board_update_entry', { entry_id: id, status: 'resolved' });
    evidence_ids.push(id);
  }
  const { ranked_clusters } = await callJson<Insights>(server, 'board_insights', { limit: 50 });
  const cluster = ranked_clusters.find(({ members }) => evidence_ids.every((id) => members.includes(id)));
  const claim_key = normalizeLabel(memory.title);
  await applyPlan(server, 'board_hypotheses', {
    action: 'propose',
    actor,
    cluster_fingerprint: cluster?.cluster_fingerprint,
    claim_key,
    title: memory.title,
    root_cause: memory.cause,
    alternatives: [memory.alternative],
    falsifier: memory.falsifier,
    supporting_evidence: evidence_ids.map((id) => ({ id, reason: 'The cause would explain it.' })),
    confidence: 'medium',
    confidence_basis: 'It fits each incident.',
  });
  const { hypotheses } = await callJson<{ hypotheses: { id: string; claim_key: string }[] }>(
    server,
    'board_hypotheses',
  );
  const remembered = { hypothesis_id: hypotheses.find((row) => row.claim_key === claim_key)?.id ?? '', evidence_ids };
  if ('disproof' in memory) {
    await applyPlan(server, 'board_hypotheses', {
      ...remembered,
      action: 'evaluate',
      actor,
      status: 'rejected',
      reason: memory.disproof,
    });
  }
  return remembered;
}

function topResult({ results }: Context, id: string | undefined): Context['results'][number] | undefined {
  return results.slice(0, TOP).find((result) => result.id === id);
}

function recallProblem(one: Case, context: Context, expected: string | undefined): string | undefined {
  if (one.category === 'independent-issue') {
    // A weak lead says of itself that it is one, and any long history has some.
    const offered = listIds([...context.results, ...context.incidents.filter(({ strength }) => strength === 'strong')]);
    return offered.length > 0 ? `an independent issue brought back ${offered.join(', ')}` : undefined;
  }
  const found = topResult(context, expected);
  if (!found) return `${expected} is not in the top ${TOP}`;
  return one.category === 'lexical-decoy' && !found.rejected_because ? `${expected} lacks its disproof` : undefined;
}

async function outcomeProblem(
  server: Server,
  { task, files }: Case,
  remembered: Remembered,
): Promise<string | undefined> {
  const recalled = async (): Promise<ReturnType<typeof topResult>> =>
    topResult(await callJson(server, 'board_context', { task, files }), remembered.hypothesis_id);
  const before = await recalled();
  await applyPlan(server, 'board_outcomes', {
    ...remembered,
    actor,
    entry_id: remembered.evidence_ids[0],
    observed_until: today(),
    fix_result: 'held',
    hypothesis_disposition: 'confirmed',
    fix_summary: 'The shared cause was removed.',
  });
  const after = await recalled();
  return before && after?.status === 'confirmed' && after.score - before.score >= HELD_OUTCOME_POINTS
    ? undefined
    : `a held fix did not confirm ${remembered.hypothesis_id} and raise it by ${HELD_OUTCOME_POINTS} points in the top ${TOP}`;
}

/** Asks the shipped bundle, by case id. All cases share one board, so each one's memory is a distraction for the rest. */
export async function briefsOf({ cases }: Corpus): Promise<Record<string, Brief>> {
  // The folder is no git repository, so no history but the corpus's can reach a brief.
  const server = await startServer(scratchFolder());
  try {
    await callJson(server, 'board_init');
    const memories = new Map<Case, Remembered>();
    for (const one of cases) if ('memory' in one) memories.set(one, await remember(server, one));
    const briefs: Record<string, Brief> = {};
    for (const one of cases) {
      const text = await server.call('board_context', { task: one.task, files: one.files });
      const context: Context = JSON.parse(text);
      const named = [...context.results.flatMap((result) => [result, ...result.earlier]), ...context.incidents];
      const recall_problem = recallProblem(one, context, memories.get(one)?.hypothesis_id);
      briefs[one.id] = { text, citable: unique(listIds(named)), recall_problem };
    }
    // Outcomes change the board, so they come after every brief.
    for (const [one, remembered] of memories) {
      const brief = briefs[one.id];
      if (brief && isPositive(one)) brief.outcome_problem = await outcomeProblem(server, one, remembered);
    }
    return briefs;
  } finally {
    await server.close();
  }
}

export function briefProblems(
  briefs: Record<string, Brief>,
  ...kinds: ('recall_problem' | 'outcome_problem')[]
): string[] {
  return Object.entries(briefs).flatMap(([id, brief]) =>
    kinds.flatMap((kind) => (brief[kind] ? [`${id}: ${brief[kind]}.`] : [])),
  );
}
