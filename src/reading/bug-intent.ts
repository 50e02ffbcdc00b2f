import { BUG_INTENT } from '../common/fitted.ts';
import { type Features, logistic, weigh } from '../common/linear.ts';
import { type CuedSentence, readCuedSentences, statesSymptom } from './cues.ts';
import { listIntentFeatures } from './intent-features.ts';
import { stripPreamble } from './prompt.ts';

const MOST_READ = 500;
const ASKS_FOR_A_LOOK = /\b(?:why|look (?:at|into)|fix|debug|investigate|again)\b|为什么|為什麼|なぜ|どうして/i;

/** The chance, from 0 to 1, that a prompt reports a specific defect. It takes the prompt as the host sent it. */
export function estimateBugChance(prompt: string, weights: Features = BUG_INTENT.weights): number {
  return logistic(weigh(weights, listIntentFeatures(prompt)));
}

const namesTrouble = (sentence: CuedSentence): boolean =>
  statesSymptom(sentence) ||
  (!sentence.isWish && sentence.cues.some((cue) => ['defect', 'trouble', 'meetsError'].includes(cue)));

/** Whether a prompt opens with an order or a question, and names no symptom. A bare statement may still be a bug. */
function isPlainRequest(prompt: string, isBug: boolean): boolean {
  const sentences = readCuedSentences(stripPreamble(prompt).slice(0, MOST_READ));
  const [first] = sentences;
  if (!first || isBug) return !first;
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
  /** That chance is high enough to take it for a bug report. */
  isBug?: boolean;
  /** It plainly asks for other work, or asks a question. */
  isRequest?: boolean;
  /** It says only that tests or a build fail. */
  isVague?: boolean;
}

export function readIntent(prompt: string): Intent {
  const chance = estimateBugChance(prompt);
  const isBug = chance >= BUG_INTENT.threshold;
  return {
    bugChance: Number(chance.toFixed(3)),
    isBug: isBug || undefined,
    isRequest: isPlainRequest(prompt, isBug) || undefined,
    isVague: saysOnlyThatChecksFail(prompt) || undefined,
  };
}
