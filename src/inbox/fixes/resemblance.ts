import { tokenize } from '../../search/terms/tokenize.ts';

const listTerms = (text: string | undefined): Set<string> => new Set(tokenize(text ?? ''));

export function countSharedTerms(one: string | undefined, other: string | undefined): number {
  const others = listTerms(other);
  return [...listTerms(one)].filter((term) => others.has(term)).length;
}

/** The share of the shorter text's terms that the other has too. One shared term counts for nothing. */
export function measureOverlap(one: string | undefined, other: string | undefined): number {
  const shared = countSharedTerms(one, other);
  return shared > 1 ? shared / Math.min(listTerms(one).size, listTerms(other).size) : 0;
}

/** The overlap at which a finding and a fix are about one defect. */
export const SAME_DEFECT = 0.35;

/** Where "the cache (it fails with the cache off)" turns from what was ruled out to how that is known. */
const EVIDENCE = /\s[(—–]|\s-\s|[;:,（；：，]|\. |\s(?:because|since|as)\s/;
const LEAST_OVERLAP = 0.6;

/** The statement that rules out `cause`, if any does. */
export function findRulingOut(ruledOut: readonly string[], cause: string | undefined): string | undefined {
  return ruledOut.find((statement) => measureOverlap(statement.split(EVIDENCE, 1)[0], cause) >= LEAST_OVERLAP);
}
