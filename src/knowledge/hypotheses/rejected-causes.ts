import type { Hypothesis } from '../../records/record.ts';
import { tokenize } from '../../search/terms/tokenize.ts';
import type { Board } from '../../store/board.ts';
import type { Cluster } from '../clusters/clusters.ts';
import { findRejection, listScope } from './hypotheses.ts';

export interface ProposedCause {
  claim_key: string;
  title: string;
  root_cause: string;
}

/**
 * The cosines from which two texts count as the same: over all their words, and over the words that are not the
 * symptoms'. The second is lower, since every explanation repeats the symptoms.
 */
const SAME_IN_ALL_WORDS = 0.85;
const SAME_IN_CAUSE_WORDS = 0.6;

function cosine(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared < 2 ? 0 : shared / Math.sqrt(a.size * b.size);
}

/** An acronym, an identifier, a path, or a capitalised word inside a sentence. */
const NAME = /\b(?:[A-Z]{2}\w*|\w*[a-z][A-Z]\w*|\w+(?:[_./]\w+)+|(?<=[a-z,] )[A-Z]\w+)/g;

/** Whether `text` blames something by name that `other` never mentions. */
function namesAnother(text: string, other: ReadonlySet<string>): boolean {
  return (text.match(NAME) ?? []).some((name) => tokenize(name).some((term) => !other.has(term)));
}

/** Whether a text says what another says, allowing for light rewording. */
export function isRewording(text: string, original: string, symptoms: ReadonlySet<string>): boolean {
  const [a, b] = [tokenize(text), tokenize(original)];
  const causeWords = (terms: string[]): Set<string> => new Set(terms.filter((term) => !symptoms.has(term)));
  if (a.length > 0 && a.join() === b.join()) return true;
  // "Redis serves stale data" and "the CDN serves stale data" are two causes, however many words they share.
  if (namesAnother(text, new Set([...b, ...symptoms])) && namesAnother(original, new Set([...a, ...symptoms])))
    return false;
  return (
    cosine(new Set(a), new Set(b)) >= SAME_IN_ALL_WORDS || cosine(causeWords(a), causeWords(b)) >= SAME_IN_CAUSE_WORDS
  );
}

export function symptomWords(cluster: Pick<Cluster, 'title' | 'members'>): Set<string> {
  return new Set(tokenize([cluster.title, ...cluster.members.slice(0, 25).map(({ title }) => title)].join('\n')));
}

const NEGATION = /\b(?:not?|never|none|cannot|without)\b|n['’]t\b|[不没沒未无無非]|ない|ません/gi;
/** Words that search ignores, although they change what a cause says. */
const QUALIFIER =
  /\b(?:before|after|until|while|once|again|only|both|some|other|more|most|than|from|into|or|\d)\b|[<>!=]=?/gi;
/** Order matters around these words: "A before B" is not "B before A". */
const RELATION = /\b(?:before|after|until|than|instead of)\b/i;

function meaningfulWords(text: string): string[] {
  return [...tokenize(text.replace(NEGATION, ' ')), ...(text.toLowerCase().match(QUALIFIER) ?? [])];
}

/** Whether a cause says nothing that a rejected hypothesis did not. A likeness is not enough: one word can reverse a cause. */
export function addsNothingTo({ title, content }: Hypothesis, cause: string): boolean {
  const isWithin = (text: string, original: string): boolean => {
    const known = new Set(meaningfulWords(original));
    return meaningfulWords(text).every((word) => known.has(word));
  };
  const countNegations = (text: string): number => text.match(NEGATION)?.length ?? 0;
  const firstSide = (text: string): string => text.split(RELATION)[0] ?? '';
  const saysTheSame = (original: string): boolean =>
    countNegations(cause) === countNegations(original) &&
    (!RELATION.test(cause) || isWithin(firstSide(cause), firstSide(original)));
  return (
    isWithin(cause, `${title}\n${content.cause}`) &&
    (saysTheSame(content.cause) || (isWithin(cause, title) && saysTheSame(title)))
  );
}

/** The rejected hypotheses that a proposal must be weighed against: its cluster's, and look-alikes of other clusters. */
export function findRejected(
  board: Board,
  cause: ProposedCause,
  cluster: Cluster,
): Record<'here' | 'elsewhere', Hypothesis[]> {
  const symptoms = symptomWords(cluster);
  const members = new Set(cluster.members);
  const rejected = board.hypotheses.filter(findRejection);
  const here = rejected.filter((hypothesis) => listScope(board, hypothesis).some((entry) => members.has(entry)));
  const looksAlike = ({ claim_key, title, content }: Hypothesis): boolean =>
    claim_key === cause.claim_key ||
    isRewording(cause.root_cause, content.cause, symptoms) ||
    isRewording(`${cause.title}. ${cause.root_cause}`, `${title}. ${content.cause}`, symptoms);
  return { here, elsewhere: rejected.filter((hypothesis) => !here.includes(hypothesis) && looksAlike(hypothesis)) };
}
