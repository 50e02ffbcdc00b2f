import { UsageError } from '../../common/errors.ts';
import { readAssets } from '../../page/page-html.ts';
import { writePage } from '../../page/write-page.ts';
import { type Command, EXIT, type Invocation, type Output } from '../command.ts';
import { cleanRun, createRun, findRun, type Run, sealRun } from '../demo/run-folder.ts';
import { FINDINGS, FOURTH_INCIDENT } from '../demo/samples.ts';
import {
  loadRunBoard,
  promoteSamples,
  proposeSample,
  readHypothesis,
  readInsights,
  recallFourthIncident,
} from '../demo/story.ts';
import { renderInsights } from '../render/recall.ts';
import { ownCommand, paragraphs } from '../terminal.ts';

const indented = (text: string): string => text.replace(/^/gm, '   ');

function commandOn(invocation: Invocation, flag: string, run: Run): string {
  return ownCommand(invocation.launch, 'demo', flag, run.id, '--root', invocation.checkout().root);
}

async function describeCluster(run: Run): Promise<{ text: string; cluster: unknown }> {
  const insights = await readInsights(run);
  const findings = FINDINGS.map(
    ({ title, affects, evidence }, index) => `B00${index + 1} ${title} (${affects})\n     ${evidence}`,
  );
  const text = paragraphs(
    `1. Three synthetic findings from three parts of a shop were captured and promoted:\n${indented(findings.join('\n'))}`,
    `2. They share a pattern, so they form one cluster, with this investigation score:\n${indented(renderInsights(insights))}`,
  );
  return { text, cluster: insights.ranked_clusters[0] };
}

async function finish(invocation: Invocation, run: Run): Promise<Output> {
  if (!(await readHypothesis(run))) await proposeSample(run);
  const { text, cluster } = await describeCluster(run);
  const hypothesis = await readHypothesis(run);
  const brief = await recallFourthIncident(run);
  const page = writePage(await loadRunBoard(run), readAssets(invocation.launch.executable));
  sealRun(run);
  const cleanup = commandOn(invocation, '--clean', run);
  const cause = [
    `${hypothesis?.id} (${hypothesis?.status}) ${hypothesis?.title}`,
    `Cause: ${hypothesis?.cause}`,
    `Alternative: ${hypothesis?.alternatives.join(' ')}`,
    `Falsifier: ${hypothesis?.falsifier}`,
  ];
  return {
    result: { status: 'complete', run_id: run.id, run_dir: run.dir, cluster, hypothesis, brief, page, cleanup },
    text: paragraphs(
      text,
      `3. A root cause was proposed. Only evidence can confirm it:\n${indented(cause.join('\n'))}`,
      `4. A fourth incident arrives: "${FOURTH_INCIDENT.task}"\n   Before it picks a fix, the agent is told:\n${indented(brief)}`,
      `5. See it drawn. Open this page in a browser:\n${indented(page)}`,
      `The run is in ${run.dir}\nRemove it with:\n  ${cleanup}`,
    ),
  };
}

async function awaitHypothesis(invocation: Invocation, run: Run): Promise<Output> {
  const { text, cluster } = await describeCluster(run);
  sealRun(run);
  const next = commandOn(invocation, '--finish', run);
  return {
    result: {
      status: 'awaiting_hypothesis',
      run_id: run.id,
      run_dir: run.dir,
      cluster,
      findings: FINDINGS,
      finish: next,
    },
    text: paragraphs(
      text,
      `Propose a hypothesis for this cluster with root ${JSON.stringify(run.dir)}, and apply it. Then run:\n  ${next}`,
    ),
  };
}

function clean(run: Run): Output {
  const changed = cleanRun(run);
  if (changed.length === 0) return { result: { status: 'cleaned', run_id: run.id }, text: `Removed ${run.dir}` };
  return {
    result: { error: 'cleanup_refused', run_id: run.id, changed },
    text: `The run was changed, so it was kept:\n  ${changed.join('\n  ')}\nDelete ${run.dir} yourself if you do not need it.`,
    exitCode: EXIT.refused,
  };
}

export const command: Command = {
  description:
    'Runs the real engine on three synthetic findings, in a folder of its own. It needs no board and changes none.',
  flags: {
    clean: { type: 'string', help: 'Remove this run, unless it was changed' },
    'own-hypothesis': { type: 'boolean', help: 'Stop at the cluster, so that you or a model can propose the cause' },
    finish: { type: 'string', help: 'Go on with a run that stopped at the cluster' },
  },
  run: async (invocation) => {
    const { flags } = invocation;
    const checkout = invocation.checkout();
    if ([flags.clean, flags.finish, flags['own-hypothesis']].filter(Boolean).length > 1) {
      throw new UsageError('Use only one of --clean, --own-hypothesis and --finish.');
    }
    if (flags.clean !== undefined) return clean(findRun(checkout, String(flags.clean)));
    if (flags.finish !== undefined) return finish(invocation, findRun(checkout, String(flags.finish)));
    const run = createRun(checkout);
    await promoteSamples(run);
    return flags['own-hypothesis'] ? awaitHypothesis(invocation, run) : finish(invocation, run);
  },
};
