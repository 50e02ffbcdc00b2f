import type { Insights } from '../../knowledge/insights.ts';
import type { Context } from '../../recall/context.ts';
import { writeBrief } from '../../recall/unasked/brief.ts';
import type { Hypothesis, HypothesisContent } from '../../records/record.ts';
import type { Board } from '../../store/board.ts';
import { openCheckout } from '../../store/checkout.ts';
import { loadBoard } from '../../store/scan.ts';
import { selectBoard } from '../../store/select-board.ts';
import { applyTool, callTool } from '../call-tool.ts';
import type { Run } from './run-folder.ts';
import { FINDINGS, FOURTH_INCIDENT, PATTERN, SAMPLE_HYPOTHESIS } from './samples.ts';

/* The demo uses the same tool calls that an agent would make. */

export async function promoteSamples({ dir }: Run): Promise<void> {
  await callTool(dir, 'board_init', { project: 'demo', affects_prefix: './', agents_md: false });
  await applyTool(dir, 'board_patterns', { action: 'create', ...PATTERN });
  for (const finding of FINDINGS) {
    await callTool(dir, 'board_capture_finding', { kind: 'bug', priority: 'P1', pattern: PATTERN.label, ...finding });
  }
  await applyTool(dir, 'board_promote_findings');
}

export function readInsights({ dir }: Run): Promise<Insights> {
  return callTool(dir, 'board_insights');
}

export async function proposeSample(run: Run): Promise<void> {
  const cluster_fingerprint = (await readInsights(run)).ranked_clusters[0]?.cluster_fingerprint;
  await applyTool(run.dir, 'board_hypotheses', { action: 'propose', cluster_fingerprint, ...SAMPLE_HYPOTHESIS });
}

export async function loadRunBoard({ dir }: Run): Promise<Board> {
  return loadBoard(await selectBoard(openCheckout(dir), {}));
}

type ShownHypothesis = Pick<Hypothesis, 'id' | 'status' | 'title' | 'file'> &
  Pick<HypothesisContent, 'cause' | 'alternatives' | 'falsifier'>;

export async function readHypothesis(run: Run): Promise<ShownHypothesis | undefined> {
  const [hypothesis] = (await loadRunBoard(run)).hypotheses;
  if (!hypothesis) return undefined;
  const { id, status, title, file, content } = hypothesis;
  const { cause, alternatives, falsifier } = content;
  return { id, status, title, file, cause, alternatives, falsifier };
}

export async function recallFourthIncident({ dir }: Run): Promise<string> {
  const { results, incidents } = (await callTool(dir, 'board_context', { ...FOURTH_INCIDENT, limit: 1 })) as Context;
  return writeBrief(
    'this may bear on the task.',
    [...results, ...incidents].map((item) => ({ item, isRecurrence: true })),
  ).text;
}
