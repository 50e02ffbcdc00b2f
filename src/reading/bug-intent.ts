import { readCuedSentences, statesSymptom } from './cues.ts';
import { FITTED_INTENT } from './fitted-intent.ts';
import { listIntentFeatures, weighIntentFeatures } from './intent-features.ts';
import { stripPreamble } from './prompt.ts';

const MOST_READ = 500;

/** The chance, from 0 to 1, that a prompt reports a specific defect. It takes the prompt as the host sent it. */
export function estimateBugChance(prompt: string): number {
  return weighIntentFeatures(listIntentFeatures(prompt), FITTED_INTENT.weights);
}

export function isBugReport(prompt: string): boolean {
  return estimateBugChance(prompt) >= FITTED_INTENT.threshold;
}

/** Whether a prompt opens with an order or a question, and names no symptom. A bare statement may still be a bug. */
export function isPlainRequest(prompt: string): boolean {
  const sentences = readCuedSentences(stripPreamble(prompt).slice(0, MOST_READ));
  const [first] = sentences;
  if (!first || isBugReport(prompt)) return !first;
  const isQuestion = /[?？]$/.test(first.text) && !first.cues.includes('why');
  return (first.isWish || isQuestion || first.cues.includes('proposal')) && !sentences.some(statesSymptom);
}
