import type { Hypothesis } from '../records/record.ts';
import type { Board } from '../store/board.ts';
import type { Cluster } from './clusters.ts';
import { rejectionOf, scopeOf } from './hypotheses.ts';
import { tokenize } from './ranking/tokenize.ts';

export interface Claim {
  claim_key: string;
  title: string;
  root_cause: string;
}

/** Words of the symptoms are in every explanation of them, so two causes are compared by their other words. */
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
  // One sentence about Redis and about the CDN is two causes, however many words they share.
  if (namesAnother(text, new Set([...b, ...symptoms])) && namesAnother(original, new Set([...a, ...symptoms])))
    return false;
  return (
    cosine(new Set(a), new Set(b)) >= SAME_IN_ALL_WORDS || cosine(causeWords(a), causeWords(b)) >= SAME_IN_CAUSE_WORDS
  );
}

export function symptomWords(cluster: Pick<Cluster, 'title' | 'members'>): Set<string> {
  return new Set(tokenize([cluster.title, ...cluster.members.slice(0, 25).map(({ title }) => title)].join('\n')));
}

/** The rejected hypotheses that make the same claim, and whether each was rejected for any of these entries. */
export function rejectedAlike(
  board: Board,
  claim: Claim,
  cluster: Cluster,
): { hypothesis: Hypothesis; isHere: boolean }[] {
  const symptoms = symptomWords(cluster);
  const members = new Set(cluster.members);
  return board.hypotheses
    .filter(rejectionOf)
    .filter(
      ({ claim_key, title, content }) =>
        claim_key === claim.claim_key ||
        isRewording(claim.root_cause, content.cause, symptoms) ||
        isRewording(`${claim.title}. ${claim.root_cause}`, `${title}. ${content.cause}`, symptoms),
    )
    .map((hypothesis) => ({ hypothesis, isHere: scopeOf(board, hypothesis).some((entry) => members.has(entry)) }));
}
