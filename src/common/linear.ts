/** Named numbers: what is known about a case, or what a fitted model gives for each. */
export type Features = Readonly<Record<string, number>>;

export function weigh(weights: Features, features: Features): number {
  let sum = 0;
  for (const name in features) sum += (weights[name] ?? 0) * (features[name] as number);
  return sum;
}

export const logistic = (score: number): number => 1 / (1 + Math.exp(-score));

/** Scores as shares that add up to 1. */
export function softmax(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - best));
  const total = odds.reduce((sum, one) => sum + one, 0);
  return odds.map((one) => one / total);
}
