/* One small solver: a linear model that picks the right option among several. Yes or no is a choice of two. */
import { unique } from '../../src/common/collections.ts';
import { type Features, softmax } from '../../src/common/linear.ts';

export interface Choice {
  options: { features: Features; isRight: boolean }[];
  weight: number;
}

interface Row {
  values: Float64Array[];
  isRight: boolean[];
  weight: number;
}

const MOST_STEPS = 25;
const SMALLEST_STEP = 0.003;

export function toYesOrNo(features: Features, isYes: boolean, weight = 1): Choice {
  return {
    options: [
      { features, isRight: isYes },
      { features: {}, isRight: !isYes },
    ],
    weight,
  };
}

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

function addScaled(sum: Float64Array, values: Float64Array, scale: number, length = sum.length): void {
  for (let at = 0; at < length; at++) (sum[at] as number) += scale * (values[at] as number);
}

/** Solves `matrix * x = vector` by Gauss-Jordan elimination, in place. Only the lower half of the matrix is given. */
function solve(matrix: Float64Array[], vector: Float64Array): Float64Array {
  matrix.forEach((row, i) => {
    for (let j = i + 1; j < row.length; j++) row[j] = matrix[j]?.[i] as number;
  });
  matrix.forEach((pivot, i) => {
    matrix.forEach((row, j) => {
      if (i === j) return;
      const scale = -(row[i] as number) / (pivot[i] as number);
      addScaled(row, pivot, scale);
      (vector[j] as number) += scale * (vector[i] as number);
    });
  });
  return vector.map((value, i) => value / (matrix[i]?.[i] as number));
}

/** One step of Newton's method towards putting all belief on the right options, in equal parts. */
function findStep(rows: readonly Row[], weights: Float64Array, caution: number): Float64Array {
  const gradient = weights.map((weight) => -caution * weight);
  const curvature = Array.from(weights, (_, i) => weights.map((_, j) => (i === j ? caution : 0)));
  for (const { values, isRight, weight } of rows) {
    const scores = values.map((option) => dot(option, weights));
    const beliefs = softmax(scores);
    // Any right option will do, so the target leans to those that the model already prefers.
    const targets = softmax(scores.map((score, at) => (isRight[at] ? score : -Infinity)));
    const mean = new Float64Array(weights.length);
    for (const [at, option] of values.entries()) addScaled(mean, option, beliefs[at] as number);
    values.forEach((option, at) => {
      const belief = beliefs[at] as number;
      addScaled(gradient, option, weight * ((targets[at] as number) - belief));
      if (belief < 1e-3) return;
      const centred = option.map((value, i) => value - (mean[i] as number));
      for (const [i, row] of curvature.entries())
        addScaled(row, centred, weight * belief * (centred[i] as number), i + 1);
    });
  }
  return solve(curvature, gradient);
}

/** `caution` pulls the weights towards 0. */
export function fitChoices(choices: readonly Choice[], caution: number, start: Features = {}): Features {
  const answerable = choices.filter(({ options }) => options.some(({ isRight }) => isRight));
  const names = unique(answerable.flatMap(({ options }) => Object.keys(options[0]?.features ?? {})));
  const rows = answerable.map(({ options, weight }) => ({
    values: options.map(({ features }) => Float64Array.from(names, (name) => features[name] ?? 0)),
    isRight: options.map(({ isRight }) => isRight),
    weight,
  }));
  const weights = Float64Array.from(names, (name) => start[name] ?? 0);
  for (let count = 0, longest = Infinity; count < MOST_STEPS && longest > SMALLEST_STEP; count++) {
    const step = findStep(rows, weights, caution);
    longest = Math.max(...step.map(Math.abs));
    addScaled(weights, step, Math.min(1, 1 / longest));
  }
  return Object.fromEntries(names.map((name, at) => [name, Number(weights[at]?.toFixed(3))]));
}

export interface Fit {
  all: Features;
  /** The weights that never saw a project. */
  without: (project: string) => Features;
}

export function fitLeavingOut(lessons: readonly (Choice & { project: string })[], caution: number): Fit {
  const all = fitChoices(lessons, caution);
  const folds = new Map(
    unique(lessons.map(({ project }) => project)).map((left) => [
      left,
      fitChoices(
        lessons.filter(({ project }) => project !== left),
        caution,
        all,
      ),
    ]),
  );
  return { all, without: (project) => folds.get(project) ?? all };
}
