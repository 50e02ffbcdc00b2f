import { FITTED_INTENT } from './fitted-intent.ts';
import { listIntentFeatures, weighIntentFeatures } from './intent-features.ts';

/** The chance, from 0 to 1, that a prompt reports a specific defect. It takes the prompt as the host sent it. */
export function estimateBugChance(prompt: string): number {
  return weighIntentFeatures(listIntentFeatures(prompt), FITTED_INTENT.weights);
}

export function isBugReport(prompt: string): boolean {
  return estimateBugChance(prompt) >= FITTED_INTENT.threshold;
}
