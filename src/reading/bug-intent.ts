import { BUG_INTENT } from '../common/fitted.ts';
import { type CuedSentence, readCuedSentences, statesSymptom } from './cues.ts';
import { listIntentFeatures, weighIntentFeatures } from './intent-features.ts';
import { stripPreamble } from './prompt.ts';

const MOST_READ = 500;
const ASKS_FOR_A_LOOK = /\b(?:why|look (?:at|into)|fix|debug|investigate|again)\b|为什么|為什麼|なぜ|どうして/i;

/** The chance, from 0 to 1, that a prompt reports a specific defect. It takes the prompt as the host sent it. */
export function estimateBugChance(prompt: string): number {
  return weighIntentFeatures(listIntentFeatures(prompt), BUG_INTENT.weights);
}

export function isBugReport(prompt: string): boolean {
  return estimateBugChance(prompt) >= BUG_INTENT.threshold;
}

const namesTrouble = (sentence: CuedSentence): boolean =>
  statesSymptom(sentence) ||
  (!sentence.isWish && sentence.cues.some((cue) => ['defect', 'trouble', 'meetsError'].includes(cue)));

/** Whether a prompt opens with an order or a question, and names no symptom. A bare statement may still be a bug. */
function isPlainRequest(prompt: string): boolean {
  const sentences = readCuedSentences(stripPreamble(prompt).slice(0, MOST_READ));
  const [first] = sentences;
  if (!first || isBugReport(prompt)) return !first;
  const isQuestion = /[?？]$/.test(first.text) && !ASKS_FOR_A_LOOK.test(first.text) && !first.cues.includes('still');
  return (first.isWish || isQuestion || first.cues.includes('proposal')) && !sentences.some(namesTrouble);
}

const CHECK = /\b(?:tests?|lint(?:ing|er)?|build|ci|e2e|checks|pipeline)\b/i;
/** An identifier, a path, a quoted word or a number would tell which failure is meant. */
const DETAIL = /[a-z][A-Z_]|\w[./]\w|`|Error\b|\d\d|\b(?:when|with|after|on|since|because)\b/;
const MOST_VAGUE_WORDS = 14;

/** "The tests are failing" is about a bug, but gives nothing to match. The failure itself will. */
function saysOnlyThatChecksFail(prompt: string): boolean {
  const text = stripPreamble(prompt).trim();
  const isShort = text.length <= MOST_READ && text.split(/\s+/).length <= MOST_VAGUE_WORDS;
  return isShort && CHECK.test(text) && /\b(?:fail|broken|red\b)/i.test(text) && !DETAIL.test(text);
}

/** What a prompt says about the work that it asks for. */
export interface Intent {
  /** From 0 to 1: that it is about a bug. */
  bugChance: number;
  /** It plainly asks for other work, or asks a question. */
  isRequest?: boolean;
  /** It says only that tests or a build fail. */
  isVague?: boolean;
}

export function readIntent(prompt: string): Intent {
  return {
    bugChance: Number(estimateBugChance(prompt).toFixed(3)),
    isRequest: isPlainRequest(prompt) || undefined,
    isVague: saysOnlyThatChecksFail(prompt) || undefined,
  };
}
