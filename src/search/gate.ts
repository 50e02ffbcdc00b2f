import { COMMIT_GATE, WORDING_GATE } from '../common/fitted.ts';
import { type Features, logistic, weigh } from '../common/linear.ts';
import { countNewer } from './scoring/age.ts';
import type { Candidate } from './scoring/collection.ts';
import { type Evidence, weighEvidence } from './scoring/evidence.ts';
import type { Matches } from './scoring/matches.ts';
import type { SharedTerms } from './scoring/shared-terms.ts';
import { priorSurprise } from './terms/specificity.ts';
import type { RankedCommit } from './weigh-query.ts';

/** What the gate knows about a hit. */
export interface GateCase {
  features: Features;
  /** What it shares with the query is more than everyday words. */
  isSpecific: boolean;
  /** It holds a whole line of the query, which is enough however long the log around it. */
  isQuoted: boolean;
}

export interface Gate {
  weights: Features;
  threshold: number;
}

export interface Verdict {
  likelihood: number;
  strong: boolean;
}

/** A match on two short words, such as "run" and "test", stays under this even if they are rare in the corpus. */
const LEAST_SPECIFICITY = 5.5;
const QUOTE_ON_SMALL_BOARD = 12;
const QUOTE_IN_LONG_HISTORY = 20;
/** At this many documents, a corpus is halfway from a board to a history. */
const HALF_GROWN = 100;
const MOST_NEWER_COUNTED = 1000;

const measureGrowth = (documents: number): number => documents / (documents + HALF_GROWN);

/** It has no diffs, or is a history so short that the models for commits have seen few like it. */
export function isLikeABoard({ corpus }: Pick<Candidate, 'corpus'>): boolean {
  return corpus.totalCodeLength === 0 || corpus.size < HALF_GROWN;
}

function findEvidence(
  { words, text, collection }: Matches,
  { corpus, slot }: Candidate,
  shared: SharedTerms,
): Evidence {
  const wording = { words, statistics: text.statistics, documents: collection.size };
  return weighEvidence(wording, shared.postings, (corpus.columns.lengths[slot] as number) / collection.averageLength);
}

function describeEvidence(evidence: Evidence, { corpus, slot }: Candidate): Features {
  return {
    base: 1,
    passage: Math.log1p(evidence.passage),
    shared: Math.log1p(evidence.shared),
    corroboration: Math.log1p(evidence.corroboration),
    shareOfTitle: evidence.inTitle / Math.max(1, corpus.columns.titleSurprises[slot] as number),
    asked: Math.log1p(evidence.asked),
  };
}

/** For a document without a diff, whose wording is all that can be judged. */
export function describeWording(matches: Matches, candidate: Candidate, shared: SharedTerms): GateCase {
  const { corpus, offset, slot } = candidate;
  const evidence = findEvidence(matches, candidate, shared);
  // In a long history something old resembles almost any task. A board of the same size is not like it.
  const growth = corpus.isHistory ? measureGrowth(corpus.size) : 0;
  const newer = countNewer({ members: [{ corpus, offset }] }, corpus.columns.times[slot] as number);
  const sharedGrowth = measureGrowth(matches.collection.size);
  return {
    features: {
      ...describeEvidence(evidence, candidate),
      growth,
      growthOfBoard: corpus.isHistory ? 0 : measureGrowth(corpus.size),
      ageIfGrown: growth * Math.log1p(Math.min(newer, MOST_NEWER_COUNTED)),
      growthOfAll: sharedGrowth,
    },
    isSpecific: evidence.specificity >= LEAST_SPECIFICITY,
    isQuoted: evidence.unbroken >= (1 - sharedGrowth) * QUOTE_ON_SMALL_BOARD + sharedGrowth * QUOTE_IN_LONG_HISTORY,
  };
}

/** For a commit with a diff: how far it leads the others, and how much it shares whatever the others do. */
export function describeLead(matches: Matches, commit: RankedCommit, shared: SharedTerms): GateCase {
  const evidence = findEvidence(matches, commit, shared);
  const { greatestRarity } = matches.collection;
  const inText = new Set(matches.words.flatMap(({ terms }) => terms));
  const inCode = [...shared.inCode].filter(([term]) => inText.has(term));
  const identifiers = new Set(matches.terms.flatMap(({ term, isIdentifier }) => (isIdentifier ? term : [])));
  const sumRarities = (terms: typeof inCode): number =>
    terms.reduce((sum, [, rarity]) => sum + rarity / greatestRarity, 0);
  const specificity = inCode.reduce((sum, [term]) => sum + priorSurprise(term), 0);
  const { features } = commit;
  return {
    features: {
      ...describeEvidence(evidence, commit),
      unbroken: Math.log1p(evidence.unbroken),
      lead: Math.log(commit.share),
      share: commit.share,
      inCode: Math.log1p(sumRarities(inCode)),
      identifiers: Math.log1p(sumRarities(inCode.filter(([term]) => identifiers.has(term)))),
      named: features.named ?? 0,
      namedFunction: features.namedFunctionSurviving ?? 0,
      likelyFile: features.likelyFileTouched ?? 0,
      openFile: features.openFileTouched ?? 0,
      openFunction: features.openFunctionTouched ?? 0,
      age: features.age ?? 0,
      commits: Math.log(matches.collection.size),
    },
    isSpecific: Math.max(evidence.specificity, specificity) >= LEAST_SPECIFICITY || features.named === 1,
    isQuoted: false,
  };
}

export function judge({ features, isSpecific, isQuoted }: GateCase, { weights, threshold }: Gate): Verdict {
  const likelihood = logistic(weigh(weights, features));
  return { likelihood, strong: isSpecific && (isQuoted || likelihood >= threshold) };
}

/** How likely a hit is to be relevant, and whether to show it unasked. */
export function judgeHit(matches: Matches, candidate: Candidate | RankedCommit, shared: SharedTerms): Verdict {
  const wording = describeWording(matches, candidate, shared);
  const { likelihood, strong } = judge(wording, WORDING_GATE);
  // The rules overrule the model, so the likelihood has to follow them.
  const own = strong
    ? Math.max(likelihood, WORDING_GATE.threshold)
    : likelihood * (wording.isSpecific ? 1 : WORDING_GATE.threshold);
  if (!('share' in candidate)) return { likelihood: own, strong };
  const byLead = judge(describeLead(matches, candidate, shared), COMMIT_GATE);
  if (!isLikeABoard(candidate)) return byLead;
  return { likelihood: Math.max(byLead.likelihood, own), strong: byLead.strong || strong };
}
