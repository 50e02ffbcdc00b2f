import { ENDS_WITH_COLON, splitClauses } from './passages.ts';
import { describesMisbehaviour, detailCount, ownWords, says, withoutLeadIn } from './wording.ts';

const MAX_TITLE_LENGTH = 120;
const LEADING_PUNCTUATION = /^[\s:;,：；，、—–]+/;
const DANGLING_END = /(?:(?<=す|せん)が)?[\s.:;,。：；，、—–(（]{1,10}$/;

/** The sentence without the clauses, at either end, that only say it was noticed or left. */
export function writeTitle(sentence: string): string {
  const line = sentence.replaceAll('**', '').replace(/\s+/g, ' ');
  const clauses = splitClauses(line);
  const labelAt = clauses.findLastIndex((clause, at) => at < clauses.length - 1 && isLabel(clause));
  const body = clauses.slice(labelAt + 1);
  const first = body.findIndex((clause) => !isFraming(clause));
  const last = body.findLastIndex((clause) => !isFraming(clause));
  const defect = first < 0 ? line : body.slice(first, last + 1).join('');
  const title = trimmed(withoutLeadIn(defect)) || trimmed(line);
  return title.length > MAX_TITLE_LENGTH ? `${cutTo(title, MAX_TITLE_LENGTH - 1).trimEnd()}…` : title;
}

/** Cuts between characters, never inside a surrogate pair. */
export function cutTo(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}

function isLabel(clause: string): boolean {
  return ENDS_WITH_COLON.test(clause) && isFraming(clause);
}

function isFraming(clause: string): boolean {
  const words = ownWords(clause);
  if (describesMisbehaviour(words)) return false;
  if (says(words, 'unfixed', 'untouched', 'offer')) return true;
  const isLeadIn = says(words, 'aside', 'unrelated') && ENDS_WITH_COLON.test(words);
  return isLeadIn || detailCount(words) === 0;
}

function trimmed(text: string): string {
  return text.replace(LEADING_PUNCTUATION, '').replace(DANGLING_END, '');
}
