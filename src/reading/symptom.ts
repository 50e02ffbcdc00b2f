import { clip, oneLine } from '../common/text.ts';
import { type CuedSentence, type IntentCue, readCuedSentences, SYMPTOM_CUES, statesSymptom } from './cues.ts';
import { stripPreamble } from './prompt.ts';

const MOST_READ = 20_000;
const SUPPORTING_CUES: readonly IntentCue[] = [
  ...SYMPTOM_CUES,
  'negation',
  'contrast',
  'change',
  'why',
  'defect',
  'trouble',
];
const TYPED_COMMAND = /^[$❯➜%] |\\$/;
const LEAST_SECOND_SCORE = 2;

function scoreSentence(sentence: CuedSentence, position: number): number {
  const support = sentence.isWish ? 0 : sentence.cues.filter((cue) => SUPPORTING_CUES.includes(cue)).length;
  const stated = Math.max(sentence.isPastedError ? 3 : 0, statesSymptom(sentence) ? 2 : 0);
  // "It failed:" and "Traceback (most recent call last):" announce the symptom and do not state it.
  const isBare =
    sentence.text.length < 12 ||
    TYPED_COMMAND.test(sentence.text) ||
    (sentence.text.length < 40 && sentence.text.endsWith(':'));
  return (stated + Math.min(support, 2) / 2 + 1 / (1 + position)) * (isBare ? 0.3 : 1);
}

/** The one or two sentences or error lines that best state the symptom, on one line. */
export function describeSymptom(prompt: string, length: number): string {
  const text = stripPreamble(prompt);
  const ends = text.length > MOST_READ ? `${text.slice(0, MOST_READ / 2)}\n${text.slice(-MOST_READ / 2)}` : text;
  const [best, ...others] = readCuedSentences(ends)
    .map((sentence, position) => ({
      words: oneLine(sentence.text.replace(/^(?:#+ |[-*>] |```\w*$)/, '')),
      position,
      score: scoreSentence(sentence, position),
    }))
    .filter(({ words }) => words)
    .sort((a, b) => b.score - a.score);
  if (!best || length < 1) return '';
  const second = others.find(({ words, score }) => score >= LEAST_SECOND_SCORE && words !== best.words);
  if (!second || best.words.length + second.words.length >= length) return clip(best.words, length);
  return best.position < second.position ? `${best.words} ${second.words}` : `${second.words} ${best.words}`;
}
