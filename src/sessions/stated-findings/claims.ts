import { clausesOf, type Passage, type Sentence, sentencesOf } from './passages.ts';
import { describesMisbehaviour, detailCount, ownWords, says, without } from './wording.ts';

/** A sentence with its words ready for matching. */
export interface Claim extends Sentence {
  words: string;
}

const MIN_DETAIL = 2;
/** A longer run without a full stop is pasted output. */
const MAX_SENTENCE_LENGTH = 1200;

export function claimsOf(answer: string, passage: Passage): Claim[] {
  return sentencesOf(answer, passage)
    .filter((sentence) => sentence.text.length <= MAX_SENTENCE_LENGTH)
    .map((sentence) => ({ ...sentence, words: ownWords(sentence.text) }));
}

/** "I didn't touch it" leaves a problem; "I didn't touch the defaults" only says where the change ends. */
export function leavesUnfixed({ words }: Claim): boolean {
  if (says(words, 'unfixed')) return true;
  if (!says(words, 'untouched')) return false;
  const leavesNothingElse = (clause: string): boolean =>
    says(clause, 'untouched') && detailCount(clause.split(/ (?:because|since) /)[0] ?? '') === 0;
  return says(words, 'problem') || clausesOf(words).some(leavesNothingElse);
}

export function hasCue(claim: Claim): boolean {
  return says(claim.words, 'aside', 'unrelated') || leavesUnfixed(claim) || hasProblemLabel(claim);
}

/** Such as "Remaining issue: the export is slow". */
function hasProblemLabel({ words }: Claim): boolean {
  const [label = '', description] = words.split(/[:：]/);
  return Boolean(description) && says(label, 'openList') && says(label, 'problem');
}

export function hasDetail({ words }: Claim): boolean {
  return detailCount(words) >= MIN_DETAIL;
}

export function hasSymptom(claim: Claim): boolean {
  return describesMisbehaviour(claim.words) && hasDetail(claim);
}

export function reportsFix({ words }: Claim): boolean {
  return says(without(words, 'unfixed', 'untouched'), 'fixed');
}

/** The matter needs no finding: it was fixed, is fine, or is on the board. */
export function settles(claim: Claim): boolean {
  return says(claim.words, 'recorded', 'harmless') || reportsFix(claim);
}

/** The sentence could be the one that describes a defect. */
export function isAssertion(claim: Claim): boolean {
  const isBareOffer = says(claim.words, 'offer') && !describesMisbehaviour(without(claim.words, 'offer'));
  return hasDetail(claim) && !isBareOffer && !says(claim.words, 'unasserted') && !settles(claim);
}
