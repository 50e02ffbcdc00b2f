import { type Passage, type Sentence, splitClauses, splitSentences } from './passages.ts';
import { describesMisbehaviour, detailCount, ownWords, says, without } from './wording.ts';

/** A sentence with its words ready for matching. */
export interface Remark extends Sentence {
  words: string;
}

const MIN_DETAIL = 2;
/** A longer run without a full stop is pasted output. */
const MAX_SENTENCE_LENGTH = 1200;

export function readRemarks(answer: string, passage: Passage): Remark[] {
  return splitSentences(answer, passage)
    .filter((sentence) => sentence.text.length <= MAX_SENTENCE_LENGTH)
    .map((sentence) => ({ ...sentence, words: ownWords(sentence.text) }));
}

/** "I didn't touch it" leaves a problem; "I didn't touch the defaults" only says where the change ends. */
export function leavesUnfixed({ words }: Remark): boolean {
  if (says(words, 'unfixed')) return true;
  if (!says(words, 'untouched')) return false;
  const leavesNothingElse = (clause: string): boolean =>
    says(clause, 'untouched') && detailCount(clause.split(/ (?:because|since) /)[0] ?? '') === 0;
  return says(words, 'problem') || splitClauses(words).some(leavesNothingElse);
}

export function hasCue(remark: Remark): boolean {
  return says(remark.words, 'aside', 'unrelated') || leavesUnfixed(remark) || hasProblemLabel(remark);
}

/** Such as "Remaining issue: the export is slow". */
function hasProblemLabel({ words }: Remark): boolean {
  const [label = '', description] = words.split(/[:：]/);
  return Boolean(description) && says(label, 'openList') && says(label, 'problem');
}

export function hasDetail({ words }: Remark): boolean {
  return detailCount(words) >= MIN_DETAIL;
}

export function hasSymptom(remark: Remark): boolean {
  return describesMisbehaviour(remark.words) && hasDetail(remark);
}

export function reportsFix({ words }: Remark): boolean {
  return says(without(words, 'unfixed', 'untouched'), 'fixed');
}

/** The matter needs no finding: it was fixed, is fine, or is on the board. */
export function settles(remark: Remark): boolean {
  return says(remark.words, 'recorded', 'harmless') || reportsFix(remark);
}

/** The sentence could be the one that describes a defect. */
export function isAssertion(remark: Remark): boolean {
  const isBareOffer = says(remark.words, 'offer') && !describesMisbehaviour(without(remark.words, 'offer'));
  return hasDetail(remark) && !isBareOffer && !says(remark.words, 'unasserted') && !settles(remark);
}
