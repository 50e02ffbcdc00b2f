/* How likely a prompt is to report a bug, from the model-labelled prompts of real sessions. */
import { join } from 'node:path';
import { addTo, unique } from '../../src/common/collections.ts';
import { type Features, logistic, weigh } from '../../src/common/linear.ts';
import { share } from '../../src/common/text.ts';
import { SYMPTOM_CUES } from '../../src/reading/cues.ts';
import { listIntentFeatures } from '../../src/reading/intent-features.ts';
import { readRows, readSessionSets } from '../real/sessions.ts';
import { oncePerFolder, type Section, writeConstant } from './section.ts';

type Weights = Record<string, number>;
interface Example {
  project: string;
  isBug: boolean;
  /** An earlier commit bears on it, so a brief could help. */
  hasRelevant: boolean;
  features: Features;
}

const LEAST_PROJECTS = 3;
const LEAST_USES = 10;
const CUE_PENALTY = 5;
const WORD_PENALTY = 0.5;
/** Sessions hold few terse reports, so a stated symptom is presumed to count until the data says otherwise. */
const SYMPTOM_PRIOR = 0.7;
const ROUNDS = 300;
const CURVE = [0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3];
/** The share of other prompts that are taken for bug reports. The ranker's gate stops more of them. */
const PASSING = 0.05;

function readExamples(dataFolder: string): Example[] {
  return readSessionSets(join(dataFolder, 'sessions')).flatMap(({ name, events }) => {
    const labels = readRows(join(dataFolder, 'labels', `${name}.jsonl`)).filter(({ type }) => type === 'prompt');
    const intents = new Map(labels.map(({ time, intent }) => [time, intent]));
    const helped = new Set(labels.filter(({ relevant }) => relevant?.length > 0).map(({ time }) => time));
    return events
      .filter(({ type, time }) => type === 'prompt' && ['bug', 'other'].includes(intents.get(time)))
      .map(({ time, text }) => ({
        project: name,
        isBug: intents.get(time) === 'bug',
        hasRelevant: helped.has(time),
        features: listIntentFeatures(text),
      }));
  });
}

/** A word must be common to several projects, so that no project's own vocabulary is learnt. */
function chooseFeatures(examples: Example[]): string[] {
  const users = new Map<string, string[]>();
  for (const { project, features } of examples) for (const name of Object.keys(features)) addTo(users, name, project);
  return [...users]
    .filter(
      ([name, projects]) =>
        !name.startsWith('w:') || (projects.length >= LEAST_USES && new Set(projects).size >= LEAST_PROJECTS),
    )
    .map(([name]) => name)
    .sort();
}

/** Logistic regression with a ridge penalty, by AdaGrad over all examples at once. */
function fitWeights(examples: Example[]): Weights {
  const names = chooseFeatures(examples);
  const places = new Map(names.map((name, place) => [name, place]));
  const rows = examples.map(({ features }) =>
    Object.entries(features)
      .filter(([name]) => places.has(name))
      .map(([name, value]) => ({ place: places.get(name) ?? 0, value })),
  );
  const weights = new Float64Array(names.length);
  const squares = new Float64Array(names.length).fill(1e-6);
  const penalties = names.map((name) => (name.startsWith('w:') ? WORD_PENALTY : CUE_PENALTY * Number(name !== 'bias')));
  const priors = names.map((name) =>
    [...SYMPTOM_CUES, 'symptom', 'bareSymptom', 'symptomFirst'].includes(name) ? SYMPTOM_PRIOR : 0,
  );
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = weights.map((weight, place) => (weight - priors[place]) * penalties[place]);
    rows.forEach((row, at) => {
      const sum = row.reduce((total, { place, value }) => total + weights[place] * value, 0);
      const error = logistic(sum) - Number(examples[at].isBug);
      for (const { place, value } of row) slopes[place] += error * value;
    });
    slopes.forEach((slope, place) => {
      squares[place] += slope ** 2;
      weights[place] -= slope / Math.sqrt(squares[place]);
    });
  }
  return Object.fromEntries(
    names
      .map((name, place) => [name, Number(weights[place].toFixed(2))] as const)
      .filter(([, weight]) => Math.abs(weight) >= 0.05),
  );
}

export const fitIntentLeavingOut = oncePerFolder((dataFolder) => {
  const examples = readExamples(dataFolder);
  const projects = unique(examples.map(({ project }) => project));
  const fits = new Map(projects.map((name) => [name, fitWeights(examples.filter(({ project }) => project !== name))]));
  const without = (name: string): Weights => fits.get(name) ?? {};
  const scored = projects.flatMap((heldOut) => {
    const weights = without(heldOut);
    return examples
      .filter(({ project }) => project === heldOut)
      .map((example) => ({ ...example, chance: logistic(weigh(weights, example.features)) }));
  });
  const others = scored.filter(({ isBug }) => !isBug).sort((a, b) => b.chance - a.chance);
  const findThreshold = (passing: number): number =>
    Number(others[Math.floor(others.length * passing)].chance.toFixed(3));
  const describe = (rows: typeof scored, threshold: number): string =>
    [true, false]
      .map((side) => {
        const all = rows.filter(({ isBug }) => isBug === side);
        return `${side ? 'bugs' : 'others'} ${share(all.filter(({ chance }) => chance >= threshold).length, all.length)}`;
      })
      .join(', ');
  console.log('Bug intent, each project scored by a fit on the others:');
  const helpable = scored.filter(({ isBug, hasRelevant }) => isBug && hasRelevant);
  for (const threshold of CURVE.map(findThreshold)) {
    const found = share(helpable.filter(({ chance }) => chance >= threshold).length, helpable.length);
    console.log(`  chance ${threshold}: ${describe(scored, threshold)}, bugs with a relevant commit ${found}`);
  }
  const threshold = findThreshold(PASSING);
  for (const name of projects) {
    console.log(
      `  ${name} at ${threshold}: ${describe(
        scored.filter(({ project }) => project === name),
        threshold,
      )}`,
    );
  }
  return { threshold, weights: fitWeights(examples), without };
});

export const bugIntent: Section = {
  name: 'bug-intent',
  fit: (folder) => {
    const { threshold, weights } = fitIntentLeavingOut(folder);
    const comment =
      'What each sign adds to the log odds that a prompt reports a bug, and the chance from which it does.';
    return writeConstant(comment, 'BUG_INTENT', { threshold, weights });
  },
};
