import type { Features } from '../common/linear.ts';
import { STOP_WORDS } from '../search/terms/stop-words.ts';
import { readCuedSentences, statesSymptom } from './cues.ts';
import { stripPreamble } from './prompt.ts';

/** People say what they want first, or just after what they pasted. */
const HEAD = 500;
const TAIL = 250;
/** Further on, only a pasted error counts: any long plan names some failure. */
const MOST_SEARCHED = 3000;
/** The words of a shorter prompt weigh no more than this many would. */
const FEWEST_WORDS = 16;
const UNSPACED = /[\u3040-\u9fff]/g;
const ISSUE_FORM =
  /\b(?:(?:expected|actual|current) (?:behaviou?r|results?|output)|to reproduce|describe the bug)\b|复现步骤|再現手順/i;
const LOG_LINE = /\d\d:\d\d:\d\d.{0,40}\b(?:DEBU|INFO|WARN|ERRO)/;
const ADDRESSES_SOMEONE = /\b(?:we|you|your|let'?s)\b|\?/i;

/** The named strengths of what a prompt shows. Those that begin with `w:` are single words. */
export function listIntentFeatures(prompt: string): Features {
  const text = stripPreamble(prompt);
  const head = text.slice(0, HEAD);
  const sentences = readCuedSentences(head);
  const tail = readCuedSentences(text.slice(Math.max(HEAD, text.length - TAIL)));
  const middle = readCuedSentences(text.slice(HEAD, MOST_SEARCHED));
  const features: Record<string, number> = { bias: 1 };
  const note = (name: string, isShown: boolean | undefined): void => {
    if (isShown) features[name] = 1;
  };
  for (const sentence of sentences) {
    for (const cue of sentence.cues) note(cue, !sentence.isWish || cue === 'chore' || cue === 'proposal');
    note('symptomOnOccasion', statesSymptom(sentence) && sentence.cues.includes('occasion'));
    note('bareSymptom', statesSymptom(sentence) && !ADDRESSES_SOMEONE.test(sentence.text));
  }
  const [first] = sentences;
  // Sessions hold too few issue forms to fit, so one counts as what it says: a defect, expected and actual.
  const isIssueForm = ISSUE_FORM.test(text.slice(0, MOST_SEARCHED));
  const hasSymptom = isIssueForm || sentences.some(statesSymptom);
  note('defect', isIssueForm);
  note('contrast', isIssueForm);
  note('symptom', hasSymptom);
  note('log', LOG_LINE.test(head));
  note('symptomFirst', first && statesSymptom(first));
  note('symptomLast', tail.some(statesSymptom));
  note('wishFirst', first?.isWish);
  note(
    'fixFirst',
    sentences.slice(0, 2).some((sentence) => /^\W{0,8}(?:\w+:? )?(?:fix|bug)\b/i.test(sentence.text)),
  );
  note(
    'pastedError',
    [...sentences, ...middle, ...tail].some((sentence) => sentence.isPastedError),
  );
  note(
    'pastedErrorEarly',
    sentences.some((sentence) => sentence.isPastedError),
  );
  note('terminal', /^(?:[$❯➜] |PS \w:|\[[\w:-]{1,40}\] \$ )/m.test(head));
  note('headings', /^#{1,3} \S/m.test(head));
  note('question', /[?？]/.test(head));
  const size = text.length + 2 * (head.match(UNSPACED)?.length ?? 0);
  note('tiny', size < 25 && !hasSymptom);
  note('short', size < 60 && !hasSymptom);
  note('long', size > 250);
  note('huge', size > 2000);
  // Only function words count. Other words brought a project's own topics in, and no better figures.
  const words = new Set(head.toLowerCase().match(/[a-z']{2,20}/g));
  for (const word of words)
    if (STOP_WORDS.has(word)) features[`w:${word}`] = 1 / Math.sqrt(Math.max(words.size, FEWEST_WORDS));
  return features;
}
