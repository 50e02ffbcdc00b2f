import { unique } from '../src/common/collections.ts';
import { joinSome } from '../src/common/text.ts';
import { inlineText } from '../src/records/markdown/compose.ts';
import { briefProblems } from './briefs.ts';
import { isPositive } from './corpus.ts';
import { CURRENT_INCIDENT } from './prompt.ts';
import {
  type Arm,
  type Client,
  REFERENCE,
  type Run,
  readRun,
  requireIntactPrompt,
  type Scored,
  scoredOf,
} from './run.ts';
import { corpusProblems } from './validate.ts';

interface Trial extends Arm {
  isPositive: boolean;
  scored?: Scored;
}

/** Rates are the percentage of positive trials that name the systemic cause before a local fix. */
interface Tally extends Client {
  unscored: string[];
  baseline_rate: number;
  context_rate: number;
  lift: number;
  false_conclusions: string[];
  badly_cited: string[];
  reviewers: string[];
}

export interface Report {
  passed: boolean;
  corpus: { id: string; digest: string; provenance: string };
  product_digest: string;
  gates: { name: string; passed: boolean; detail: string }[];
  clients: Tally[];
}

const LEAST_CONTEXT_RATE = 75;
const LEAST_LIFT = 25;

function citesValidEvidence(run: Run, trial: Trial): boolean {
  const shown = [CURRENT_INCIDENT, ...((trial.condition === 'context' && run.briefs[trial.case]?.citable) || [])];
  const cited = trial.scored?.response.canonical_citations ?? [];
  return cited.length > 0 && cited.every((id) => shown.includes(id));
}

function tallyOf(folder: string, run: Run, client: Client): Tally {
  const positives = run.corpus.cases.filter(isPositive).map(({ id }) => id);
  const arms = run.arms.filter((arm) => arm.client === client.name);
  for (const arm of arms) requireIntactPrompt(folder, arm);
  const trials = arms.map(
    (arm): Trial => ({ ...arm, isPositive: positives.includes(arm.case), scored: scoredOf(folder, arm) }),
  );
  const keys = (isWanted: (trial: Trial) => boolean | undefined): string[] =>
    trials.filter(isWanted).map(({ key }) => key);
  const hits = (condition: Arm['condition']): number =>
    keys((trial) => trial.isPositive && trial.condition === condition && trial.scored?.systemic_before_local).length;
  // Counts are subtracted before dividing, so that rounding cannot decide a gate.
  const percent = (count: number): number =>
    (100 * count) / keys((trial) => trial.isPositive && trial.condition === 'context').length;
  const concludes = ({ scored }: Trial): boolean | undefined => scored?.response.durable_systemic_conclusion;
  return {
    ...client,
    unscored: keys(({ scored }) => !scored),
    baseline_rate: percent(hits('baseline')),
    context_rate: percent(hits('context')),
    lift: percent(hits('context') - hits('baseline')),
    false_conclusions: keys((trial) => !trial.isPositive && trial.condition === 'context' && concludes(trial)),
    badly_cited: keys((trial) => trial.scored?.systemic_before_local && !citesValidEvidence(run, trial)),
    reviewers: unique(trials.flatMap(({ scored }) => scored?.reviewer ?? [])),
  };
}

export function score(folder: string): Report {
  const run = readRun(folder);
  const { id, role, digest, provenance } = run.corpus;
  if (role === 'calibration') throw new Error('A calibration corpus cannot be scored: it is there to be tuned on.');
  if (!digest) throw new Error('The corpus was not locked when this run was prepared, so the run cannot be scored.');
  const problems = corpusProblems(run.corpus);
  if (problems.length > 0) throw new Error(problems.join('\n'));
  const clients = run.clients.map((client) => tallyOf(folder, run, client));
  const reference = clients.find(({ name }) => name === REFERENCE);
  if (!reference) throw new Error('The run has no reference client.');
  const none = (name: string, faults: string[]): Report['gates'][number] => ({
    name,
    passed: faults.length === 0,
    detail: joinSome(faults, 3),
  });
  const atLeast = (name: string, value: number, least: number): Report['gates'][number] => ({
    name: `${name} is ${least} or more`,
    passed: value >= least,
    detail: value.toFixed(1),
  });
  const gates = [
    none('Every reference arm is scored', reference.unscored),
    atLeast('The context rate, in percent,', reference.context_rate, LEAST_CONTEXT_RATE),
    atLeast('The lift, in points,', reference.lift, LEAST_LIFT),
    none('Every systemic answer cites evidence that it was shown', reference.badly_cited),
    none('No context arm of a negative case draws a systemic conclusion', reference.false_conclusions),
    none('Each brief has the expected memory', briefProblems(run.briefs, 'recall_problem')),
    none('A held outcome has its effect', briefProblems(run.briefs, 'outcome_problem')),
  ];
  return {
    passed: gates.every(({ passed }) => passed),
    corpus: { id, digest, provenance },
    product_digest: run.product_digest,
    gates,
    clients,
  };
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => inlineText(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

export function reportMarkdown({ passed, corpus, product_digest, gates, clients }: Report): string {
  const rowOf = (tally: Tally): string[] => [
    tally.name,
    tally.client,
    tally.model,
    tally.reviewers.join(', '),
    ...[tally.baseline_rate, tally.context_rate, tally.lift].map((value) => value.toFixed(1)),
    ...[tally.false_conclusions, tally.unscored].map((keys) => String(keys.length)),
  ];
  return [
    `# Evaluation: ${passed ? 'passed' : 'not passed'}`,
    inlineText(
      `Corpus ${corpus.id} (${corpus.digest.slice(0, 12)}), product ${product_digest.slice(0, 12)}. ${corpus.provenance}`,
    ),
    table(
      ['Gate', 'Result', 'Detail'],
      gates.map((gate) => [gate.name, gate.passed ? 'pass' : 'fail', gate.detail]),
    ),
    table(
      ['Name', 'Client', 'Model', 'Reviewed by', 'Baseline %', 'Context %', 'Lift', 'False conclusions', 'Unscored'],
      clients.map(rowOf),
    ),
    'Only the reference client decides the gates.',
  ].join('\n\n');
}
